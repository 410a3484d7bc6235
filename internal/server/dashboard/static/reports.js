// The panels that draw a report's rows, as a table or over time.
import { address, getReport } from "./api.js";
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { noEvents } from "./empty.js";
import { capitalise, number, percent } from "./format.js";
import { drill, scope } from "./view.js";
import { bar, table } from "./widgets.js";

/** @import { Panel, Report, Row } from "./api.js" */
/** @import { Series } from "./chart.js" */
/** @import { Drawing } from "./panels.js" */

const DEFAULT_LIMIT = 10;
// These reports refuse a limit.
const UNLIMITED_REPORTS = ["overview", "trend"];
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
  if (!UNLIMITED_REPORTS.includes(name)) {
    query.limit = panel.limit ?? DEFAULT_LIMIT;
  }
  const report = await getReport(name, query);
  const rows = report.rows ?? [];
  if (rows.length === 0) {
    return { body: noEvents(), note: report.note };
  }
  return { body: rankingTable(report, rows), csv: address(`reports/${name}/csv`, query), note: report.note };
}

/**
 * @param {Report} report
 * @param {Row[]} rows
 */
function rankingTable(report, rows) {
  const largest = Math.max(...rows.map((row) => row.count));
  const extras = OPTIONAL_COLUMNS.filter((column) => rows.some((row) => row[column] > 0));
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
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function trend(panel) {
  const query = { ...scope(panel), by: panel.by };
  const report = await getReport("trend", query);
  // Chosen dates can reach into the future, whose zeros would be read as a slump.
  const rows = (report.rows ?? []).filter((row) => startOf(row) <= Date.now());
  const series = panel.by ? leadingSeries(rows) : columnSeries(rows, panel.series ?? ["count"]);
  if (report.total === 0 || rows.length === 0 || series.length === 0) {
    return { body: noEvents(), note: report.note };
  }
  const body = chart({
    title: panel.title,
    field: panel.by === "product" ? "product_id" : panel.by,
    times: rows.map((row) => startOf(row) / 1000),
    hourly: hasTimeOfDay(rows[0]),
    series,
  });
  return { body, csv: address("reports/trend/csv", query), note: report.note };
}

/** @param {Row} row of a trend */
function hasTimeOfDay(row) {
  return row.key.length > "YYYY-MM-DD".length;
}

/**
 * When a row of a trend begins, in milliseconds. A bare date is to be read as local midnight.
 * @param {Row} row
 */
function startOf(row) {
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
    name: column === "count" ? "Events" : capitalise(column),
    values: rows.map((row) => row[column]),
  }));
}
