// The panel of what lists earn.
import { h } from "./dom.js";
import { MISSING, capitalise, money, number } from "./format.js";
import { asText, sheetHeading } from "./measures.js";
import { productLabel } from "./product.js";
import { MOST_ROWS, leadingRows, noteOnFile, rowLimit, rowsFooter } from "./rows.js";
import { allTimeLink, clearFiltersLink, current, drill, filters, link, range, scope } from "./view.js";
import { empty, figure, stackingTable } from "./widgets.js";

/** @import { Counted, Panel } from "./api.js" */
/** @import { Sheet } from "./download.js" */
/** @import { Measure } from "./measures.js" */
/** @import { Drawing } from "./panels.js" */
/** @import { Query } from "./query.js" */

/** @typedef {Counted & {clicks: number, carts: number, purchases: number, revenue: Record<string, number>}} Earned */

/** @typedef {Measure & {read: (row: Earned) => number}} Column */

const SPLITS = ["placement", "source", "product"];

/**
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function earnings(panel) {
  const by = SPLITS.find((split) => split === current().get("earned_by")) ?? SPLITS[0];
  const applied = filters().filter(({ where }) => appliesToLists(where, by));
  const query = { ...scope(panel), where: applied.map(({ where }) => where), by };
  // The totals need every placement.
  const { report, rows, all } = await getEarnings(query, by === "placement" ? MOST_ROWS : rowLimit(panel));
  if (rows.length === 0 && by === "placement") {
    return { body: nothingShown(applied.length > 0) };
  }
  const shown = rows.slice(0, rowLimit(panel));
  const body = h("div.earnings", {}, [
    h("div.controls", {}, h("div.choices", {}, SPLITS.map((split) => splitLink(split, by)))),
    by === "placement" && totals(rows),
    rows.length > 0 ? earningsTable(by, columnsOf(report.counts, shown), shown) : nothingShown(applied.length > 0),
    rowsFooter(panel, shown.length, all),
    h("p.muted", {}, "A purchase counts for the last list in which its product was clicked. Some would happen anyway."),
    applied.length < filters().length && h("p.muted", {}, "Some of the filters do not apply to lists."),
  ]);
  return { body, csv: () => sheet(by, query), note: report.note };
}

/**
 * @param {Query} query
 * @param {number} limit
 */
async function getEarnings(query, limit) {
  const { report, rows, all } = await leadingRows("recommendations", query, limit);
  return { report, rows: /** @type {Earned[]} */ (/** @type {unknown} */ (rows)), all };
}

/**
 * @param {string} condition
 * @param {string} by
 */
function appliesToLists(condition, by) {
  return /^(placement=|extra\.)/.test(condition) || (by !== "source" && /^product(_id)?=/.test(condition));
}

/** @param {boolean} filtered */
function nothingShown(filtered) {
  if (filtered) {
    return empty("No list matches", clearFiltersLink());
  }
  if (range() !== "all") {
    return empty("No list was shown in these dates", allTimeLink());
  }
  return empty("No list has been recorded yet", "The shop's pages record the lists that they draw with /recs.js.");
}

/**
 * @param {string} split
 * @param {string} chosen
 */
function splitLink(split, chosen) {
  return link({ earned_by: split }, { "aria-current": split === chosen && "true" }, `By ${split}`);
}

/** @param {Earned[]} rows */
function totals(rows) {
  const sum = (/** @type {(row: Earned) => number} */ value) => rows.reduce((total, row) => total + value(row), 0);
  const amounts = currenciesIn(rows).map((code) => h("div", {}, money(sum((row) => row.revenue[code] ?? 0), code)));
  return h("div.figures", {}, [
    figure("Revenue", amounts.length > 0 ? h("div", {}, amounts) : MISSING),
    figure("Purchases", number(sum((row) => row.purchases))),
    figure("Clicks", number(sum((row) => row.clicks))),
    figure("Lists shown", number(sum((row) => row.count))),
  ]);
}

/** @param {Earned[]} rows */
function currenciesIn(rows) {
  return [...new Set(rows.flatMap((row) => Object.keys(row.revenue)))].sort();
}

/**
 * @param {string} counts what a row's count is of
 * @param {Earned[]} rows
 * @returns {Column[]}
 */
function columnsOf(counts, rows) {
  /** @type {Column[]} */
  const revenues = currenciesIn(rows).map((currency) => {
    return { key: "revenue", label: "Revenue", currency, read: (row) => row.revenue[currency] ?? 0 };
  });
  return [
    ...revenues,
    { key: "purchases", label: "Purchases", read: (row) => row.purchases },
    { key: "carts", label: "Carts", read: (row) => row.carts },
    { key: "clicks", label: "Clicks", read: (row) => row.clicks },
    { key: "count", label: capitalise(counts), read: (row) => row.count },
  ];
}

/**
 * @param {string} by
 * @param {Column[]} columns
 * @param {Earned[]} rows
 */
function earningsTable(by, columns, rows) {
  const headings = columns.map(({ label }) => ({ title: label, numeric: true }));
  const cells = rows.map((row) => [rowName(by, row), ...columns.map((column) => asText(column, column.read(row)))]);
  return stackingTable([{ title: capitalise(by) }, ...headings], cells);
}

/**
 * @param {string} by
 * @param {Earned} row
 */
function rowName(by, { key, name }) {
  if (by === "product" && key) {
    return productLabel({ id: key, name });
  }
  return by === "source" ? sourceLabel(name) : drill("placement", { key, name });
}

/**
 * @param {string} by
 * @param {Query} query
 * @returns {Promise<Sheet>}
 */
async function sheet(by, query) {
  const { report, rows, all } = await getEarnings(query, MOST_ROWS);
  const columns = columnsOf(report.counts, rows);
  const hasIds = by === "product";
  const cells = rows.map((row) => [
    by === "source" ? sourceLabel(row.name) : row.name,
    ...(hasIds ? [row.key] : []),
    ...columns.map((column) => column.read(row)),
  ]);
  const headings = [capitalise(by), ...(hasIds ? ["Id"] : []), ...columns.map(sheetHeading)];
  return { rows: [headings, ...cells], note: noteOnFile(rows.length, all) };
}

/**
 * Spells a source for people: "bought_together" is "Bought together".
 * @param {string} source
 */
function sourceLabel(source) {
  return capitalise(source.replaceAll("_", " "));
}
