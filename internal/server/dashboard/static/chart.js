// A line chart over time, with a legend that reads the values under the pointer.
import { h } from "./dom.js";
import { number } from "./format.js";
import { intervalName, partIntervals } from "./intervals.js";
import { drill } from "./view.js";
import { timeZone } from "./zone.js";

/**
 * @typedef {object} Series
 * @property {string} key
 * @property {string} name
 * @property {number[]} values
 * @property {number} [total] where it is not the sum of the values
 * @property {(value: number) => string} [format] where the values are not counts
 */

/**
 * @typedef {object} Timeline
 * @property {string} title
 * @property {string} [field] the field that filters by a series' key
 * @property {number[]} times when each interval begins, in seconds, with a date at local midnight; at least one
 * @property {boolean} hourly
 * @property {Series[]} series each with a value for every time
 */

const HEIGHT = 240;
// Holds until the chart is on the page and can be measured.
const INITIAL_WIDTH = 600;
const DOT_SIZE = 7;
const HALF_A_DAY_SECONDS = 43_200;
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
  const element = h("div", {}, legend.element, container);
  if (partIntervals(timeline).includes(true)) {
    element.append(h("p.more", {}, `A ring marks ${partName(timeline)} that may be covered only in part.`));
  }
  return element;
}

/** @param {Timeline} timeline */
function partName(timeline) {
  if (timeline.hourly) {
    return "an hour";
  }
  // One time does not tell how long its interval is.
  return timeline.times.length === 1 ? "a period" : `a ${intervalName(timeline)}`;
}

/** @param {Timeline} timeline */
function makeLegend(timeline) {
  const moment = h("li.muted");
  const entries = timeline.series.map((series) => ({
    series,
    total: series.total ?? series.values.reduce((sum, value) => sum + value),
    reading: h("b"),
  }));

  /** @param {number | null} point the index of a time, or null for the totals */
  function show(point) {
    moment.textContent = point === null ? "In all" : timeLabel(timeline, timeline.times[point]);
    for (const { series, total, reading } of entries) {
      const format = series.format ?? number;
      reading.textContent = format(point === null ? total : series.values[point]);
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
function timeLabel(timeline, seconds) {
  const date = new Date(seconds * 1000);
  if (timeline.hourly) {
    return date.toLocaleString(undefined, { weekday: "short", hour: "numeric", timeZone: timeZone() });
  }
  const year = namesYears(timeline) ? "numeric" : undefined;
  return date.toLocaleString(undefined, { day: "numeric", month: "short", year });
}

/** @param {Timeline} timeline */
function namesYears({ times }) {
  return times.length === 1 || times[times.length - 1] - times[0] > NEARLY_A_YEAR_SECONDS;
}

/**
 * Each series is drawn twice, in the order of plotOptions: all the lines, then all the rings.
 * A part of an interval is a ring that no line leads to, so that its shortfall is not read as a slump.
 * @param {Timeline} timeline
 * @returns {uPlot.Data}
 */
function plotData(timeline) {
  const isPart = partIntervals(timeline);
  const lines = timeline.series.map(({ values }) => values.map((value, point) => (isPart[point] ? null : value)));
  const rings = timeline.series.map(({ values }) => values.map((value, point) => (isPart[point] ? value : null)));
  return [timeline.times, ...lines, ...rings];
}

/**
 * @param {Timeline} timeline
 * @param {(point: number | null) => void} onPoint is called as the pointer moves or leaves
 * @returns {uPlot.Options}
 */
function plotOptions(timeline, onPoint) {
  const wholeIntervals = partIntervals(timeline).filter((isPart) => !isPart).length;
  const strokes = timeline.series.map((_series, i) => colour(`--series${i}`));
  const lines = strokes.map((stroke) => ({
    stroke,
    width: 2,
    points: { show: wholeIntervals < 3, size: DOT_SIZE, fill: stroke },
  }));
  const rings = strokes.map((stroke) => ({
    stroke,
    paths: () => null,
    points: { show: true, size: DOT_SIZE, width: 1.5, fill: colour("--card") },
  }));
  const time = {};
  return {
    width: INITIAL_WIDTH,
    height: HEIGHT,
    padding: [10, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    hooks: { setCursor: [(plot) => onPoint(plot.cursor.idx ?? null)] },
    tzDate: timeline.hourly ? dateInZone : (seconds) => new Date(seconds * 1000),
    scales: {
      x: { range: () => timeRange(timeline.times) },
      y: { range: (_plot, min, max) => [Math.min(min * 1.05, 0), Math.max(max * 1.05, 1)] },
    },
    axes: [timeAxis(timeline), countAxis()],
    series: [time, ...lines, ...rings],
  };
}

/** @param {number} seconds */
function dateInZone(seconds) {
  return uPlot.tzDate(new Date(seconds * 1000), timeZone());
}

/**
 * A lone point stands in the middle.
 * @param {number[]} times
 * @returns {[min: number, max: number]}
 */
function timeRange(times) {
  const margin = times.length === 1 ? HALF_A_DAY_SECONDS : 0;
  return [times[0] - margin, times[times.length - 1] + margin];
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
  // Ticks between two or three points would name times that have no value.
  const ticksAtPoints = timeline.times.length <= 3 ? { splits: () => timeline.times } : {};
  return {
    ...axisStyle(),
    ...ticksAtPoints,
    grid: { show: false },
    size: 32,
    space: namesYears(timeline) ? 110 : 90,
    incrs: steps.map((hours) => hours * 3600),
    values: (_plot, ticks) => tickLabels(timeline, ticks),
  };
}

/**
 * @param {Timeline} timeline
 * @param {number[]} ticks
 */
function tickLabels(timeline, ticks) {
  const dates = ticks.map((tick) => new Date(tick * 1000));
  const areMonths = !timeline.hourly && dates.length > 1 && dates.every((date) => date.getDate() === 1);
  if (areMonths) {
    return dates.map((date) => date.toLocaleString(undefined, { month: "short", year: "numeric" }));
  }
  return ticks.map((tick) => timeLabel(timeline, tick));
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
