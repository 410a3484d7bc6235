// The panel that counts the values of any field.
import { getFacets, messageOf } from "./api.js";
import { h } from "./dom.js";
import { noEvents } from "./empty.js";
import { Failure } from "./failure.js";
import { number, perHundred, percent } from "./format.js";
import { MOST_ROWS, noteOnFile, rowLimit, rowsFooter, uncounted } from "./rows.js";
import { current, drill, go, link, scope } from "./view.js";
import { bar, empty, table } from "./widgets.js";

/** @import { FacetValue, Facets, Panel } from "./api.js" */
/** @import { Sheet } from "./download.js" */
/** @import { Drawing } from "./panels.js" */
/** @import { Query } from "./query.js" */

/**
 * A value, after the values that it lies within.
 * @typedef {{value: FacetValue, parents: FacetValue[]}} Line
 */

const DEFAULT_FIELD = "category";
const LINKED_FIELDS = ["category", "shop", "product_id", "query", "type", "filters"];
const SUGGESTED_FIELDS = [...LINKED_FIELDS, "sort", "page", "position", "customer_id", "session_id", "category/shop"];
const EXPLORE_PANEL = "explore.0";
// The limit holds at each level of a path, and the API refuses more than 60,000 values in all.
const MOST_OF_TWO_FIELDS = 130;
const MOST_OF_THREE_FIELDS = 16;

/**
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function facet(panel) {
  const field = current().get(parameter(panel, "field")) || panel.field || DEFAULT_FIELD;
  const exact = current().has(parameter(panel, "exact"));
  const query = { ...scope(panel), exact };
  const controls = h("div.controls", {}, fieldInput(panel, field), fieldLinks(panel, field), exactSwitch(panel, exact));

  let counted;
  try {
    counted = await leadingValues(field, query, rowLimit(panel));
  } catch (error) {
    if (!(error instanceof Failure) || error.status !== 400) {
      throw error;
    }
    // The controls stay, so that another field can be chosen.
    return { body: h("div", {}, controls, empty("This field cannot be shown", messageOf(error))) };
  }
  const { result, values, all } = counted;
  if (values.length === 0) {
    return { body: h("div", {}, controls, noEvents()) };
  }
  const footer = rowsFooter(panel, values.length, all, mostValues(field));
  return {
    body: h("div", {}, controls, valueTable(result, field), footer, h("p.muted", {}, method(result))),
    csv: () => sheet(field, query),
  };
}

/**
 * Each panel has parameters of its own. Those of Explore are the plain ones, which people type.
 * @param {Panel} panel
 * @param {"field" | "exact"} name
 */
function parameter(panel, name) {
  return panel.key === EXPLORE_PANEL ? name : `${name}.${panel.key}`;
}

/** @param {string} field */
function mostValues(field) {
  const depth = field.split("/").length;
  if (depth === 1) {
    return MOST_ROWS;
  }
  return depth === 2 ? MOST_OF_TWO_FIELDS : MOST_OF_THREE_FIELDS;
}

/**
 * @param {string} field
 * @param {Query} query
 * @param {number} wanted
 */
async function leadingValues(field, query, wanted) {
  const limit = Math.min(wanted, mostValues(field));
  const result = await getFacets({ ...query, field, limit, count_rows: true });
  const values = result.facets[field];
  return { result, values, all: result.row_counts?.[field] ?? uncounted(values.length, limit) };
}

/**
 * @param {Panel} panel
 * @param {string} field
 */
function fieldInput(panel, field) {
  const id = parameter(panel, "field");
  const list = `${id}.choices`;
  const input = /** @type {HTMLInputElement} */ (h("input", { id, list, value: field }));
  input.addEventListener("change", () => go({ [id]: input.value.trim() || null }));
  const options = SUGGESTED_FIELDS.map((value) => h("option", { value }));
  return h("label", {}, "Field ", input, h("datalist", { id: list }, options));
}

/**
 * @param {Panel} panel
 * @param {string} chosen
 */
function fieldLinks(panel, chosen) {
  const links = LINKED_FIELDS.map((field) => {
    return link({ [parameter(panel, "field")]: field }, { "aria-current": field === chosen && "true" }, field);
  });
  return h("div.choices", {}, links);
}

/**
 * @param {Panel} panel
 * @param {boolean} exact
 */
function exactSwitch(panel, exact) {
  const id = parameter(panel, "exact");
  const checkbox = h("input", { id, type: "checkbox", checked: exact });
  checkbox.addEventListener("change", () => go({ [id]: exact ? null : 1 }));
  return h("label.switch", {}, checkbox, " Exact");
}

/**
 * @param {FacetValue[]} values
 * @param {FacetValue[]} parents
 * @returns {Line[]}
 */
function linesOf(values, parents = []) {
  return values.flatMap((value) => [{ value, parents }, ...linesOf(value.within ?? [], [...parents, value])]);
}

/**
 * @param {Facets} result
 * @param {string} field of which "a/b" is b within a
 */
function valueTable(result, field) {
  const values = result.facets[field];
  const fields = field.split("/");
  const largest = Math.max(...values.map((value) => value.high));
  const columns = [
    { title: "Value" },
    { title: "Events", numeric: true },
    { title: result.sampled ? "95% interval" : "Share", numeric: true },
  ];
  const rows = linesOf(values).map(({ value, parents }) => {
    const tag = `div.ranked.depth${parents.length}`;
    const fill = bar("fill", 0, value.count / largest);
    const within = parents.map((parent, depth) => ({ field: fields[depth], value: parent }));
    const name = drill(fields[parents.length], value, within);
    if (result.sampled) {
      const whiskers = bar("interval", value.low / largest, value.high / largest);
      const interval = h("span.muted", {}, `${number(value.low)} – ${number(value.high)}`);
      return [h(tag, {}, fill, whiskers, name), `≈ ${number(value.count)}`, interval];
    }
    const share = h("span.muted", {}, percent(value.count / result.total));
    return [h(tag, {}, fill, name), number(value.count), share];
  });
  return table(columns, rows);
}

/**
 * Every value, counted exactly since a sample lacks the rare ones. Each field of a path has a column.
 * @param {string} field
 * @param {Query} query
 * @returns {Promise<Sheet>}
 */
async function sheet(field, query) {
  const { result, values, all } = await leadingValues(field, { ...query, exact: true }, MOST_ROWS);
  const fields = field.split("/");
  const lines = linesOf(values);
  const hasIds = lines.some(({ value }) => value.key !== value.name);
  const rows = lines.map(({ value, parents }) => {
    const path = [...parents, value];
    const names = fields.map((_field, depth) => path[depth]?.name);
    return [...names, ...(hasIds ? [value.key] : []), value.count, perHundred(value.count / result.total)];
  });
  const headings = [...fields, ...(hasIds ? ["Id"] : []), "Events", "Share (%)"];
  return { rows: [headings, ...rows], note: noteOnFile(values.length, all) || noteOnInnerValues(lines, field) };
}

/**
 * @param {Line[]} lines
 * @param {string} field
 */
function noteOnInnerValues(lines, field) {
  const most = mostValues(field);
  const isCut = lines.some(({ value }) => value.within?.length === most);
  return isCut ? `The file has only the first ${most} values within each other.` : "";
}

/** @param {Facets} result */
function method(result) {
  const total = number(result.total);
  if (result.sampled) {
    return `Estimated from ${number(result.sample_size)} of ${total} events; the whiskers are 95% intervals.`;
  }
  return `Counted exactly over ${total} events.`;
}
