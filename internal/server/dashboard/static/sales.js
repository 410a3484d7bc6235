// The panels of sales as a whole: the headline figures, and their course over time.
import { getReport } from "./api.js";
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { change } from "./figures.js";
import { MISSING, number, perHundred, percent, period } from "./format.js";
import { hasBegun, hasTimeOfDay, startOf, trendSheet } from "./reports.js";
import { inCurrency, money, withCurrency } from "./sales-view.js";
import { link } from "./view.js";
import { empty, figure } from "./widgets.js";

/** @import { Panel, Row } from "./api.js" */
/** @import { Sheet } from "./download.js" */
/** @import { Drawing } from "./panels.js" */
/** @import { Sales } from "./sales-view.js" */

/** @typedef {{key: string, label: string, isMoney?: boolean, isRate?: boolean, lowerIsBetter?: boolean}} Measure */

/** @type {Measure} */
const REVENUE = { key: "revenue", label: "Revenue", isMoney: true };
/** @type {Measure} */
const ORDERS = { key: "count", label: "Orders" };
/** @type {Measure} */
const ORDER_VALUE = { key: "order_value", label: "Order value", isMoney: true };
/** @type {Measure} */
const RETURN_RATE = { key: "return_rate", label: "Return rate", isRate: true, lowerIsBetter: true };

const HEADLINES = [REVENUE, ORDERS, ORDER_VALUE, RETURN_RATE];

/**
 * @param {Panel} _panel
 * @param {Sales} sales
 * @returns {Promise<Drawing>}
 */
export async function salesFigures(_panel, sales) {
  const before = await previousTotals(sales);
  const tiles = HEADLINES.map((measure) => tile(measure, sales, before));
  const body = h("div", {}, currencyChoices(sales), h("div.figures.sales", {}, tiles), h("p.muted", {}, caption(sales)));
  return { body, csv: async () => figuresSheet(sales, before) };
}

/**
 * The report compares only the orders, so the other figures are asked for by the dates that it chose.
 * @param {Sales} sales
 * @returns {Promise<Row | undefined>}
 */
async function previousTotals({ report, totals, query }) {
  if (!report.previous_period || !totals.previous) {
    return undefined;
  }
  const earlier = await getReport("sales", { ...inCurrency(query, totals.key), ...report.previous_period });
  return earlier.rows?.[0];
}

/** @param {Sales} sales */
function currencyChoices({ report, totals }) {
  const currencies = report.rows ?? [];
  if (currencies.length < 2) {
    return null;
  }
  const links = currencies.map(({ key }) => {
    return link({ currency: key }, { "aria-current": key === totals.key && "true" }, key || "No currency");
  });
  const remark = h("span.muted", {}, "One currency at a time; nothing is converted.");
  return h("div.choices.currencies", { role: "group", "aria-label": "Currency" }, links, remark);
}

/** @param {Sales} sales */
function caption({ report }) {
  const basis = "From imported orders, after discounts and returns, with shipping and fees.";
  if (!report.period || !report.previous_period) {
    return basis;
  }
  return `${period(report.period)}. Compared with ${period(report.previous_period)}. ${basis}`;
}

/**
 * @param {Measure} measure
 * @param {string} currency
 * @returns {(value: number | null) => string}
 */
function formatOf(measure, currency) {
  if (measure.isMoney) {
    return (value) => money(value, currency);
  }
  return measure.isRate ? percent : number;
}

/**
 * @param {Measure} measure
 * @param {Sales} sales
 * @param {Row | undefined} previous
 */
function tile(measure, { report, totals, priced }, previous) {
  if (measure.isMoney && !priced) {
    return figure(measure.label, MISSING, "the orders have no prices");
  }
  const format = formatOf(measure, totals.key);
  const now = totals[measure.key];
  if (!report.previous_period) {
    return figure(measure.label, format(now));
  }
  const before = previous?.[measure.key];
  if (now == null || before == null || (!measure.isRate && before <= 0)) {
    return figure(measure.label, format(now), "nothing to compare with");
  }
  return figure(measure.label, format(now), h("span", {}, change(measure, now, before), ` from ${format(before)}`));
}

/**
 * @param {Measure} measure
 * @param {string} currency
 */
function heading(measure, currency) {
  if (measure.isRate) {
    return `${measure.label} (%)`;
  }
  return measure.isMoney ? withCurrency(measure.label, currency) : measure.label;
}

/**
 * @param {Measure} measure
 * @param {Row} row
 */
function cell(measure, row) {
  const value = row[measure.key];
  return measure.isRate && value != null ? perHundred(value) : value;
}

/**
 * @param {Sales} sales
 * @param {Row | undefined} before
 * @returns {Sheet}
 */
function figuresSheet({ report, totals }, before) {
  const columns = [{ title: report.period ? period(report.period) : "All time", row: totals }];
  if (before && report.previous_period) {
    columns.push({ title: period(report.previous_period), row: before });
  }
  const rows = HEADLINES.map((measure) => [
    heading(measure, totals.key),
    ...columns.map(({ row }) => cell(measure, row)),
  ]);
  return { rows: [["Figure", ...columns.map(({ title }) => title)], ...rows] };
}

/**
 * @param {Panel} _panel
 * @param {Sales} sales
 * @returns {Promise<Drawing>}
 */
export async function salesTrend(_panel, { totals, priced, query }) {
  const report = await getReport("sales", { ...query, interval: "auto" });
  const rows = (report.rows ?? []).filter(hasBegun);
  if (rows.length === 0) {
    return { body: empty("No dates to draw", report.note ?? "These dates lie in the future.") };
  }
  const measures = priced ? [REVENUE, ORDERS, ORDER_VALUE] : [ORDERS];
  const charts = measures.map((measure) => measureChart(measure, rows, totals));
  const columns = HEADLINES.map((measure) => ({
    key: measure.key,
    name: heading(measure, totals.key),
    values: rows.map((row) => cell(measure, row)),
  }));
  return {
    body: h("div", {}, h("div.sales-charts", {}, charts), report.note ? h("p.muted", {}, report.note) : null),
    csv: async () => trendSheet(rows, columns),
  };
}

/**
 * @param {Measure} measure
 * @param {Row[]} rows
 * @param {Row} totals
 */
function measureChart(measure, rows, totals) {
  const series = {
    key: measure.key,
    name: measure.label,
    values: rows.map((row) => row[measure.key]),
    // Order values do not add up, and nor do orders that have lines in several intervals.
    total: totals[measure.key],
    format: formatOf(measure, totals.key),
  };
  return chart({
    title: `${measure.label} over time`,
    times: rows.map((row) => startOf(row) / 1000),
    hourly: hasTimeOfDay(rows[0]),
    series: [series],
  });
}
