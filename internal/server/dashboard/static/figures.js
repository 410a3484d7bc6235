// The panel of headline figures, each compared with the period before.
import { getOverview } from "./api.js";
import { h } from "./dom.js";
import { noEvents } from "./empty.js";
import { growth, number, perHundred, percent, period } from "./format.js";
import { range, scope } from "./view.js";
import { figure } from "./widgets.js";

/** @import { Figures, Overview, Panel } from "./api.js" */
/** @import { Sheet } from "./download.js" */
/** @import { Drawing } from "./panels.js" */

/** @typedef {{key: keyof Figures, label: string, isRate?: boolean, lowerIsBetter?: boolean}} Metric */

/** @type {Metric[]} */
const METRICS = [
  { key: "visits", label: "Visits" },
  { key: "customers", label: "Customers" },
  { key: "searches", label: "Searches" },
  { key: "events", label: "Events" },
  { key: "click_through_rate", label: "Click-through rate", isRate: true },
  { key: "zero_result_rate", label: "Zero-result rate", isRate: true, lowerIsBetter: true },
  { key: "bounce_rate", label: "Bounce rate", isRate: true, lowerIsBetter: true },
  { key: "conversion_rate", label: "Conversion rate", isRate: true },
];

/**
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function figures(panel) {
  const query = { ...scope(panel), compare: range() === "all" ? null : "previous" };
  const overview = await getOverview(query);
  if (overview.events === 0) {
    return { body: noEvents(), note: overview.note };
  }
  const tiles = METRICS.map((metric) => tile(metric, overview));
  const body = h("div", {}, h("div.figures", {}, tiles));
  if (overview.period && overview.previous_period) {
    body.append(h("p.muted", {}, `${period(overview.period)}. Compared with ${period(overview.previous_period)}.`));
  }
  return { body, csv: async () => sheet(overview), note: overview.note };
}

/**
 * @param {Overview} overview
 * @returns {Sheet}
 */
function sheet(overview) {
  /** @type {{title: string, values: Figures}[]} */
  const columns = [{ title: overview.period ? period(overview.period) : "All time", values: overview }];
  if (overview.previous && overview.previous_period) {
    columns.push({ title: period(overview.previous_period), values: overview.previous });
  }
  const rows = METRICS.map((metric) => [
    metric.isRate ? `${metric.label} (%)` : metric.label,
    ...columns.map(({ values }) => cell(metric, values[metric.key])),
  ]);
  return { rows: [["Figure", ...columns.map(({ title }) => title)], ...rows] };
}

/**
 * @param {Metric} metric
 * @param {number | null} value
 */
function cell(metric, value) {
  return metric.isRate && value !== null ? perHundred(value) : value;
}

/**
 * @param {Metric} metric
 * @param {Overview} overview
 */
function tile(metric, overview) {
  const format = metric.isRate ? percent : number;
  const now = overview[metric.key];
  if (!overview.previous) {
    return figure(metric.label, format(now));
  }
  const before = overview.previous[metric.key];
  if (now == null || before == null || (!metric.isRate && before === 0)) {
    return figure(metric.label, format(now), "nothing to compare with");
  }
  const remark = h("span", {}, change(metric, now, before), ` from ${format(before)}`);
  return figure(metric.label, format(now), remark);
}

/**
 * A rate changes by percentage points, and a count by per cent.
 * @param {Pick<Metric, "isRate" | "lowerIsBetter">} metric
 * @param {number} now
 * @param {number} before
 */
export function change(metric, now, before) {
  const share = metric.isRate ? now - before : now / before - 1;
  const rounded = Math.round(1000 * share) / 10;
  const text = metric.isRate ? `${Math.abs(rounded).toFixed(1)} pt` : growth(now, before);
  if (rounded === 0) {
    return h("b.muted", {}, text);
  }
  const improved = metric.lowerIsBetter ? rounded < 0 : rounded > 0;
  const arrow = rounded > 0 ? "▲" : "▼";
  return h(improved ? "b.good" : "b.bad", {}, `${arrow} ${text}`);
}
