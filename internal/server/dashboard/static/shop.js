// What the panels know of the shop without asking, from the status that the dashboard began with.
import { getPartialStatus } from "./api.js";

/** @import { Status } from "./api.js" */

/** @type {Status | null} */
let known = null;

/** Resolves to null if the status cannot be read. */
export async function learnStatus() {
  known = await getPartialStatus().catch(() => null);
  return known;
}

/** Holds only while the shop is known to have no event at all. */
export function lacksEvents() {
  return known !== null && !known.counts_incomplete && known.counts.events === 0;
}

/** @param {string} product */
export function isCharge(product) {
  return known?.charges.includes(product) === true;
}
