// The panels about the pipeline: its stages, syncs and imports.
import { getPartialStatus } from "./api.js";
import { h } from "./dom.js";
import { noLists } from "./empty.js";
import { DATA_UNAVAILABLE } from "./failure.js";
import { MISSING, duration, number } from "./format.js";
import { ago, empty, figure, stackingTable } from "./widgets.js";

/** @import { Import, Stage, Status, SyncRun } from "./api.js" */
/** @import { Drawing } from "./panels.js" */

const RECENT_ROWS = 10;

/** @type {Record<string, string>} */
const STAGE_LABELS = {
  baskets: "Order lines into baskets",
  lists: "Baskets into lists",
  policy: "Enrich policy",
  products: "Lists into products",
  summaries: "Events into searches and visits",
};

const STAGE_COLUMNS = [
  { title: "Stage" },
  { title: "State" },
  { title: "Waiting", numeric: true },
  { title: "Last ran", numeric: true },
];

const RUN_COLUMNS = [
  { title: "Began" },
  { title: "Outcome" },
  { title: "Took", numeric: true },
  { title: "Lists changed", numeric: true },
  { title: "Products patched", numeric: true },
];

const IMPORT_COLUMNS = [
  { title: "Files" },
  { title: "Began" },
  { title: "Imported", numeric: true },
  { title: "Rejected", numeric: true },
];

/** @returns {Promise<Drawing>} */
export async function stages() {
  const status = await getPartialStatus();
  const tiles = [
    figure("Health", status.healthy ? "Healthy" : "Needs attention", status.cluster),
    figure("Engine", status.engine || MISSING, status.why),
    ...newestTiles(status),
  ];
  const rows = status.stages.map(stageRow);
  const body = h("div", {}, h("div.figures", {}, tiles), problemsOf(status), stackingTable(STAGE_COLUMNS, rows));
  return { body };
}

/** @param {Status} status */
function newestTiles(status) {
  if (status.counts_incomplete) {
    return [figure("Newest order", MISSING), figure("Newest event", MISSING)];
  }
  return [
    figure("Newest order", ago(status.newest_order), `${number(status.counts.order_items)} order lines`),
    figure("Newest event", ago(status.newest_event), `${number(status.counts.events)} events`),
  ];
}

/** @param {Status} status */
function problemsOf(status) {
  const problems = status.problems.map((problem) => h("p.bad", {}, problem));
  if (!status.counts_incomplete) {
    return problems;
  }
  const details = h("details", {}, h("summary", {}, "Details for whoever runs recs"), problems);
  return [h("p.bad", {}, DATA_UNAVAILABLE), details];
}

/** @param {Stage} stage */
function stageRow(stage) {
  return [STAGE_LABELS[stage.name], stageState(stage), number(stage.pending), ago(stage.last_run)];
}

/** @param {Stage} stage */
function stageState(stage) {
  if (stage.lag_seconds > 0) {
    return h("span.tag.warn", {}, `${duration(stage.lag_seconds)} behind`);
  }
  if (stage.pending > 0) {
    return h("span.tag.warn", {}, "Awaits a sync");
  }
  return h("span.tag.strong", {}, "Up to date");
}

/** @returns {Promise<Drawing>} */
export async function runs() {
  const status = await getPartialStatus();
  if (status.runs.length === 0) {
    return { body: noLists() };
  }
  const rows = status.runs.slice(0, RECENT_ROWS).map(runRow);
  return { body: stackingTable(RUN_COLUMNS, rows) };
}

/** @param {SyncRun} run */
function runRow(run) {
  const outcome = run.error ? h("span.bad", {}, run.error) : "Done";
  return [ago(run.started_at), outcome, `${run.seconds.toFixed(1)} s`, number(run.changed), number(run.patched)];
}

/** @returns {Promise<Drawing>} */
export async function imports() {
  const status = await getPartialStatus();
  if (status.imports.length === 0) {
    return { body: empty("No imports yet", "Files that ", h("code", {}, "recs import"), " loads are listed here.") };
  }
  const rows = status.imports.slice(0, RECENT_ROWS).map(importRow);
  return { body: stackingTable(IMPORT_COLUMNS, rows) };
}

/** @param {Import} entry */
function importRow(entry) {
  const files = h("div", {}, entry.files.map(fileName).join(", "));
  files.title = entry.files.join("\n");
  files.append(h("small", {}, `${entry.kinds.join(", ")}${stateOf(entry)} · `, h("code", {}, entry.id)));
  if (entry.first_reject) {
    files.append(h("small", {}, `First rejected: ${entry.first_reject}`));
  }
  return [files, ago(entry.at), number(entry.imported), number(entry.rejected)];
}

/** @param {string} path */
function fileName(path) {
  return path.split(/[/\\]/).at(-1);
}

/** @param {Import} entry */
function stateOf(entry) {
  if (entry.deleted) {
    return " (deleted)";
  }
  return entry.finished ? "" : " (unfinished)";
}
