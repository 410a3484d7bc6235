// From what a page tracks to the events that count.

const SETTLE_MS = 3000;
// A product's page that opens within this time of a click on it was opened by that click.
const CLICK_TO_VIEW_MS = 60_000;
const CLICK_KEY = "click ";

/** @typedef {Record<string, any>} Fields */
/** @typedef {Fields & {id: string, type: string}} ShopEvent */

/** @type {ShopEvent[]} */
const awaitingConsent = [];
/** @type {{event: ShopEvent, typedSince: boolean} | null} */
let unsettled = null;
let settleTimer = 0;
let lastTimestamp = 0;

/**
 * Records an action.
 * @param {"search" | "view" | "favourite" | "cart" | "purchase" | "shown"} type
 * @param {Fields | null} [fields] such as query, hits, product_id and position
 */
function track(type, fields) {
  // Crediting goes by the order of events, so no two have one time.
  lastTimestamp = Math.max(Date.now(), lastTimestamp + 1);
  const event = {
    timestamp: lastTimestamp,
    customer_id: tag.dataset.customer || undefined,
    ...copyAsJSON(fields ?? {}),
    id: randomId(),
    type,
  };
  if (type === "search") {
    holdSearch(event);
    return;
  }
  if (type !== "shown") {
    settleSearch();
  }
  record(event);
}

/**
 * Leaves out the fields that JSON cannot hold, such as a circular one.
 * @param {Fields} fields
 */
function copyAsJSON(fields) {
  /** @type {Fields} */
  const copy = {};
  for (const [name, value] of Object.entries(fields)) {
    try {
      const json = JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? String(inner) : inner));
      if (json !== undefined) {
        copy[name] = JSON.parse(json);
      }
    } catch (error) {
      console.warn(`recs: the field ${name} is left out`, error);
    }
  }
  return copy;
}

/** @param {ShopEvent} event */
function record(event) {
  if (!hasConsent()) {
    if (!consentRefused && awaitingConsent.length < MAX_QUEUED_EVENTS) {
      awaitingConsent.push(event);
    }
    return;
  }
  const identity = { session_id: visitId(), visitor: visitorId() };
  const counted = event.type === "view" ? pairWithClick(event) : event;
  if (counted) {
    enqueue({ ...identity, ...counted });
  }
}

/**
 * A click in a list or on a result is a view, so the view that the product's page then tracks is not another.
 * @param {ShopEvent} view
 * @returns {ShopEvent | null} null if the view has been counted
 */
function pairWithClick(view) {
  if (view.placement || view.query || view.query_id) {
    noteClick(view.product_id, null);
    return view;
  }
  const key = CLICK_KEY + view.product_id;
  const click = load(key);
  discard(key);
  if (!isRecent(click)) {
    return view;
  }
  return click.uncounted ? { ...view, ...click.uncounted } : null;
}

/**
 * @param {string} productId
 * @param {Fields | null} uncounted the fields of a click that counts only if the product's page then opens
 */
function noteClick(productId, uncounted) {
  if (productId !== undefined && hasConsent()) {
    save(CLICK_KEY + productId, { time: Date.now(), uncounted });
  }
}

/** @param {{time: number} | null} click */
function isRecent(click) {
  return click !== null && Date.now() - click.time < CLICK_TO_VIEW_MS;
}

function discardOldClicks() {
  for (const key of storedKeys(CLICK_KEY)) {
    if (!isRecent(load(key))) {
      discard(key);
    }
  }
}

/** @param {ShopEvent} search */
function queryOf(search) {
  return String(search.query ?? "").trim();
}

/**
 * Keeps a search back while the shopper may still be typing it.
 * @param {ShopEvent} search
 */
function holdSearch(search) {
  if (unsettled && isRetyped(unsettled, queryOf(search))) {
    unsettled = null;
    if (queryOf(search) === "") {
      return;
    }
  }
  settleSearch();
  unsettled = { event: search, typedSince: false };
  settleLater();
}

/**
 * The same query again is another page or filter of it, which counts too.
 * @param {{event: ShopEvent, typedSince: boolean}} earlier
 * @param {string} query
 */
function isRetyped({ event, typedSince }, query) {
  const before = queryOf(event);
  return query !== before && (typedSince || query.startsWith(before) || before.startsWith(query));
}

/** @param {Event} input */
function noteTyping(input) {
  if (unsettled && input instanceof InputEvent) {
    unsettled.typedSince = true;
    settleLater();
  }
}

function settleLater() {
  clearTimeout(settleTimer);
  settleTimer = setTimeout(settleSearch, SETTLE_MS);
}

function settleSearch() {
  if (unsettled) {
    record(unsettled.event);
    unsettled = null;
  }
}
