// The storefront's script: <script src="https://RECS/recs.js" data-key="KEY" data-customer="ID"></script>
// Where the shop signs its customers, the tag also has data-expires and data-signature.
(() => {
  "use strict";
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const GATHER_MS = 500;
  const MAX_TRIES = 6;
  // A beacon may carry 64 KiB.
  const BATCH = 40;

  /** @type {object[]} */
  const waiting = [];
  /** @type {Set<object[]>} */
  const unconfirmed = new Set();
  let timer = 0;

  const randomId = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

  const session = (() => {
    try {
      return (sessionStorage.recsSession ??= randomId());
    } catch {
      return randomId();
    }
  })();

  /**
   * @param {string} path
   * @param {string[][]} parameters
   */
  function address(path, parameters = []) {
    const key = script.dataset.key;
    return new URL(`${path}?${new URLSearchParams(key ? [...parameters, ["key", key]] : parameters)}`, script.src);
  }

  function eventsAddress() {
    const { expires, signature } = script.dataset;
    return address("v1/events", expires && signature ? Object.entries({ expires, signature }) : []);
  }

  /**
   * Events carry ids, so sending a batch twice stores it once.
   * @param {object[]} batch
   */
  async function send(batch) {
    unconfirmed.add(batch);
    for (let tries = 0; tries < MAX_TRIES && unconfirmed.has(batch); tries++) {
      const reply = await fetch(eventsAddress(), { method: "POST", body: JSON.stringify(batch), keepalive: true }).catch(() => null);
      if (reply && reply.status < 500 && reply.status !== 429) break;
      await new Promise((resume) => setTimeout(resume, 1000 * 2 ** tries));
    }
    unconfirmed.delete(batch);
  }

  function flush() {
    timer = 0;
    while (waiting.length > 0) send(waiting.splice(0, BATCH));
  }

  function leave() {
    while (waiting.length > 0) unconfirmed.add(waiting.splice(0, BATCH));
    for (const batch of unconfirmed) {
      if (navigator.sendBeacon(eventsAddress(), JSON.stringify(batch))) unconfirmed.delete(batch);
    }
  }
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", () => document.hidden && leave());

  window.recs = {
    /**
     * Records an action.
     * @param {"search" | "view" | "favourite" | "cart" | "purchase"} type
     * @param {object} [fields] such as query, hits, product_id and position
     */
    track(type, fields = {}) {
      waiting.push({ id: randomId(), type, timestamp: Date.now(), session_id: session, customer_id: script.dataset.customer, ...fields });
      timer ||= setTimeout(flush, GATHER_MS);
    },

    /**
     * Fetches the list for a product or a cart.
     * @param {string | string[]} products
     * @param {{limit?: number, exclude?: string[], filter?: string[]}} [options]
     * @returns {Promise<{id: string, name: string, source: string}[]>}
     */
    async recommend(products, options = {}) {
      const parameters = Object.entries({ product: products, ...options }).flatMap(([name, values]) => [values].flat().map((value) => [name, String(value)]));
      const reply = await fetch(address("v1/recommendations", parameters));
      if (reply.status === 404) return [];
      const body = await reply.json();
      if (!reply.ok) throw new Error(body.detail);
      return body.recommendations;
    },
  };
})();
