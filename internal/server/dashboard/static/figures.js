// The panel of headline figures, each compared with the period before.
import { getOverview } from "./api.js";
import { h } from "./dom.js";
import { emptyReport } from "./empty.js";
import { comparedPeriods, headline, headlineSheet } from "./measures.js";
import { range, scope } from "./view.js";

/** @import { Figures, Panel } from "./api.js" */
/** @import { Measure } from "./measures.js" */
/** @import { Drawing } from "./panels.js" */

/** @type {(Measure & {key: keyof Figures})[]} */
const HEADLINES = [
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
    return emptyReport(overview.note);
  }
  const now = { period: overview.period, values: /** @type {Figures} */ (overview) };
  const before = overview.previous && { period: overview.previous_period, values: overview.previous };
  const tiles = HEADLINES.map((measure) => headline(measure, now, before));
  const body = h("div", {}, h("div.figures", {}, tiles), before && h("p.muted", {}, comparedPeriods(now, before)));
  return { body, csv: async () => headlineSheet(HEADLINES, now, before), note: overview.note };
}
