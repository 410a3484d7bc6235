// Fetching lists, and recording that they were shown and clicked.

// A place counts as reached however far above the window it is. So the list's height, which is none for a
// visitor who is held out, plays no part.
const REACHED_MARGIN = "10000000px 0px 0px 0px";

/** @typedef {{id: string, name: string, source: string, fields?: Fields}} Entry */
/** @typedef {Entry[] & {holdout?: boolean}} List */
/** @typedef {string | number | {id?: string, product_id?: string, source?: string}} Listed */
/** @typedef {{placement?: string, anchor?: string}} Place */
/**
 * @typedef {object} ListOptions
 * @property {string} [list]
 * @property {string} [query]
 * @property {boolean | string | number} [customer] true for the tag's customer
 * @property {number} [limit]
 * @property {string[]} [exclude]
 * @property {string[]} [filter]
 * @property {string[]} [fields]
 * @property {number} [max_per_category]
 * @property {"best-sellers"} [unknown]
 */

/**
 * Lists that nobody could be held out of: those fetched without a visitor, and those that needed no request.
 * Their showing is not recorded, since it would swell one side of the comparison.
 * @type {WeakSet<Listed[]>}
 */
const unassigned = new WeakSet();
/** @type {WeakMap<Element, {json: string, observer: IntersectionObserver}>} */
const watched = new WeakMap();

/**
 * Fetches the list for a product or a cart.
 * @param {string | string[] | null} [products]
 * @param {ListOptions | null} [options]
 * @returns {Promise<List>}
 */
async function recommend(products, options) {
  const { customer, ...others } = options ?? {};
  const customerId = customer === true ? tag.dataset.customer : customer;
  const parameters = customerId ? signatureParameters() : new URLSearchParams();
  for (const [name, values] of Object.entries({ product: products, ...others })) {
    const given = [values].flat().filter((value) => (value ?? "") !== "");
    given.forEach((value) => parameters.append(name, String(value)));
  }
  const namesList = customerId || ["product", "list", "query"].some((name) => parameters.has(name));
  if (namesList && hasConsent() && !parameters.has("visitor")) {
    parameters.append("visitor", visitorId());
  }

  const path = customerId ? `v1/customers/${encodeURIComponent(customerId)}/recommendations` : "v1/recommendations";
  const list = namesList ? await fetchList(address(path, parameters)) : [];
  if (!parameters.has("visitor")) {
    unassigned.add(list);
  }
  return list;
}

/**
 * @param {URL} url
 * @returns {Promise<List>}
 */
async function fetchList(url) {
  const reply = await fetch(url);
  if (reply.status === 404) {
    return [];
  }
  const body = await reply.json();
  if (!reply.ok) {
    throw new Error(body.detail);
  }
  return Object.defineProperty(body.recommendations, "holdout", { value: body.holdout === true });
}

/** @param {Listed} entry */
function itemOf(entry) {
  if (typeof entry !== "object") {
    return { product_id: String(entry) };
  }
  return { product_id: entry.product_id ?? entry.id, source: entry.source };
}

/** @param {Place} place */
function placeFields({ placement, anchor }) {
  // A view is a list click only if it has a placement.
  return { placement: placement || "unnamed", anchor };
}

/**
 * Records that a list was shown: now, or once the shopper has scrolled to its element.
 * @param {(Listed[] & {holdout?: boolean}) | null | undefined} list
 * @param {Place & {element?: Element, holdout?: boolean}} [options]
 */
function shown(list, options = {}) {
  const entries = list ?? [];
  if (unassigned.has(entries)) {
    stopWatching(options.element);
    return;
  }
  const holdout = options.holdout || list?.holdout || undefined;
  const fields = { ...placeFields(options), holdout, items: entries.map(itemOf) };
  if (options.element) {
    watch(options.element, fields);
  } else {
    track("shown", fields);
  }
}

/**
 * The same list, drawn again in the same element, is not shown again.
 * @param {Element} element
 * @param {Fields} fields
 */
function watch(element, fields) {
  const json = JSON.stringify(fields);
  if (watched.get(element)?.json === json) {
    return;
  }
  stopWatching(element);
  const observer = new IntersectionObserver(
    (changes) => {
      if (changes.some((change) => change.isIntersecting)) {
        observer.disconnect();
        track("shown", fields);
      }
    },
    { rootMargin: REACHED_MARGIN },
  );
  observer.observe(element);
  watched.set(element, { json, observer });
}

/** @param {Element | undefined} element */
function stopWatching(element) {
  if (element) {
    watched.get(element)?.observer.disconnect();
    watched.delete(element);
  }
}

/**
 * @param {Listed} entry
 * @param {Place & {position?: number}} options
 */
function clickFields(entry, options) {
  return { ...placeFields(options), ...itemOf(entry), position: options.position };
}

/**
 * Records a click on an entry of a list.
 * @param {Listed} entry
 * @param {Place & {position?: number}} [options]
 */
function clicked(entry, options = {}) {
  track("view", clickFields(entry, options));
  // The page is about to go, and a reply that comes first saves the next page from sending the click again.
  flush();
}
