// The routes that the dashboard calls. The types name only the fields that it reads; /openapi.json has them all.
import { DATA_UNAVAILABLE, Failure, TOO_SLOW, UNREACHABLE, failureOf } from "./failure.js";
import { queryString } from "./query.js";

/** @import { Query } from "./query.js" */

/**
 * @param {string} path
 * @param {Query} query
 */
function address(path, query) {
  return `v1/${path}${queryString(query)}`;
}

// The server gives up on a report after 30 s, and should be the one to say so.
const TIMEOUT_MS = 35_000;

/**
 * Resolves to the text of the reply, or rejects with a Failure. It always ends.
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function request(url, options = {}) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let reply;
  let text;
  try {
    reply = await fetch(url, { ...options, signal });
    text = await reply.text();
  } catch {
    throw new Failure(signal.aborted ? TOO_SLOW : UNREACHABLE);
  }
  if (reply.status === 401) {
    // The session has ended, and the page itself asks for the token.
    location.reload();
  }
  if (!reply.ok) {
    throw failureOf(reply.status, parseJSON(text)?.detail);
  }
  return text;
}

/**
 * Gives null for what is not JSON, such as a proxy's page.
 * @param {string} text
 */
function parseJSON(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/**
 * Rejects with an Error whose message is fit to show.
 * @param {string} path
 * @param {Query} [query]
 */
export async function get(path, query = {}) {
  const body = parseJSON(await request(address(path, query)));
  if (body === null) {
    throw new Failure(UNREACHABLE);
  }
  return body;
}

/** @type {Map<string, ReturnType<typeof get>>} */
const underWay = new Map();

/**
 * get, with one request for all panels that ask the same at once. They must not change the answer.
 * @param {string} path
 * @param {Query} [query]
 */
function getShared(path, query = {}) {
  const url = address(path, query);
  const answer = underWay.get(url) ?? get(path, query).finally(() => underWay.delete(url));
  underWay.set(url, answer);
  return answer;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @typedef {object} Panel
 * @property {string} key tells it from every other panel, and is given by app.js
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

/** @returns {Promise<{prefix: string, pages: Page[], viewer?: boolean}>} */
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
 * @property {string[]} charges ids of what is sold but is no product
 * @property {Counts} counts
 * @property {boolean} [counts_incomplete] some could not be read, and stand at 0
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
 * @property {string} id
 * @property {string} at
 * @property {string[]} files
 * @property {string[]} kinds
 * @property {number} imported
 * @property {number} rejected
 * @property {string} [first_reject]
 * @property {boolean} finished
 * @property {boolean} [deleted]
 */

/**
 * The status, even if parts of it could not be read.
 * @returns {Promise<Status>}
 */
export function getPartialStatus() {
  return getShared("status");
}

/**
 * Rejects unless every count was read, so that no failure is shown as a zero.
 * @returns {Promise<Status>}
 */
export async function getStatus() {
  const status = await getPartialStatus();
  if (status.counts_incomplete) {
    throw new Failure(DATA_UNAVAILABLE, { detail: status.problems.join("\n") });
  }
  return status;
}

/** @typedef {{id: string, name: string}} Product */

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

/** @typedef {Figures & {previous?: Figures, period?: Period, previous_period?: Period, note?: string}} Overview */

/** @typedef {{since: string, until: string}} Period */

/**
 * @param {Query} query
 * @returns {Promise<Overview>}
 */
export function getOverview(query) {
  return get("reports/overview", query);
}

/** @typedef {{key: string, name: string, count: number}} Counted */

/** @typedef {{count: number, at_least: boolean}} RowCount */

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
 * @property {Period} [period] if it compares
 * @property {Period} [previous_period]
 * @property {RowCount} [row_count] if count_rows was asked for
 * @property {string} [note]
 * @property {string} [caveat] the part of the note that the rows do not tell
 */

/**
 * @param {string} name
 * @param {Query} query
 * @returns {Promise<Report>}
 */
export function getReport(name, query) {
  return getShared(`reports/${name}`, query);
}

/** @typedef {Counted & {low: number, high: number, within?: FacetValue[]}} FacetValue */

/**
 * @typedef {object} Facets
 * @property {number} total
 * @property {boolean} sampled
 * @property {number} [sample_size]
 * @property {Record<string, FacetValue[]>} facets
 * @property {Record<string, RowCount>} [row_counts] if count_rows was asked for
 */

/**
 * @param {Query} query
 * @returns {Promise<Facets>}
 */
export function getFacets(query) {
  return get("facets", query);
}
