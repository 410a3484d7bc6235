// The panel that tells whether lists raise sales, against visitors who were shown none.
import { getReport } from "./api.js";
import { h } from "./dom.js";
import { capitalise, number, percent } from "./format.js";
import { asCell, asText, sheetHeading } from "./measures.js";
import { filters, range, scope } from "./view.js";
import { empty, stackingTable } from "./widgets.js";

/** @import { Panel } from "./api.js" */
/** @import { Sheet } from "./download.js" */
/** @import { Measure } from "./measures.js" */
/** @import { Drawing } from "./panels.js" */

/**
 * One measure of both groups.
 * @typedef {object} Finding
 * @property {string} key
 * @property {number} [with_lists]
 * @property {number} [held_out]
 * @property {number} [lift]
 * @property {number} [lift_low]
 * @property {number} [lift_high]
 * @property {number} [more_visitors]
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

const COLUMNS = [
  { title: "Measure" },
  { title: "With lists", numeric: true },
  { title: "Held out", numeric: true },
  { title: "Lift", numeric: true },
];

/** @type {Measure} */
const LIFT = { key: "lift", label: "Lift", isRate: true };
const RANGE_MEANS = "Under each lift is the range in which the true one may lie.";

/**
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function holdout(panel) {
  // Lists change what visitors do, so those who meet a filter would not be alike in both groups.
  const report = await getReport("holdout", { ...scope(panel), where: null, within: null });
  /** @type {Finding[]} */
  const rows = report.rows ?? [];
  const findings = rows.filter((row) => row.with_lists !== undefined || row.held_out !== undefined);
  if (!findings.find(({ key }) => key === "visitors")?.held_out) {
    const how = h("code.command", {}, "recs serve --holdout 10");
    const title = range() === "all" ? "Nobody was held out" : "Nobody was held out in these dates";
    return { body: empty(title, "To learn what lists add, show a tenth of visitors none: ", how) };
  }
  const conversion = findings.find(({ key }) => key === "conversion_rate");
  const body = h("div.holdout", {}, [
    h("h3", {}, VERDICTS[conversion?.verdict ?? "too early"]),
    conversion?.more_visitors ? h("p", {}, `It may take ${number(conversion.more_visitors)} more visitors.`) : null,
    report.caveat ? h("p", {}, report.caveat) : null,
    stackingTable(COLUMNS, findings.map(cells)),
    findings.some(({ lift }) => lift !== undefined) && h("p.muted", {}, RANGE_MEANS),
    filters().length > 0 && h("p.muted", {}, "Filters do not apply here."),
  ]);
  return { body, csv: async () => sheet(findings) };
}

/**
 * @param {Finding} finding
 * @returns {Measure}
 */
function measureOf({ key }) {
  const [name, currency = ""] = key.split(":");
  return {
    key,
    label: capitalise(name.replaceAll("_", " ")),
    currency: name === "revenue_per_visitor" ? currency : undefined,
    isRate: name === "conversion_rate",
  };
}

/** @param {Finding} finding */
function cells(finding) {
  const measure = measureOf(finding);
  return [measure.label, asText(measure, finding.with_lists), asText(measure, finding.held_out), liftOf(finding)];
}

/** @param {Finding} finding */
function liftOf({ lift, lift_low = 0, lift_high = 0 }) {
  if (lift === undefined) {
    return null;
  }
  return h("div", {}, signed(lift), h("small", {}, `${signed(lift_low)} to ${signed(lift_high)}`));
}

/** @param {number} share */
function signed(share) {
  return `${share > 0 ? "+" : ""}${percent(share)}`;
}

/**
 * @param {Finding[]} findings
 * @returns {Sheet}
 */
function sheet(findings) {
  const rows = findings.map((finding) => {
    const measure = measureOf(finding);
    return [
      sheetHeading(measure),
      ...[finding.with_lists, finding.held_out].map((value) => asCell(measure, value)),
      ...[finding.lift, finding.lift_low, finding.lift_high].map((value) => asCell(LIFT, value)),
      finding.verdict,
    ];
  });
  const headings = ["Measure", "With lists", "Held out", "Lift (%)", "Lowest lift (%)", "Highest lift (%)", "Verdict"];
  return { rows: [headings, ...rows] };
}
