// What several panels say when they have nothing to show.
import { getPartialStatus } from "./api.js";
import { h } from "./dom.js";
import { allTimeLink, clearFiltersLink, filters, range } from "./view.js";
import { empty } from "./widgets.js";

/** @import { Status } from "./api.js" */

// Holds only while the shop is known to have no event at all.
let lacksEvents = false;

/** @param {Status | null} status which is null if it could not be read */
export function noteEvents(status) {
  lacksEvents = status !== null && !status.counts_incomplete && status.counts.events === 0;
}

/** A shop's first events may arrive while the dashboard is open. */
export async function lookForFirstEvents() {
  if (lacksEvents) {
    noteEvents(await getPartialStatus().catch(() => null));
  }
}

/** Offers to widen the view, while that can help. */
export function noEvents() {
  if (lacksEvents) {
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
