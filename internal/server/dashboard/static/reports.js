// The panels that draw a report's rows, as a table or over time.
import { getReport } from "./api.js";
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { emptyReport } from "./empty.js";
import { capitalise, number, perHundred, percent } from "./format.js";
import { MOST_ROWS, leadingRows, noteOnFile, rowLimit, rowsFooter } from "./rows.js";
import { drill, scope } from "./view.js";
import { bar, table } from "./widgets.js";
import { dayAt } from "./zone.js";

/** @import { Panel, Report, Row } from "./api.js" */
/** @import { Series } from "./chart.js" */
/** @import { Cell, Sheet } from "./download.js" */
/** @import { Drawing } from "./panels.js" */
/** @import { Query } from "./query.js" */

// A ranking shows each of these where some row has it.
const OPTIONAL_COLUMNS = ["clicks", "revenue"];

/**
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function ranking(panel) {
  // The server refuses a ranking that names no report.
  const name = /** @type {string} */ (panel.report);
  const query = scope(panel);
  const { report, rows, all } = await leadingRows(name, query, rowLimit(panel));
  if (rows.length === 0) {
    return emptyReport(report.note);
  }
  return {
    body: h("div", {}, rankingTable(report, rows), rowsFooter(panel, rows.length, all)),
    csv: () => rankingSheet(name, query),
    note: report.note,
  };
}

/** @param {Row[]} rows */
function extraColumns(rows) {
  return OPTIONAL_COLUMNS.filter((column) => rows.some((row) => row[column] > 0));
}

/**
 * @param {Report} report
 * @param {Row[]} rows
 */
function rankingTable(report, rows) {
  const largest = Math.max(1, ...rows.map((row) => row.count));
  const extras = extraColumns(rows);
  const columns = [
    { title: capitalise(report.key) },
    { title: capitalise(report.counts), numeric: true },
    { title: "Share", numeric: true },
    ...extras.map((column) => ({ title: capitalise(column), numeric: true })),
  ];
  const cells = rows.map((row) => [
    h("div.ranked", {}, bar("fill", 0, row.count / largest), drill(report.drill, row)),
    number(row.count),
    h("span.muted", {}, percent(row.count / report.total)),
    ...extras.map((column) => number(row[column])),
  ]);
  return table(columns, cells);
}

/**
 * Every row, with the table's columns, and the id of those that have a name.
 * @param {string} name
 * @param {Query} query
 * @returns {Promise<Sheet>}
 */
async function rankingSheet(name, query) {
  const { report, rows, all } = await leadingRows(name, query, MOST_ROWS);
  const extras = extraColumns(rows);
  const hasIds = rows.some((row) => row.key !== row.name);
  const headings = [report.key, ...(hasIds ? ["id"] : []), report.counts, "share (%)", ...extras];
  const cells = rows.map((row) => [
    row.name,
    ...(hasIds ? [row.key] : []),
    row.count,
    perHundred(row.count / report.total),
    ...extras.map((column) => row[column]),
  ]);
  return { rows: [headings.map(capitalise), ...cells], note: noteOnFile(rows.length, all) };
}

/**
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function trend(panel) {
  const query = { ...scope(panel), by: panel.by };
  const report = await getReport(panel.by ? "views" : "trend", query);
  // Chosen dates can reach into the future, whose zeros would be read as a slump.
  const rows = (report.rows ?? []).filter(hasBegun);
  const series = panel.by ? leadingSeries(rows) : columnSeries(rows, panel.series ?? ["count"]);
  if (report.total === 0 || rows.length === 0 || series.length === 0) {
    return emptyReport(report.note);
  }
  const body = chart({
    title: panel.title,
    field: panel.by === "product" ? "product_id" : panel.by,
    times: rows.map((row) => startOf(row) / 1000),
    hourly: hasTimeOfDay(rows[0]),
    series,
  });
  return { body, csv: async () => trendSheet(rows, series), note: report.note };
}

/**
 * @param {Row[]} rows
 * @param {{name: string, values: Cell[]}[]} series
 * @returns {Sheet}
 */
export function trendSheet(rows, series) {
  const cells = rows.map((row, i) => {
    // Spreadsheets read neither the T nor the offset. The key is in the view's zone.
    const time = row.key.slice(0, "YYYY-MM-DDThh:mm".length).replace("T", " ");
    return [{ time }, ...series.map(({ values }) => values[i])];
  });
  return { rows: [["From", ...series.map(({ name }) => name)], ...cells] };
}

/** @param {Row} row of a trend */
export function hasBegun(row) {
  return hasTimeOfDay(row) ? startOf(row) <= Date.now() : row.key <= dayAt(Date.now());
}

/** @param {Row} row of a trend */
export function hasTimeOfDay(row) {
  return row.key.length > "YYYY-MM-DD".length;
}

/**
 * When a row of a trend begins, in milliseconds. A bare date is to be read as local midnight.
 * @param {Row} row
 */
export function startOf(row) {
  return Date.parse(hasTimeOfDay(row) ? row.key : `${row.key}T00:00`);
}

/**
 * A series for each leading value of a field. Every row lists the same values in the same order.
 * @param {Row[]} rows
 * @returns {Series[]}
 */
function leadingSeries(rows) {
  const tops = rows.map((row) => row.top ?? []);
  const leaders = tops[0] ?? [];
  return leaders.map(({ key, name }, i) => ({ key, name, values: tops.map((top) => top[i].count) }));
}

/**
 * @param {Row[]} rows
 * @param {string[]} columns
 * @returns {Series[]}
 */
function columnSeries(rows, columns) {
  return columns.map((column) => ({
    key: column,
    name: column === "count" ? "Events" : capitalise(column.replaceAll("_", " ")),
    values: rows.map((row) => row[column]),
  }));
}
