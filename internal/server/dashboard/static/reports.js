// The panels that draw reports and facets.
import { empty, figure, h, number, percent, stretch, table } from "./dom.js";
import { address, api, current, drill, filters, go, link, range, scope } from "./view.js";

/** @typedef {import("./view.js").Panel} Panel */
/** @typedef {Promise<import("./view.js").Drawing>} Drawing */

function nothing() {
  if (filters().length > 0) return empty("Nothing matches", link({ where: null, label: null }, {}, "Clear the filters"));
  if (range() !== "all") return empty("Nothing in these dates", link({ range: "all", first: null, last: null }, {}, "Show all time"));
  return empty("Nothing yet", "Send events to /v1/events, or run ", h("code", {}, "recs import events"), ".");
}

/**
 * @param {string} name
 * @param {import("./view.js").Parameters} parameters
 */
async function report(name, parameters) {
  const result = await api(`reports/${name}`, parameters);
  return { result, csv: address(`reports/${name}/csv`, parameters), note: result.note };
}

// good is the direction in which a figure improves.
const FIGURES = [
  { key: "visits", label: "Visits", good: 1 },
  { key: "customers", label: "Customers", good: 1 },
  { key: "searches", label: "Searches", good: 1 },
  { key: "events", label: "Events", good: 1 },
  { key: "click_through_rate", label: "Click-through rate", good: 1 },
  { key: "zero_result_rate", label: "Zero-result rate", good: -1 },
  { key: "bounce_rate", label: "Bounce rate", good: -1 },
  { key: "conversion_rate", label: "Conversion rate", good: 1 },
];

/**
 * @param {Panel} panel
 * @returns {Drawing}
 */
export async function figures(panel) {
  const { result, ...rest } = await report("overview", { ...scope(panel), compare: range() === "all" ? null : "previous" });
  const tiles = FIGURES.map(({ key, label, good }) => {
    const [now, before, isRate] = [result[key], result.previous?.[key], key.endsWith("rate")];
    const spell = isRate ? percent : number;
    if (now == null || before == null || (!isRate && before === 0)) return figure(label, spell(now), result.previous && "nothing to compare with");
    const change = Math.round(1000 * (isRate ? now - before : now / before - 1)) / 10;
    const mood = change === 0 ? "muted" : change * good > 0 ? "good" : "bad";
    const arrow = change === 0 ? "" : change > 0 ? "▲ " : "▼ ";
    return figure(label, spell(now), h("span", {}, h(`b.${mood}`, {}, `${arrow}${Math.abs(change).toFixed(1)}${isRate ? " pt" : "%"}`), ` from ${spell(before)}`));
  });
  if (result.events === 0) return { ...rest, body: nothing() };
  const compared = result.previous_period && h("p.muted", {}, `Compared with ${spellPeriod(result.previous_period)}.`);
  return { ...rest, body: h("div", {}, h("div.figures", {}, tiles), compared) };
}

/** @param {{since: string, until: string}} period */
function spellPeriod({ since, until }) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  return format.formatRange(new Date(since), new Date(until));
}

// These reports refuse a limit.
const UNLIMITED_REPORTS = ["overview", "trend"];

/**
 * When a row of a trend begins, in milliseconds. A bare date is to be read as local midnight.
 * @param {{key: string}} row
 */
const startOf = ({ key }) => Date.parse(key.length === 10 ? `${key}T00:00` : key);

const capital = (/** @type {string} */ word) => word[0].toUpperCase() + word.slice(1);

/**
 * @param {Panel} panel
 * @returns {Drawing}
 */
export async function ranking(panel) {
  const limit = UNLIMITED_REPORTS.includes(panel.report) ? null : (panel.limit ?? 10);
  const { result, ...rest } = await report(panel.report, { ...scope(panel), limit });
  if (!result.rows?.length) return { body: nothing(), note: rest.note };
  const most = Math.max(...result.rows.map((row) => row.count));
  const extras = ["clicks", "revenue"].filter((column) => result.rows.some((row) => row[column] > 0));
  const rows = result.rows.map((row) => [
    h("div.ranked", {}, stretch("fill", 0, row.count / most), drill(result.drill, row)),
    number(row.count),
    h("span.muted", {}, percent(row.count / result.total)),
    ...extras.map((column) => number(row[column])),
  ]);
  return { ...rest, body: table([capital(result.key), `>${capital(result.counts)}`, ">Share", ...extras.map((column) => `>${capital(column)}`)], rows) };
}

/**
 * @param {Panel} panel
 * @returns {Drawing}
 */
export async function trend(panel) {
  const { result, ...rest } = await report("trend", { ...scope(panel), by: panel.by });
  // Chosen dates can reach into the future, whose zeros would be read as a slump.
  const rows = result.rows.filter((row) => startOf(row) <= Date.now());
  const series = panel.by
    ? (rows[0]?.top ?? []).map((part, i) => ({ ...part, values: rows.map((row) => row.top[i].count) }))
    : (panel.series ?? ["count"]).map((column) => ({ key: column, name: capital(column === "count" ? "events" : column), values: rows.map((row) => row[column]) }));
  if (result.total === 0 || rows.length === 0 || series.length === 0) return { body: nothing(), note: rest.note };
  const times = rows.map((row) => startOf(row) / 1000);
  return { ...rest, body: chart(panel, times, series, rows[0].key.length > 10) };
}

/**
 * @param {Panel} panel
 * @param {number[]} times
 * @param {{key: string, name: string, values: number[]}[]} series
 * @param {boolean} hourly
 */
function chart(panel, times, series, hourly) {
  const colour = (/** @type {string} */ name) => () => getComputedStyle(document.body).getPropertyValue(name);
  const axis = { stroke: colour("--muted"), grid: { stroke: colour("--line"), width: 1 }, ticks: { show: false }, font: "12px Inter, system-ui" };
  const spell = (/** @type {number} */ time) => new Date(time * 1000).toLocaleString(undefined, hourly ? { weekday: "short", hour: "numeric" } : { day: "numeric", month: "short", year: times.at(-1) - times[0] > 3e7 ? "numeric" : undefined });
  const totals = series.map(({ values }) => values.reduce((sum, value) => sum + value));
  const readings = totals.map((total) => h("b", {}, number(total)));
  const moment = h("li.muted", {}, "In all");
  const field = panel.by === "product" ? "product_id" : panel.by;
  const legend = h("ul.legend", {}, moment, series.map((one, i) => h("li", {}, h(`i.series${i}`), drill(field, one), readings[i])));
  const canvas = h("div.chart", { role: "img", "aria-label": `${panel.title}. The CSV download has the figures.` });
  const read = (/** @type {{cursor: {idx: number | null}}} */ { cursor: { idx } }) => {
    moment.textContent = idx == null ? "In all" : spell(times[idx]);
    readings.forEach((reading, i) => (reading.textContent = number(idx == null ? totals[i] : series[i].values[idx])));
  };
  // The interval under way is dashed, so that its shortfall is not read as a slump.
  const whole = times.length > 2 && 2 * times.at(-1) - times.at(-2) > Date.now() / 1000 ? times.length - 1 : times.length;
  const lines = (/** @type {number[] | undefined} */ dash) => series.map((_, i) => ({ stroke: colour(`--series${i}`), width: 2, dash, points: { show: times.length < 3 } }));
  const parts = (/** @type {(point: number) => boolean} */ drawn) => series.map(({ values }) => values.map((value, point) => (drawn(point) ? value : null)));
  const plot = new uPlot({
    width: 600, height: 240, legend: { show: false }, cursor: { y: false, drag: { x: false } }, hooks: { setCursor: [read] }, padding: [10, 24, 0, 0],
    scales: { y: { range: (_, __, most) => [0, Math.max(most * 1.05, 1)] } },
    axes: [
      { ...axis, grid: { show: false }, size: 32, space: 90, incrs: [1, 3, 6, 12, 24, 48, 168, 336, 720, 2160, 8760, 43800].filter((hours) => hourly || hours >= 24).map((hours) => hours * 3600), values: (_, ticks) => ticks.map(spell) },
      { ...axis, values: (_, ticks) => ticks.map((tick) => (Number.isInteger(tick) ? tick.toLocaleString(undefined, { notation: "compact" }) : "")) },
    ],
    series: [{}, ...lines(undefined), ...lines([3, 4])],
  }, [times, ...parts((point) => point < whole), ...parts((point) => point >= whole - 1)], canvas);
  const watcher = new ResizeObserver(() => {
    if (canvas.isConnected) return plot.setSize({ width: canvas.clientWidth, height: 240 });
    watcher.disconnect();
    plot.destroy();
  });
  watcher.observe(canvas);
  return h("div", {}, legend, canvas);
}

const FIELDS = ["category", "shop", "product_id", "query", "type", "filters", "sort", "page", "position", "customer_id", "session_id"];

/**
 * @param {Panel} panel
 * @returns {Drawing}
 */
export async function facet(panel) {
  const [field, exact] = [current().get("field") || panel.field || FIELDS[0], current().has("exact")];
  const name = h("input", { id: "field", list: "fields", value: field, onchange: () => go({ field: name.value }) });
  const controls = h("div.controls", {},
    h("label", {}, "Field ", name, h("datalist", { id: "fields" }, FIELDS.map((value) => h("option", { value })))),
    h("div.choices", {}, FIELDS.slice(0, 6).map((choice) => link({ field: choice }, { "aria-current": choice === field && "true" }, choice))),
    h("label.switch", {}, h("input", { id: "exact", type: "checkbox", checked: exact, onchange: () => go({ exact: exact ? null : 1 }) }), " Exact"));
  let result;
  try {
    result = await api("facets", { ...scope(panel), field, exact, limit: panel.limit ?? 10 });
  } catch (error) {
    return { body: h("div", {}, controls, empty("This field cannot be shown", error.message)) };
  }
  const values = result.facets[field];
  if (values.length === 0) return { body: h("div", {}, controls, nothing()) };
  const most = Math.max(...values.map((value) => value.high));
  const rows = values.map((value) => [
    h("div.ranked", {}, stretch("fill", 0, value.count / most), result.sampled && stretch("interval", value.low / most, value.high / most), drill(field.split("/")[0], value)),
    `${result.sampled ? "≈ " : ""}${number(value.count)}`,
    h("span.muted", {}, result.sampled ? `${number(value.low)} – ${number(value.high)}` : percent(value.count / result.total)),
  ]);
  const how = result.sampled ? `Estimated from ${number(result.sample_size)} of ${number(result.total)} events; the whiskers are 95% intervals.` : `Counted exactly over ${number(result.total)} events.`;
  return {
    body: h("div", {}, controls, table(["Value", ">Events", result.sampled ? ">95% interval" : ">Share"], rows), h("p.muted", {}, how)),
    csv: address("facets/csv", { ...scope(panel), field, exact, limit: panel.limit ?? 10 }),
  };
}
