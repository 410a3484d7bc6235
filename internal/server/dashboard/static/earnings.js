// The panels about what lists earn, and whether they raise sales.
import { address, get } from "./api.js";
import { h } from "./dom.js";
import { MISSING, capitalise, number, percent } from "./format.js";
import { productLabel, sourceLabel } from "./product.js";
import { current, drill, filters, link, range, scope } from "./view.js";
import { empty, figure, table } from "./widgets.js";

/** @import { Counted, Panel } from "./api.js" */
/** @import { Drawing } from "./panels.js" */

/** @typedef {Counted & {clicks: number, carts: number, purchases: number, revenue: Record<string, number>}} Earned */

/** @typedef {{counts: string, rows?: Earned[], note?: string}} Earnings */

const SPLITS = ["placement", "source", "product"];
const FIRST_ROWS = 10;
const MOST_ROWS = 1000;
// The most that a report gives.
const MOST_CSV_ROWS = 10_000;

/**
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function earnings(panel) {
  const by = SPLITS.find((split) => split === current().get("earned_by")) ?? SPLITS[0];
  const applied = filters().filter(({ where }) => appliesToLists(where, by));
  const query = { ...scope(panel), where: applied.map(({ where }) => where), by };
  const showsAll = current().has("earned_all");
  // The totals need every placement. Of other rows, one more than is shown tells that there are more.
  const limit = showsAll || by === "placement" ? MOST_ROWS : FIRST_ROWS + 1;
  /** @type {Earnings} */
  const report = await get("reports/recommendations", { ...query, limit });
  const rows = report.rows ?? [];
  if (rows.length === 0 && by === "placement") {
    return { body: nothingShown(applied.length > 0) };
  }
  const shown = showsAll ? rows : rows.slice(0, FIRST_ROWS);
  const body = h("div.earnings", {}, [
    h("div.controls", {}, h("div.choices", {}, SPLITS.map((split) => splitLink(split, by)))),
    by === "placement" && totals(rows),
    rows.length > 0 ? earningsTable(by, report.counts, shown) : nothingShown(applied.length > 0),
    shown.length < rows.length && h("p.more", {}, `The first ${FIRST_ROWS}`, link({ earned_all: 1 }, {}, "Show more")),
    shown.length === MOST_ROWS && h("p.more", {}, `The first ${number(MOST_ROWS)}`),
    h("p.muted", {}, "A purchase counts for the last list in which its product was clicked. Some would happen anyway."),
    applied.length < filters().length && h("p.muted", {}, "Some of the filters do not apply to lists."),
  ]);
  return { body, csv: address("reports/recommendations/csv", { ...query, limit: MOST_CSV_ROWS }), note: report.note };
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
    return empty("No list matches", link({ where: null, label: null }, {}, "Clear the filters"));
  }
  if (range() !== "all") {
    const widen = link({ range: "all", first: null, last: null }, {}, "Show all time");
    return empty("No list was shown in these dates", widen);
  }
  return empty("No list has been recorded yet", "The shop's pages record the lists that they draw with /recs.js.");
}

/**
 * @param {string} split
 * @param {string} chosen
 */
function splitLink(split, chosen) {
  return link({ earned_by: split, earned_all: null }, { "aria-current": split === chosen && "true" }, `By ${split}`);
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
 * @param {number} amount
 * @param {string} currency which is whatever the events said, and may be empty
 */
function money(amount, currency) {
  const digits = amount.toLocaleString(undefined, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  return `${digits} ${currency}`.trim();
}

/**
 * @param {string} by
 * @param {string} counts
 * @param {Earned[]} rows
 */
function earningsTable(by, counts, rows) {
  const currencies = currenciesIn(rows);
  const titles = [...currencies.map((code) => `Revenue ${code}`), "Purchases", "Carts", "Clicks", capitalise(counts)];
  const columns = [{ title: capitalise(by) }, ...titles.map((title) => ({ title, numeric: true }))];
  const cells = rows.map((row) => [
    rowName(by, row),
    ...currencies.map((code) => money(row.revenue[code] ?? 0, "")),
    ...[row.purchases, row.carts, row.clicks, row.count].map(number),
  ]);
  return table(columns, cells);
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
 * @typedef {object} Measure
 * @property {string} key
 * @property {number} count
 * @property {number} [with_lists]
 * @property {number} [held_out]
 * @property {number} [lift]
 * @property {string} [verdict]
 */

/** @type {Record<string, string>} */
const VERDICTS = {
  higher: "Lists raise conversion",
  lower: "Lists lower conversion",
  "no difference": "Lists make no difference to conversion",
  "too early": "Too early to tell",
  "unfair split": "The groups cannot be compared",
};

const MEASURE_COLUMNS = [
  { title: "Measure" },
  { title: "With lists", numeric: true },
  { title: "Held out", numeric: true },
  { title: "Lift", numeric: true },
];

/**
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function holdout(panel) {
  // Lists change what visitors do, so those who meet a filter would not be alike in both groups.
  const query = { ...scope(panel), where: null, within: null };
  /** @type {{rows?: Measure[], note?: string}} */
  const { rows = [], note } = await get("reports/holdout", query);
  if (!rows.find(({ key }) => key === "visitors")?.held_out) {
    const how = h("code.command", {}, "recs serve --holdout 10");
    const title = range() === "all" ? "Nobody was held out" : "Nobody was held out in these dates";
    return { body: empty(title, "To learn what lists add, show a tenth of visitors none: ", how) };
  }
  const verdict = rows.find(({ key }) => key === "conversion_rate")?.verdict ?? "too early";
  const body = h("div", {}, [
    h("h3", {}, VERDICTS[verdict]),
    h("p", {}, note),
    table(MEASURE_COLUMNS, rows.filter((row) => row.with_lists !== undefined).map(measureRow)),
    filters().length > 0 && h("p.muted", {}, "Filters do not apply here."),
  ]);
  return { body, csv: address("reports/holdout/csv", query) };
}

/** @param {Measure} row */
function measureRow(row) {
  const [measure, currency = ""] = row.key.split(":");
  /** @param {number | undefined} value */
  function format(value) {
    if (measure === "revenue_per_visitor" && value !== undefined) {
      return money(value, currency);
    }
    return measure === "conversion_rate" ? percent(value) : number(value);
  }
  const lift = row.lift === undefined ? "" : `${row.lift > 0 ? "+" : ""}${percent(row.lift)}`;
  return [capitalise(measure.replaceAll("_", " ")), format(row.with_lists), format(row.held_out), lift];
}
