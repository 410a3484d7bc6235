// Lets the panels of a page share a report.
import { address, getReport } from "./api.js";

/** @import { Report } from "./api.js" */
/** @import { Query } from "./query.js" */

/** @type {Map<string, Promise<Report>>} */
const underWay = new Map();

/**
 * getReport, with one request for all who ask the same at once. They must not change the answer.
 * @param {string} name
 * @param {Query} query
 */
export function getSharedReport(name, query) {
  const key = address(name, query);
  const report = underWay.get(key) ?? getReport(name, query).finally(() => underWay.delete(key));
  underWay.set(key, report);
  return report;
}
