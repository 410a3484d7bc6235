// A line chart over time, with a legend that reads the values under the pointer.
import { h } from "./dom.js";
import { number } from "./format.js";
import { drill } from "./view.js";

/** @typedef {{key: string, name: string, values: number[]}} Series */

/**
 * @typedef {object} Timeline
 * @property {string} title
 * @property {string} [field] the field that filters by a series' key
 * @property {number[]} times when each interval begins, in seconds; there is at least one
 * @property {boolean} hourly
 * @property {Series[]} series each with a value for every time
 */

const HEIGHT = 240;
// Holds until the chart is on the page and can be measured.
const INITIAL_WIDTH = 600;
const DASH = [3, 4];
const TICK_STEPS_HOURS = [1, 3, 6, 12, 24, 48, 168, 336, 720, 2160, 8760, 43800];
const NEARLY_A_YEAR_SECONDS = 30_000_000;

/** @param {Timeline} timeline */
export function chart(timeline) {
  const legend = makeLegend(timeline);
  const container = h("div.chart", {
    role: "img",
    "aria-label": `${timeline.title}. The CSV download has the figures.`,
  });
  const plot = new uPlot(plotOptions(timeline, legend.show), plotData(timeline), container);
  followContainer(plot, container);
  return h("div", {}, legend.element, container);
}

/** @param {Timeline} timeline */
function makeLegend(timeline) {
  const moment = h("li.muted");
  const entries = timeline.series.map((series) => ({
    series,
    total: series.values.reduce((sum, value) => sum + value),
    reading: h("b"),
  }));

  /** @param {number | null} point the index of a time, or null for the totals */
  function show(point) {
    moment.textContent = point === null ? "In all" : timeLabel(timeline, timeline.times[point]);
    for (const { series, total, reading } of entries) {
      reading.textContent = number(point === null ? total : series.values[point]);
    }
  }

  show(null);
  const items = entries.map(({ series, reading }, i) => {
    return h("li", {}, h(`i.series${i}`), drill(timeline.field, series), reading);
  });
  return { element: h("ul.legend", {}, moment, items), show };
}

/**
 * @param {Timeline} timeline
 * @param {number} seconds
 */
function timeLabel({ times, hourly }, seconds) {
  const date = new Date(seconds * 1000);
  if (hourly) {
    return date.toLocaleString(undefined, { weekday: "short", hour: "numeric" });
  }
  const span = times[times.length - 1] - times[0];
  const year = span > NEARLY_A_YEAR_SECONDS ? "numeric" : undefined;
  return date.toLocaleString(undefined, { day: "numeric", month: "short", year });
}

/**
 * Each series is two lines, in the order of plotOptions: all the solid ones, then all the dashed.
 * The interval under way is dashed, so that its shortfall is not read as a slump.
 * @param {Timeline} timeline
 * @returns {uPlot.Data}
 */
function plotData({ times, series }) {
  const lastSolid = isUnderWay(times) ? times.length - 2 : times.length - 1;
  const solid = series.map(({ values }) => values.map((value, point) => (point <= lastSolid ? value : null)));
  const dashed = series.map(({ values }) => values.map((value, point) => (point >= lastSolid ? value : null)));
  return [times, ...solid, ...dashed];
}

/**
 * Whether the last interval has yet to end. With fewer than three, no solid line would be left, so it says no.
 * @param {number[]} times
 */
function isUnderWay(times) {
  if (times.length < 3) {
    return false;
  }
  const [previous, last] = times.slice(-2);
  const end = last + (last - previous);
  return end > Date.now() / 1000;
}

/**
 * @param {Timeline} timeline
 * @param {(point: number | null) => void} onPoint is called as the pointer moves or leaves
 * @returns {uPlot.Options}
 */
function plotOptions(timeline, onPoint) {
  const solid = timeline.series.map((_series, i) => ({
    stroke: colour(`--series${i}`),
    width: 2,
    points: { show: timeline.times.length < 3 },
  }));
  const dashed = solid.map((line) => ({ ...line, points: { ...line.points }, dash: DASH }));
  const time = {};
  return {
    width: INITIAL_WIDTH,
    height: HEIGHT,
    padding: [10, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    hooks: { setCursor: [(plot) => onPoint(plot.cursor.idx ?? null)] },
    scales: { y: { range: (_plot, _min, max) => [0, Math.max(max * 1.05, 1)] } },
    axes: [timeAxis(timeline), countAxis()],
    series: [time, ...solid, ...dashed],
  };
}

/** @returns {uPlot.Axis} */
function axisStyle() {
  return { stroke: colour("--muted"), ticks: { show: false }, font: "12px Inter, system-ui" };
}

/**
 * @param {Timeline} timeline
 * @returns {uPlot.Axis}
 */
function timeAxis(timeline) {
  const steps = TICK_STEPS_HOURS.filter((hours) => timeline.hourly || hours >= 24);
  return {
    ...axisStyle(),
    grid: { show: false },
    size: 32,
    space: 90,
    incrs: steps.map((hours) => hours * 3600),
    values: (_plot, ticks) => ticks.map((tick) => timeLabel(timeline, tick)),
  };
}

/** @returns {uPlot.Axis} */
function countAxis() {
  return {
    ...axisStyle(),
    grid: { stroke: colour("--line"), width: 1 },
    values: (_plot, ticks) => ticks.map(countLabel),
  };
}

/** @param {number} tick */
function countLabel(tick) {
  if (!Number.isInteger(tick)) {
    return "";
  }
  return tick.toLocaleString(undefined, { notation: "compact" });
}

/**
 * A colour that is read from the style sheet each time it is painted.
 * @param {string} property
 */
function colour(property) {
  return () => getComputedStyle(document.body).getPropertyValue(property);
}

/**
 * Keeps a plot as wide as its container, and frees it once the container has left the page.
 * @param {uPlot} plot
 * @param {HTMLElement} container
 */
function followContainer(plot, container) {
  const observer = new ResizeObserver(() => {
    if (container.isConnected) {
      plot.setSize({ width: container.clientWidth, height: HEIGHT });
      return;
    }
    observer.disconnect();
    plot.destroy();
  });
  observer.observe(container);
}
