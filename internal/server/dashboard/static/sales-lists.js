// The panels that rank products, categories or shops by their sales, and products by their returns.
import { h } from "./dom.js";
import { capitalise } from "./format.js";
import { asCell, asText, sheetHeading } from "./measures.js";
import { MOST_ROWS, leadingRows, noteOnFile, rowLimit, rowsFooter } from "./rows.js";
import { isCharge } from "./shop.js";
import { drill } from "./view.js";
import { bar, empty, table } from "./widgets.js";

/** @import { Panel, Report, Row } from "./api.js" */
/** @import { Sheet } from "./download.js" */
/** @import { Measure } from "./measures.js" */
/** @import { Drawing } from "./panels.js" */
/** @import { Query } from "./query.js" */
/** @import { Sales } from "./sales-view.js" */

/**
 * A report's rows as a table. The first column is what they are ranked by.
 * @typedef {{name: string, query: Query, columns: Measure[]}} Listing
 */

const RATE_MEANS = "The rate is units returned over units sold. Returns of earlier sales can take it past 100%.";

/** @type {Measure[]} */
const RETURN_COLUMNS = [
  { key: "count", label: "Returns" },
  { key: "units_returned", label: "Units" },
  { key: "return_rate", label: "Rate", isRate: true },
];

/**
 * @param {Panel} panel
 * @param {Sales} sales
 * @returns {Promise<Drawing>}
 */
export async function salesRanking(panel, { totals, priced, query }) {
  const by = panel.by ?? "product";
  const revenue = { key: "revenue", label: "Revenue", currency: totals.key };
  const measure = priced ? revenue : { key: "units", label: "Units" };
  const listing = { name: "sales", query: { ...query, by }, columns: [measure, { key: "count", label: "Orders" }] };
  const leaders = await leadingRows(listing.name, listing.query, rowLimit(panel));
  if (leaders.rows.every((row) => row.key === "")) {
    return { body: empty(`No ${by} is known`, `Import a catalogue that gives each product its ${by}.`) };
  }
  return drawing(panel, listing, leaders);
}

/**
 * @param {Panel} panel
 * @param {Sales} sales
 * @returns {Promise<Drawing>}
 */
export async function returns(panel, { query }) {
  const listing = { name: "returns", query, columns: RETURN_COLUMNS };
  const leaders = await leadingRows(listing.name, listing.query, rowLimit(panel));
  if (leaders.rows.length === 0) {
    return { body: empty("No returns", "None of these order lines is negative or marked as returned.") };
  }
  const { body, csv } = drawing(panel, listing, leaders);
  return { body: h("div", {}, body, h("p.muted", {}, RATE_MEANS)), csv };
}

/**
 * @param {Panel} panel
 * @param {Listing} listing
 * @param {Awaited<ReturnType<typeof leadingRows>>} leaders
 * @returns {Drawing}
 */
function drawing(panel, listing, { report, rows, all }) {
  return {
    body: h("div", {}, rankedTable(report, rows, listing.columns), rowsFooter(panel, rows.length, all)),
    csv: () => sheet(listing),
  };
}

/**
 * @param {Report} report
 * @param {Row[]} rows
 * @param {Measure[]} columns
 */
function rankedTable(report, rows, columns) {
  // Returns can leave a row below nothing, which has no bar.
  const sizes = rows.map((row) => Math.max(row[columns[0].key], 0));
  const largest = Math.max(...sizes) || 1;
  const cells = rows.map((row, i) => [
    h("div.ranked", {}, bar("fill", 0, sizes[i] / largest), nameOf(report, row)),
    ...columns.map((column) => asText(column, row[column.key])),
  ]);
  const headings = columns.map(({ label }) => ({ title: label, numeric: true }));
  return table([{ title: capitalise(report.key) }, ...headings], cells);
}

/**
 * Charges keep their rows, since the revenue includes them.
 * @param {Report} report
 * @param {Row} row
 */
function nameOf(report, row) {
  const name = drill(report.drill, row);
  if (report.key !== "product" || !isCharge(row.key)) {
    return name;
  }
  return h("span", {}, name, " ", h("span.tag.warn", { title: "Shipping, a fee or a discount" }, "Charge"));
}

/**
 * @param {Listing} listing
 * @returns {Promise<Sheet>}
 */
async function sheet(listing) {
  const { report, rows, all } = await leadingRows(listing.name, listing.query, MOST_ROWS);
  const headings = listing.columns.map(sheetHeading);
  const cells = rows.map((row) => [
    row.name,
    row.key,
    ...listing.columns.map((column) => asCell(column, row[column.key])),
  ]);
  return { rows: [[capitalise(report.key), "Id", ...headings], ...cells], note: noteOnFile(rows.length, all) };
}
