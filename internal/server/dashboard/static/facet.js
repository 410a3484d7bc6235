// The panel that counts the values of any field.
import { address, getFacets, messageOf } from "./api.js";
import { h } from "./dom.js";
import { noEvents } from "./empty.js";
import { number, percent } from "./format.js";
import { current, drill, go, link, scope } from "./view.js";
import { bar, empty, table } from "./widgets.js";

/** @import { Facets, Panel } from "./api.js" */
/** @import { Drawing } from "./panels.js" */

const DEFAULT_FIELD = "category";
const DEFAULT_LIMIT = 10;
const LINKED_FIELDS = ["category", "shop", "product_id", "query", "type", "filters"];
const SUGGESTED_FIELDS = [...LINKED_FIELDS, "sort", "page", "position", "customer_id", "session_id"];

/**
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function facet(panel) {
  const field = current().get("field") || panel.field || DEFAULT_FIELD;
  const exact = current().has("exact");
  const query = { ...scope(panel), field, exact, limit: panel.limit ?? DEFAULT_LIMIT };
  const controls = h("div.controls", {}, fieldInput(field), fieldLinks(field), exactSwitch(exact));

  let result;
  try {
    result = await getFacets(query);
  } catch (error) {
    // The controls stay, so that another field can be chosen.
    return { body: h("div", {}, controls, empty("This field cannot be shown", messageOf(error))) };
  }
  if (result.facets[field].length === 0) {
    return { body: h("div", {}, controls, noEvents()) };
  }
  return {
    body: h("div", {}, controls, valueTable(result, field), h("p.muted", {}, method(result))),
    csv: address("facets/csv", query),
  };
}

/** @param {string} field */
function fieldInput(field) {
  const input = /** @type {HTMLInputElement} */ (h("input", { id: "field", list: "fields", value: field }));
  input.addEventListener("change", () => go({ field: input.value }));
  const options = SUGGESTED_FIELDS.map((value) => h("option", { value }));
  return h("label", {}, "Field ", input, h("datalist", { id: "fields" }, options));
}

/** @param {string} chosen */
function fieldLinks(chosen) {
  const links = LINKED_FIELDS.map((field) => link({ field }, { "aria-current": field === chosen && "true" }, field));
  return h("div.choices", {}, links);
}

/** @param {boolean} exact */
function exactSwitch(exact) {
  const checkbox = h("input", { id: "exact", type: "checkbox", checked: exact });
  checkbox.addEventListener("change", () => go({ exact: exact ? null : 1 }));
  return h("label.switch", {}, checkbox, " Exact");
}

/**
 * @param {Facets} result
 * @param {string} field of which "a/b" is b within a
 */
function valueTable(result, field) {
  const values = result.facets[field];
  const [outerField] = field.split("/");
  const largest = Math.max(...values.map((value) => value.high));
  const columns = [
    { title: "Value" },
    { title: "Events", numeric: true },
    { title: result.sampled ? "95% interval" : "Share", numeric: true },
  ];
  const rows = values.map((value) => {
    const fill = bar("fill", 0, value.count / largest);
    const name = drill(outerField, value);
    if (result.sampled) {
      const whiskers = bar("interval", value.low / largest, value.high / largest);
      const interval = h("span.muted", {}, `${number(value.low)} – ${number(value.high)}`);
      return [h("div.ranked", {}, fill, whiskers, name), `≈ ${number(value.count)}`, interval];
    }
    const share = h("span.muted", {}, percent(value.count / result.total));
    return [h("div.ranked", {}, fill, name), number(value.count), share];
  });
  return table(columns, rows);
}

/** @param {Facets} result */
function method(result) {
  const total = number(result.total);
  if (result.sampled) {
    return `Estimated from ${number(result.sample_size)} of ${total} events; the whiskers are 95% intervals.`;
  }
  return `Counted exactly over ${total} events.`;
}
