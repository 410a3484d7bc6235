// The panels of sales as a whole: the headline figures, and their course over time.
import { getReport } from "./api.js";
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { MISSING } from "./format.js";
import { asCell, asText, comparedPeriods, headline, headlineSheet, sheetHeading } from "./measures.js";
import { hasBegun, hasTimeOfDay, startOf, trendSheet } from "./reports.js";
import { inCurrency } from "./sales-view.js";
import { link } from "./view.js";
import { empty, figure } from "./widgets.js";

/** @import { Panel, Row } from "./api.js" */
/** @import { Measure, Reading } from "./measures.js" */
/** @import { Drawing } from "./panels.js" */
/** @import { Sales } from "./sales-view.js" */

const BASIS = "From imported orders, after discounts and returns, with shipping and fees.";

/**
 * @param {string} currency
 * @returns {Measure[]}
 */
function measuresIn(currency) {
  return [
    { key: "revenue", label: "Revenue", currency },
    { key: "count", label: "Orders" },
    { key: "order_value", label: "Order value", currency },
    { key: "return_rate", label: "Return rate", isRate: true, lowerIsBetter: true },
  ];
}

/**
 * @param {Measure} measure
 * @param {Sales} sales
 */
function isKnown(measure, { priced }) {
  return priced || measure.currency === undefined;
}

/**
 * @param {Panel} _panel
 * @param {Sales} sales
 * @returns {Promise<Drawing>}
 */
export async function salesFigures(_panel, sales) {
  const measures = measuresIn(sales.totals.key);
  const now = { period: sales.report.period, values: sales.totals };
  const before = await previousTotals(sales);
  const tiles = measures.map((measure) => {
    if (!isKnown(measure, sales)) {
      return figure(measure.label, MISSING, "the orders have no prices");
    }
    return headline(measure, now, before);
  });
  const caption = h("p.muted", {}, `${comparedPeriods(now, before)} ${BASIS}`);
  const body = h("div", {}, currencyChoices(sales), h("div.figures.sales", {}, tiles), caption);
  return { body, csv: async () => headlineSheet(measures, now, before) };
}

/**
 * The report compares only the orders, so the other figures are asked for by the dates that it chose.
 * @param {Sales} sales
 * @returns {Promise<Reading | undefined>}
 */
async function previousTotals({ report, totals, query }) {
  const period = report.previous_period;
  if (!period) {
    return undefined;
  }
  if (!totals.previous) {
    return { period, values: {} };
  }
  const earlier = await getReport("sales", { ...inCurrency(query, totals.key), ...period });
  return { period, values: earlier.rows?.[0] ?? {} };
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

/**
 * @param {Panel} _panel
 * @param {Sales} sales
 * @returns {Promise<Drawing>}
 */
export async function salesTrend(_panel, sales) {
  const report = await getReport("sales", { ...sales.query, interval: "auto" });
  const rows = (report.rows ?? []).filter(hasBegun);
  if (rows.length === 0) {
    return { body: empty("No dates to draw", report.note ?? "These dates lie in the future.") };
  }
  const measures = measuresIn(sales.totals.key);
  const drawn = measures.filter((measure) => !measure.isRate && isKnown(measure, sales));
  const charts = drawn.map((measure) => measureChart(measure, rows, sales.totals));
  const columns = measures.map((measure) => ({
    name: sheetHeading(measure),
    values: rows.map((row) => asCell(measure, row[measure.key])),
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
    format: (/** @type {number} */ value) => asText(measure, value),
  };
  return chart({
    title: `${measure.label} over time`,
    times: rows.map((row) => startOf(row) / 1000),
    hourly: hasTimeOfDay(rows[0]),
    series: [series],
  });
}
