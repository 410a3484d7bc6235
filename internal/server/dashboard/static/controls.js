// The controls above the panels: dates, filters and the live switch.
import { byId, h } from "./dom.js";
import { isScoped } from "./panels.js";
import { MONTH_MS, current, filters, go, link, range, withFilters } from "./view.js";

/** @import { Page } from "./api.js" */
/** @import { Filter } from "./view.js" */

const rangeForm = byId("range", HTMLElement);
const preset = byId("preset", HTMLSelectElement);
const dates = byId("dates", HTMLElement);
const firstDay = byId("first", HTMLInputElement);
const lastDay = byId("last", HTMLInputElement);
const live = byId("live", HTMLInputElement);
const filterList = byId("filters", HTMLElement);

/**
 * Makes the controls show the current view.
 * @param {Page} page
 */
export function drawControls(page) {
  const scoped = page.panels.some(isScoped);
  rangeForm.hidden = !scoped;
  filterList.hidden = !scoped;
  preset.value = range();
  dates.hidden = range() !== "custom";
  firstDay.value = current().get("first") ?? "";
  lastDay.value = current().get("last") ?? "";
  live.checked = current().has("live");
  filterList.replaceChildren(...filters().map(filterItem));
}

/** @param {Filter} filter */
function filterItem({ where, label }) {
  const field = where.split("=")[0].replace("_id", "");
  const others = filters().filter((other) => other.where !== where);
  const remove = link(withFilters(others), { "aria-label": `Remove the filter ${field} ${label}` }, "×");
  return h("li", {}, h("span.muted", {}, field), h("b", {}, label), remove);
}

/** Makes the controls change the view. Call it once. */
export function listenToControls() {
  preset.addEventListener("change", choosePreset);
  firstDay.addEventListener("change", () => chooseDay("first", firstDay.value));
  lastDay.addEventListener("change", () => chooseDay("last", lastDay.value));
  live.addEventListener("change", () => go({ live: live.checked ? 1 : null }));
}

function choosePreset() {
  if (preset.value === "custom") {
    go({ range: null, first: localDay(Date.now() - MONTH_MS), last: localDay(Date.now()) });
  } else {
    go({ range: preset.value, first: null, last: null });
  }
}

/**
 * @param {"first" | "last"} parameter
 * @param {string} day
 */
function chooseDay(parameter, day) {
  // A year is not whole until its fourth digit is typed.
  if (day >= "1970") {
    go({ [parameter]: day });
  }
}

/** @param {number} milliseconds */
function localDay(milliseconds) {
  // Swedish dates are written YYYY-MM-DD.
  return new Date(milliseconds).toLocaleDateString("sv");
}
