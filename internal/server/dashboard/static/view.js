// The view lives in the URL, so any of it can be bookmarked or sent on.
import { h } from "./dom.js";
import { queryString } from "./query.js";

/** @import { Panel } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Query } from "./query.js" */

/**
 * where is a condition, as in "category=11", and label is what the reader sees of its value.
 * @typedef {{where: string, label: string}} Filter
 */

const DAY_MS = 86_400_000;
export const MONTH_MS = 30 * DAY_MS;

/** What holds when the URL does not say. */
export const defaults = { range: "30d" };

export function current() {
  return new URLSearchParams(location.search);
}

/** @param {Query} changes of which null removes a parameter */
export function go(changes) {
  history.pushState(null, "", queryString(changes, location.search));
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
    go(changes);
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

/**
 * A value that filters everything when it is clicked. With no field it is plain text.
 * @param {string | undefined} field
 * @param {{key: string, name: string}} value
 */
export function drill(field, { key, name }) {
  if (!field) {
    return h("span", {}, name || "(none)");
  }
  const where = `${field}=${key}`;
  const kept = filters().filter((other) => {
    // A search can have several filters at once. Of any other field, a new value replaces the old.
    if (field === "filters") {
      return other.where !== where;
    }
    return !other.where.startsWith(`${field}=`);
  });
  const changes = withFilters([...kept, { where, label: name }]);
  return link(changes, { title: `Filter everything by ${name}` }, name);
}

/** A length of time such as "7d", or "all", or "custom" for chosen dates. */
export function range() {
  if (current().has("first")) {
    return "custom";
  }
  return current().get("range") ?? defaults.range;
}

/**
 * The view's dates and filters, as the API takes them.
 * @param {Panel} panel
 * @returns {Query}
 */
export function scope(panel) {
  const where = [...current().getAll("where"), ...(panel.where ?? [])];
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  switch (range()) {
    case "all":
      return { where, timezone };
    case "custom":
      return { where, timezone, since: current().get("first"), until: dayAfter(current().get("last") ?? "") };
    default:
      return { where, timezone, since: range() };
  }
}

/**
 * @param {string} day
 * @returns {string | null} null if day is not a date
 */
function dayAfter(day) {
  const next = new Date(Date.parse(day) + DAY_MS);
  if (Number.isNaN(next.getTime())) {
    return null;
  }
  return next.toISOString().slice(0, "YYYY-MM-DD".length);
}
