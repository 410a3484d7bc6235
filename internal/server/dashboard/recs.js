// The storefront's script: <script src="https://RECS/recs.js" data-key="KEY" data-customer="ID"></script>
// Where the shop signs its customers, the tag also has data-expires and data-signature.
(() => {
  "use strict";

  const GATHER_MS = 500;
  const FIRST_RETRY_MS = 1000;
  const MAX_TRIES = 6;
  // A beacon may carry 64 KiB.
  const BATCH_SIZE = 40;
  const ID_BYTES = 16;

  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const session = sessionId();

  /**
   * Events that are in no batch yet.
   * @type {object[]}
   */
  const waiting = [];
  /**
   * Batches that the server may not have received.
   * @type {Set<object[]>}
   */
  const unconfirmed = new Set();
  let flushScheduled = false;

  function randomId() {
    const bytes = crypto.getRandomValues(new Uint8Array(ID_BYTES));
    return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  function sessionId() {
    try {
      const id = sessionStorage.getItem("recsSession") ?? randomId();
      sessionStorage.setItem("recsSession", id);
      return id;
    } catch {
      // Where the browser refuses storage, a session lasts for one page.
      return randomId();
    }
  }

  /**
   * @param {string} path
   * @param {URLSearchParams} parameters
   */
  function address(path, parameters) {
    const query = new URLSearchParams(parameters);
    if (script.dataset.key) {
      query.append("key", script.dataset.key);
    }
    return new URL(`${path}?${query}`, script.src);
  }

  function eventsAddress() {
    const { expires, signature } = script.dataset;
    const parameters = new URLSearchParams();
    if (expires && signature) {
      parameters.append("expires", expires);
      parameters.append("signature", signature);
    }
    return address("v1/events", parameters);
  }

  /** @param {Response | null} reply null if the server was not reached */
  function isRetryable(reply) {
    return reply === null || reply.status >= 500 || reply.status === 429;
  }

  /** @param {number} milliseconds */
  function sleep(milliseconds) {
    return new Promise((resolve) => setTimeout(resolve, milliseconds));
  }

  /**
   * Events carry ids, so sending a batch twice stores it once.
   * @param {object[]} batch
   */
  async function send(batch) {
    unconfirmed.add(batch);
    for (let tries = 0; tries < MAX_TRIES && unconfirmed.has(batch); tries++) {
      const request = { method: "POST", body: JSON.stringify(batch), keepalive: true };
      const reply = await fetch(eventsAddress(), request).catch(() => null);
      if (!isRetryable(reply)) {
        break;
      }
      await sleep(FIRST_RETRY_MS * 2 ** tries);
    }
    unconfirmed.delete(batch);
  }

  function takeBatch() {
    return waiting.splice(0, BATCH_SIZE);
  }

  function flush() {
    flushScheduled = false;
    while (waiting.length > 0) {
      send(takeBatch());
    }
  }

  /** Hands all that is left to the browser, which sends it even after the page has gone. */
  function sendBeacons() {
    while (waiting.length > 0) {
      unconfirmed.add(takeBatch());
    }
    for (const batch of unconfirmed) {
      const queued = navigator.sendBeacon(eventsAddress(), JSON.stringify(batch));
      if (queued) {
        unconfirmed.delete(batch);
      }
    }
  }

  /**
   * Records an action.
   * @param {"search" | "view" | "favourite" | "cart" | "purchase"} type
   * @param {object} [fields] such as query, hits, product_id and position
   */
  function track(type, fields = {}) {
    waiting.push({
      id: randomId(),
      type,
      timestamp: Date.now(),
      session_id: session,
      customer_id: script.dataset.customer,
      ...fields,
    });
    if (!flushScheduled) {
      flushScheduled = true;
      setTimeout(flush, GATHER_MS);
    }
  }

  /**
   * Fetches the list for a product or a cart.
   * @param {string | string[]} products
   * @param {{limit?: number, exclude?: string[], filter?: string[], fields?: string[], list?: string,
   *   max_per_category?: number, unknown?: "best-sellers"}} [options]
   * @returns {Promise<{id: string, name: string, source: string, fields?: Record<string, unknown>}[]>}
   */
  async function recommend(products, options = {}) {
    const parameters = new URLSearchParams();
    for (const [name, values] of Object.entries({ product: products, ...options })) {
      for (const value of [values].flat()) {
        parameters.append(name, String(value));
      }
    }
    const reply = await fetch(address("v1/recommendations", parameters));
    if (reply.status === 404) {
      return [];
    }
    const body = await reply.json();
    if (!reply.ok) {
      throw new Error(body.detail);
    }
    return body.recommendations;
  }

  addEventListener("pagehide", sendBeacons);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) {
      sendBeacons();
    }
  });
  Object.assign(window, { recs: { track, recommend } });
})();
