// The view lives in the URL, so any of it can be bookmarked or sent on.
import { h } from "./dom.js";
import { Failure } from "./failure.js";
import { queryString } from "./query.js";
import { isZoneKnown, timeZone } from "./zone.js";

/** @import { Panel } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Query } from "./query.js" */

/**
 * where is a condition, as in "category=11", and label is what the reader sees of its value.
 * @typedef {{where: string, label: string}} Filter
 */

/** @typedef {{key: string, name: string}} Named */

const DAY_MS = 86_400_000;
export const MONTH_MS = 30 * DAY_MS;

// The fields that the API's where takes, besides extra.NAME. Others, such as hits, can be counted but not filtered by.
const FILTER_FIELDS = [
  "type", "query", "product_id", "product", "category", "family", "shop", "seller", "seller_id", "customer_id",
  "customer", "session_id", "session", "filters", "filter", "sort", "page", "position", "placement", "currency",
];

/** What holds when the URL does not say. */
export const defaults = { page: "overview", range: "30d" };

export function current() {
  return new URLSearchParams(location.search);
}

/** @param {Query} changes of which null removes a parameter */
export function go(changes) {
  const search = queryString(changes, location.search);
  if (search !== queryString({}, location.search)) {
    history.pushState(null, "", search);
  }
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * A real link to another view, which opens in place unless a modifier key is held.
 * @param {Query} changes
 * @param {Record<string, unknown>} attributes
 * @param {...Child} children
 */
export function link(changes, attributes, ...children) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) {
      return;
    }
    event.preventDefault();
    // The second click of a double click falls on whatever the first has put under the pointer.
    if (event.detail <= 1) {
      go(changes);
    }
  }
  return h("a", { href: queryString(changes, location.search), onclick, ...attributes }, ...children);
}

/** @returns {Filter[]} */
export function filters() {
  const conditions = current().getAll("where");
  const labels = current().getAll("label");
  return conditions.map((where, i) => {
    const value = where.slice(where.indexOf("=") + 1);
    return { where, label: labels[i] ?? value };
  });
}

/**
 * The changes that replace the view's filters.
 * @param {Filter[]} list
 * @returns {Query}
 */
export function withFilters(list) {
  return {
    where: list.map((filter) => filter.where),
    label: list.map((filter) => filter.label),
  };
}

export function clearFiltersLink() {
  return link(withFilters([]), {}, "Clear the filters");
}

export function allTimeLink() {
  return link({ range: "all", first: null, last: null }, {}, "Show all time");
}

/**
 * A value that filters everything when it is clicked. With no field that can filter, it is plain text.
 * @param {string | undefined} field
 * @param {Named} value
 * @param {{field: string, value: Named}[]} [within] the values that it was counted within, which filter with it
 */
export function drill(field, value, within = []) {
  if (!field || value.key === "") {
    return h("span", {}, value.name || "(none)");
  }
  const steps = [...within, { field, value }];
  if (!steps.every((step) => canFilterBy(step.field))) {
    return h("span", {}, value.name);
  }
  let list = filters();
  for (const step of steps) {
    list = withFilter(list, step.field, step.value);
  }
  return link(withFilters(list), { class: "drill", title: `Filter everything by ${value.name}` }, value.name);
}

/**
 * @param {Filter[]} list
 * @param {string} field
 * @param {Named} value
 */
function withFilter(list, field, { key, name }) {
  const where = `${field}=${key}`;
  const kept = list.filter((other) => {
    // A search can have several filters at once. Of any other field, a new value replaces the old.
    if (field === "filters") {
      return other.where !== where;
    }
    return !other.where.startsWith(`${field}=`);
  });
  return [...kept, { where, label: name }];
}

/** @param {string} field */
function canFilterBy(field) {
  return FILTER_FIELDS.includes(field) || field.startsWith("extra.");
}

/** A length of time such as "7d", or "all", or "custom" for chosen dates. */
export function range() {
  if (current().has("first")) {
    return "custom";
  }
  return current().get("range") ?? defaults.range;
}

/**
 * The view's dates and filters, as the API takes them. It throws a Failure if the link's dates make no sense.
 * The panel's own conditions go apart from the reader's, since values of one field in where are alternatives.
 * @param {Panel} panel
 * @returns {Query}
 */
export function scope(panel) {
  const fault = faultInDates();
  if (fault) {
    throw new Failure(fault);
  }
  const always = { where: current().getAll("where"), within: panel.where, timezone: timeZone() };
  switch (range()) {
    case "all":
      return always;
    case "custom":
      return { ...always, since: current().get("first"), until: dayAfter(current().get("last") ?? "") };
    default:
      return { ...always, since: range() };
  }
}

/** What is wrong with the link's dates, or "". */
export function faultInDates() {
  if (!isZoneKnown()) {
    return `The link's time zone, ${timeZone()}, is not known. Choose the dates again.`;
  }
  if (range() !== "custom") {
    return "";
  }
  const first = current().get("first") ?? "";
  const last = current().get("last") ?? first;
  if (!isDay(first) || !isDay(last)) {
    return "The link's dates cannot be read. Choose the dates again.";
  }
  return last < first ? "The last day is before the first. Choose the dates again." : "";
}

/** @param {string} text */
function isDay(text) {
  const time = Date.parse(text);
  return time >= 0 && /^\d{4}-\d\d-\d\d$/.test(text) && new Date(time).toISOString().startsWith(text);
}

/**
 * @param {string} day
 * @returns {string | null} null if day is not a date
 */
export function dayAfter(day) {
  const next = new Date(Date.parse(day) + DAY_MS);
  if (Number.isNaN(next.getTime())) {
    return null;
  }
  return next.toISOString().slice(0, "YYYY-MM-DD".length);
}
