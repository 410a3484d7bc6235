// The kinds of panel. pages.go accepts the same names.
import { coverage } from "./coverage.js";
import { earnings } from "./earnings.js";
import { facet } from "./facet.js";
import { figures } from "./figures.js";
import { fixes } from "./fixes.js";
import { holdout } from "./holdout.js";
import { recommendations } from "./list-panel.js";
import { lookup } from "./lookup.js";
import { method } from "./method.js";
import { imports, runs, stages } from "./pipeline.js";
import { ranking, trend } from "./reports.js";
import { rules } from "./rules.js";
import { returns, salesRanking } from "./sales-lists.js";
import { salesPanel } from "./sales-view.js";
import { salesFigures, salesTrend } from "./sales.js";

/** @import { Panel } from "./api.js" */
/** @import { Sheet } from "./download.js" */

/**
 * What a panel draws. csv makes the same as a sheet. note is shown above all panels.
 * @typedef {{body: Node, csv?: () => Promise<Sheet>, note?: string}} Drawing
 */

/** @type {Record<string, {draw: (panel: Panel) => Promise<Drawing>, scoped: boolean}>} */
const KINDS = {
  figures: { draw: figures, scoped: true },
  trend: { draw: trend, scoped: true },
  ranking: { draw: ranking, scoped: true },
  facet: { draw: facet, scoped: true },
  "sales-figures": { draw: salesPanel(salesFigures), scoped: true },
  "sales-trend": { draw: salesPanel(salesTrend), scoped: true },
  "sales-ranking": { draw: salesPanel(salesRanking), scoped: true },
  returns: { draw: salesPanel(returns), scoped: true },
  "fix-first": { draw: fixes, scoped: true },
  query: { draw: lookup, scoped: true },
  recommendations: { draw: recommendations, scoped: false },
  earnings: { draw: earnings, scoped: true },
  holdout: { draw: holdout, scoped: true },
  method: { draw: method, scoped: false },
  rules: { draw: rules, scoped: false },
  coverage: { draw: coverage, scoped: false },
  stages: { draw: stages, scoped: false },
  runs: { draw: runs, scoped: false },
  imports: { draw: imports, scoped: false },
};

/** @param {Panel} panel */
export function drawPanel(panel) {
  return KINDS[panel.kind].draw(panel);
}

/**
 * Whether the view's dates and filters apply to a panel.
 * @param {Panel} panel
 */
export function isScoped(panel) {
  return KINDS[panel.kind].scoped;
}
