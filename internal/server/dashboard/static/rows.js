// How many rows a list shows, and how many it has.
import { getReport } from "./api.js";
import { h } from "./dom.js";
import { number } from "./format.js";
import { current, link } from "./view.js";

/** @import { Panel, RowCount } from "./api.js" */
/** @import { Query } from "./query.js" */

// These reports refuse a limit.
const UNLIMITED_REPORTS = ["holdout", "trend", "views"];
const DEFAULT_ROWS = 10;
const MORE_FACTOR = 5;
// More would make a page that nobody reads; the CSV has them.
const MOST_SHOWN = 1000;

/** The greatest limit that the API takes. */
export const MOST_ROWS = 10_000;

/**
 * A report's first rows, and how many it has in all.
 * @param {string} name
 * @param {Query} query
 * @param {number} [limit] or else the report's own
 */
export async function leadingRows(name, query, limit) {
  const takesLimit = !UNLIMITED_REPORTS.includes(name);
  const report = await getReport(name, takesLimit ? { ...query, limit, count_rows: true } : query);
  const rows = report.rows ?? [];
  const cutAt = takesLimit && limit ? limit : Infinity;
  return { report, rows, all: report.row_count ?? uncounted(rows.length, cutAt) };
}

/**
 * The panel's own limit, or the greater one that the reader asked for.
 * @param {Panel} panel
 */
export function rowLimit(panel) {
  const asked = Number.parseInt(current().get(parameterOf(panel)) ?? "", 10) || 0;
  return Math.max(Math.min(asked, MOST_SHOWN), panel.limit ?? DEFAULT_ROWS);
}

/** @param {Panel} panel */
function parameterOf(panel) {
  return `rows.${panel.key}`;
}

/**
 * The line under a list that is cut short or was extended, and otherwise null.
 * @param {Panel} panel
 * @param {number} shown
 * @param {RowCount} all
 * @param {number} [most] that can be asked for
 */
export function rowsFooter(panel, shown, all, most = MOST_SHOWN) {
  const parameter = parameterOf(panel);
  const extended = current().has(parameter);
  if (!isCut(shown, all) && !extended) {
    return null;
  }
  const footer = h("p.more", {}, h("span", {}, countOf(shown, all)));
  if (extended) {
    footer.append(link({ [parameter]: null }, { id: `fewer.${panel.key}` }, "Show fewer"));
  }
  if (isCut(shown, all) && shown >= rowLimit(panel) && shown < Math.min(most, MOST_SHOWN)) {
    const more = Math.min(shown * MORE_FACTOR, most, MOST_SHOWN);
    footer.append(link({ [parameter]: more }, { id: `more.${panel.key}` }, "Show more"));
  }
  return footer;
}

/**
 * What to say of a file that lacks some rows, or "".
 * @param {number} saved
 * @param {RowCount} all
 */
export function noteOnFile(saved, all) {
  return isCut(saved, all) ? `The file may lack rows after the first ${number(saved)}. Narrow the view for those.` : "";
}

/**
 * What can be told of a list whose rows were not counted.
 * @param {number} shown
 * @param {number} limit
 * @returns {RowCount}
 */
export function uncounted(shown, limit) {
  return { count: shown, at_least: shown >= limit };
}

/**
 * @param {number} shown
 * @param {RowCount} all
 */
function isCut(shown, all) {
  return all.at_least || all.count > shown;
}

/**
 * @param {number} shown
 * @param {RowCount} all
 */
function countOf(shown, { count, at_least }) {
  if (at_least && count <= shown) {
    return `The first ${number(shown)}`;
  }
  return `${number(shown)} of ${at_least ? "at least " : ""}${number(count)}`;
}
