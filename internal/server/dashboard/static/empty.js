// What several panels say when they have nothing to show.
import { h } from "./dom.js";
import { filters, link, range } from "./view.js";
import { empty } from "./widgets.js";

/** Offers to widen the view, while it can be widened. */
export function noEvents() {
  if (filters().length > 0) {
    return empty("Nothing matches", link({ where: null, label: null }, {}, "Clear the filters"));
  }
  if (range() !== "all") {
    return empty("Nothing in these dates", link({ range: "all", first: null, last: null }, {}, "Show all time"));
  }
  return empty("Nothing yet", "Send events to /v1/events, or run ", h("code", {}, "recs import events"), ".");
}

export function noLists() {
  return empty("No lists yet", "Run ", h("code", {}, "recs import orders.csv --sync"), ".");
}
