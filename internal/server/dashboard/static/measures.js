// How a count, a rate or an amount is shown: as text, in a spreadsheet, and beside an earlier period's.
import { h } from "./dom.js";
import { growth, money, number, perHundred, perThousand, percent, period } from "./format.js";
import { figure } from "./widgets.js";

/** @import { Period } from "./api.js" */
/** @import { Sheet } from "./download.js" */

/**
 * @typedef {object} Measure
 * @property {string} key of its value in a report
 * @property {string} label
 * @property {string} [currency] makes it an amount, and is empty for amounts that name none
 * @property {boolean} [isRate]
 * @property {boolean} [lowerIsBetter]
 */

/** @typedef {number | null | undefined} Value */

/**
 * The values of measures, by their keys, for a period or for all time.
 * @typedef {{period?: Period, values: Record<string, Value>}} Reading
 */

/**
 * @param {Measure} measure
 * @param {Value} value
 */
export function asText({ currency, isRate }, value) {
  if (currency !== undefined) {
    return money(value, currency);
  }
  return isRate ? percent(value) : number(value);
}

/**
 * A spreadsheet's cells are bare numbers, so their heading has the unit.
 * @param {Measure} measure
 */
export function sheetHeading({ label, currency, isRate }) {
  const unit = isRate ? "%" : currency;
  return unit ? `${label} (${unit})` : label;
}

/**
 * @param {Measure} measure
 * @param {Value} value
 */
export function asCell({ isRate }, value) {
  return isRate && value != null ? perHundred(value) : value;
}

/**
 * A row for each measure, and a column for each period.
 * @param {Measure[]} measures
 * @param {Reading} now
 * @param {Reading} [before]
 * @returns {Sheet}
 */
export function headlineSheet(measures, now, before) {
  const readings = before ? [now, before] : [now];
  const titles = readings.map((reading) => (reading.period ? period(reading.period) : "All time"));
  const rows = measures.map((measure) => [
    sheetHeading(measure),
    ...readings.map(({ values }) => asCell(measure, values[measure.key])),
  ]);
  return { rows: [["Figure", ...titles], ...rows] };
}

/**
 * Names the two periods, or is empty if nothing is compared.
 * @param {Reading} now
 * @param {Reading} [before]
 */
export function comparedPeriods(now, before) {
  if (!now.period || !before?.period) {
    return "";
  }
  return `${period(now.period)}. Compared with ${period(before.period)}.`;
}

/**
 * @param {Measure} measure
 * @param {Reading} now
 * @param {Reading} [before]
 */
export function headline(measure, now, before) {
  const value = now.values[measure.key];
  const remark = before && comparison(measure, value, before.values[measure.key]);
  return figure(measure.label, asText(measure, value), remark);
}

/**
 * A rate changes by the points between the two rates as they are shown, and anything else by per cent.
 * @param {Measure} measure
 * @param {Value} now
 * @param {Value} before
 */
function comparison(measure, now, before) {
  if (now == null || before == null || (!measure.isRate && before <= 0)) {
    return "nothing to compare with";
  }
  const change = measure.isRate ? perThousand(now) - perThousand(before) : perThousand(now / before - 1);
  const from = ` from ${asText(measure, before)}`;
  if (change === 0) {
    return `no change${from}`;
  }
  const points = (Math.abs(change) / 10).toLocaleString(undefined, { minimumFractionDigits: 1 });
  const size = measure.isRate ? `${points} pt` : growth(now, before);
  const improved = measure.lowerIsBetter ? change < 0 : change > 0;
  const arrow = change > 0 ? "▲" : "▼";
  return h("span", {}, h(improved ? "b.good" : "b.bad", {}, `${arrow} ${size}`), from);
}
