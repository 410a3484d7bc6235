// What several panels say when they have nothing to show.
import { h } from "./dom.js";
import { lacksEvents } from "./shop.js";
import { allTimeLink, clearFiltersLink, filters, range } from "./view.js";
import { empty } from "./widgets.js";

/** @import { Drawing } from "./panels.js" */

/**
 * A report's note would only repeat that a shop has no events.
 * @param {string | undefined} note
 * @returns {Drawing}
 */
export function emptyReport(note) {
  return { body: noEvents(), note: lacksEvents() ? undefined : note };
}

/** Offers to widen the view, while that can help. */
export function noEvents() {
  if (lacksEvents()) {
    return empty("Nothing yet", "Send events to /v1/events, or run ", h("code", {}, "recs import events"), ".");
  }
  if (filters().length > 0) {
    return empty("Nothing matches", clearFiltersLink());
  }
  if (range() !== "all") {
    return empty("Nothing in these dates", allTimeLink());
  }
  return empty("Nothing of this kind", "None of the shop's events counts here.");
}

export function noLists() {
  return empty("No lists yet", "Run ", h("code", {}, "recs import orders.csv --sync"), ".");
}
