// Which of a chart's hours, days, weeks or months the view covers only in part.
import { current, dayAfter, range } from "./view.js";
import { dayAt } from "./zone.js";

/** @import { Timeline } from "./chart.js" */

const HOUR_SECONDS = 3600;
const DAY_SECONDS = 86_400;
const SHORTEST_MONTH_DAYS = 28;
const SHORTEST_YEAR_DAYS = 365;

/**
 * Whether each of a timeline's intervals is cut short by the view's ends, by the data's, or by the present.
 * @param {Timeline} timeline
 */
export function partIntervals(timeline) {
  const last = timeline.times.length - 1;
  return timeline.times.map((_time, i) => (i === 0 && beginsLate(timeline)) || (i === last && endsEarly(timeline)));
}

/** @param {Timeline} timeline */
export function intervalName({ times, hourly }) {
  if (hourly) {
    return "hour";
  }
  const days = times.length < 2 ? 1 : Math.round((times[1] - times[0]) / DAY_SECONDS);
  if (days >= SHORTEST_YEAR_DAYS) {
    return "year";
  }
  if (days >= SHORTEST_MONTH_DAYS) {
    return "month";
  }
  return days > 1 ? "week" : "day";
}

/**
 * Only chosen dates begin at midnight. Other ranges begin at this time of day, or with the first record.
 * @param {Timeline} timeline
 */
function beginsLate({ times, hourly }) {
  if (range() !== "custom") {
    return true;
  }
  return !hourly && times[0] < midnightOf(current().get("first") ?? "");
}

/** @param {Timeline} timeline */
function endsEarly(timeline) {
  if (range() !== "custom") {
    return true;
  }
  const end = endOfLast(timeline);
  if (timeline.hourly) {
    return end > Date.now() / 1000;
  }
  const today = dayAt(Date.now());
  const until = dayAfter(current().get("last") ?? today) ?? today;
  return end > Math.min(midnightOf(today), midnightOf(until));
}

/** @param {Timeline} timeline */
function endOfLast(timeline) {
  const start = timeline.times[timeline.times.length - 1];
  const end = new Date(start * 1000);
  switch (intervalName(timeline)) {
    case "hour":
      return start + HOUR_SECONDS;
    case "day":
      return end.setDate(end.getDate() + 1) / 1000;
    case "week":
      return end.setDate(end.getDate() + 7) / 1000;
    case "month":
      return end.setMonth(end.getMonth() + 1) / 1000;
    default:
      return end.setFullYear(end.getFullYear() + 1) / 1000;
  }
}

/**
 * A chart has each date at the reader's own midnight, whatever the view's zone.
 * @param {string} day
 */
function midnightOf(day) {
  return Date.parse(`${day}T00:00`) / 1000;
}
