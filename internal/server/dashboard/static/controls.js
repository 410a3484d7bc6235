// The controls above the panels: dates, filters and the live switch.
import { byId, h } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { isScoped } from "./panels.js";
import { MONTH_MS, current, faultInDates, filters, go, link, range, withFilters } from "./view.js";
import { dayAt, isZoneKnown, ownZone, timeZone } from "./zone.js";

/** @import { Page } from "./api.js" */
/** @import { Filter } from "./view.js" */

const rangeForm = byId("range", HTMLElement);
const preset = byId("preset", HTMLSelectElement);
const dates = byId("dates", HTMLElement);
const firstDay = byId("first", HTMLInputElement);
const lastDay = byId("last", HTMLInputElement);
const caption = byId("period", HTMLElement);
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
  caption.hidden = !scoped;
  caption.textContent = periodCaption();
  drawPreset();
  dates.hidden = range() !== "custom";
  drawDay(firstDay, current().get("first") ?? "");
  drawDay(lastDay, current().get("last") ?? "");
  live.checked = current().has("live");
  keepingFocus(filterList, () => filterList.replaceChildren(...filterItems()));
}

/** Names the dates that the figures are for, which the fields do not while they are being edited. */
function periodCaption() {
  if (faultInDates()) {
    return "";
  }
  const zone = `${timeZone().replaceAll("_", " ")} time`;
  if (range() !== "custom") {
    return zone;
  }
  // A bare date is parsed as midnight in UTC.
  const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
  const first = Date.parse(current().get("first") ?? "");
  const last = current().get("last");
  if (last === null) {
    return `From ${days.format(first)}, ${zone}`;
  }
  return `${days.formatRange(first, Date.parse(last))}, ${zone}`;
}

function drawPreset() {
  // A link may give any length of time that the API takes.
  if (![...preset.options].some((option) => option.value === range())) {
    preset.add(new Option(`Last ${range()}`, range()));
  }
  preset.value = range();
}

/**
 * @param {HTMLInputElement} field
 * @param {string} day
 */
function drawDay(field, day) {
  field.value = day;
  field.setCustomValidity("");
}

/** The row is never empty, so that the first filter does not push the panels down. */
function filterItems() {
  if (filters().length === 0) {
    return [h("li.hint", {}, "Click a name to filter by it.")];
  }
  return filters().map(filterItem);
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
  // A date field changes with every keystroke, so dates wait for Apply or Enter.
  rangeForm.addEventListener("submit", applyDays);
  dates.addEventListener("input", checkOrderOfDays);
  live.addEventListener("change", () => go({ live: live.checked ? 1 : null }));
}

function choosePreset() {
  if (preset.value !== "custom") {
    go({ range: preset.value, first: null, last: null, tz: null });
    return;
  }
  const tz = usableZone();
  go({ range: null, first: dayAt(Date.now() - MONTH_MS, tz), last: dayAt(Date.now(), tz), tz });
}

function checkOrderOfDays() {
  const reversed = lastDay.value !== "" && lastDay.value < firstDay.value;
  lastDay.setCustomValidity(reversed ? "The last day must not be before the first." : "");
}

/** @param {Event} event */
function applyDays(event) {
  event.preventDefault();
  go({ first: firstDay.value, last: lastDay.value, tz: usableZone() });
}

function usableZone() {
  return isZoneKnown() ? timeZone() : ownZone();
}
