// The routes that the dashboard calls. The types name only the fields that it reads; /openapi.json has them all.
import { queryString } from "./query.js";

/** @import { Query } from "./query.js" */

/**
 * @param {string} path
 * @param {Query} query
 */
export function address(path, query) {
  return `v1/${path}${queryString(query)}`;
}

/**
 * Rejects with an Error whose message is fit to show.
 * @param {string} path
 * @param {Query} [query]
 */
async function get(path, query = {}) {
  const reply = await fetch(address(path, query)).catch(() => null);
  if (reply === null) {
    throw new Error("recs does not answer. Is `recs serve` running?");
  }
  if (reply.status === 401) {
    // The session has ended, and the page itself asks for the token.
    location.reload();
  }
  const body = await reply.json().catch(() => ({}));
  if (!reply.ok) {
    throw new Error(body.detail ?? `The server answered ${reply.status}.`);
  }
  return body;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @typedef {object} Panel
 * @property {string} kind
 * @property {string} title
 * @property {string} [report]
 * @property {string} [field]
 * @property {string[]} [series]
 * @property {string} [by]
 * @property {string[]} [where]
 * @property {number} [limit]
 * @property {boolean} [wide]
 */

/** @typedef {{id: string, title: string, panels: Panel[]}} Page */

/** @returns {Promise<{prefix: string, pages: Page[]}>} */
export function getLayout() {
  return get("dashboard");
}

/**
 * @typedef {object} Status
 * @property {boolean} healthy
 * @property {string[]} problems
 * @property {string} cluster
 * @property {string} engine
 * @property {string} [why]
 * @property {string} [newest_order]
 * @property {string} [newest_event]
 * @property {Counts} counts
 * @property {Stage[]} stages
 * @property {SyncRun[]} runs
 * @property {Import[]} imports
 */

/**
 * @typedef {object} Counts
 * @property {number} orders
 * @property {number} order_items
 * @property {number} paired
 * @property {number} matched
 * @property {number} product_documents
 * @property {number} events
 */

/** @typedef {{name: string, pending: number, lag_seconds: number, last_run?: string}} Stage */

/** @typedef {{started_at: string, seconds: number, changed: number, patched: number, error?: string}} SyncRun */

/**
 * @typedef {object} Import
 * @property {string} at
 * @property {string[]} files
 * @property {string[]} kinds
 * @property {number} imported
 * @property {number} rejected
 * @property {boolean} finished
 * @property {boolean} [deleted]
 */

/** @returns {Promise<Status>} */
export function getStatus() {
  return get("status");
}

/** @typedef {{id: string, name: string}} Product */

/**
 * @param {string} [text] a name or an id to look for
 * @returns {Promise<{products: Product[], total: number}>}
 */
export function getProducts(text) {
  return get("products", { q: text });
}

/** @typedef {{id: string, name: string, count: number, source: string, why?: string}} Recommendation */

/**
 * @param {string} product
 * @returns {Promise<{recommendations: Recommendation[], why?: string}>}
 */
export function getRecommendations(product) {
  return get("recommendations", { product, explain: true });
}

/**
 * A rate is null where there is nothing to divide by.
 * @typedef {object} Figures
 * @property {number} visits
 * @property {number} customers
 * @property {number} searches
 * @property {number} events
 * @property {number | null} click_through_rate
 * @property {number | null} zero_result_rate
 * @property {number | null} bounce_rate
 * @property {number | null} conversion_rate
 */

/** @typedef {Figures & {previous?: Figures, previous_period?: Period, note?: string}} Overview */

/** @typedef {{since: string, until: string}} Period */

/**
 * @param {Query} query
 * @returns {Promise<Overview>}
 */
export function getOverview(query) {
  return get("reports/overview", query);
}

/** @typedef {{key: string, name: string, count: number}} Counted */

/**
 * A row has further columns of numbers, which depend on the report.
 * @typedef {Counted & {top?: Counted[]} & Record<string, number>} Row
 */

/**
 * @typedef {object} Report
 * @property {string} key what the rows are
 * @property {string} counts what they count
 * @property {string} [drill] the field that filters by a row's key
 * @property {number} total
 * @property {Row[]} [rows]
 * @property {string} [note]
 */

/**
 * @param {string} name
 * @param {Query} query
 * @returns {Promise<Report>}
 */
export function getReport(name, query) {
  return get(`reports/${name}`, query);
}

/** @typedef {Counted & {low: number, high: number}} FacetValue */

/** @typedef {{total: number, sampled: boolean, sample_size?: number, facets: Record<string, FacetValue[]>}} Facets */

/**
 * @param {Query} query
 * @returns {Promise<Facets>}
 */
export function getFacets(query) {
  return get("facets", query);
}
