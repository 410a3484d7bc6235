// The pieces that panels are made of.
import { h } from "./dom.js";
import { duration } from "./format.js";

/** @import { Child } from "./dom.js" */

const RECENT_SECONDS = 30 * 86_400;

/**
 * A numeric column is aligned to the right.
 * @typedef {{title: string, numeric?: boolean}} Column
 */

/**
 * @param {Column[]} columns
 * @param {Child[][]} rows
 */
export function table(columns, rows) {
  const headings = columns.map((column) => h(column.numeric ? "th.number" : "th", { scope: "col" }, column.title));
  const head = h("thead", {}, h("tr", {}, headings));
  const body = h("tbody", {}, rows.map((row) => tableRow(columns, row)));
  return h("div.scroll", {}, h("table", {}, head, body));
}

/**
 * A table too wide for a phone, where each row becomes its first cell with the others labelled beneath.
 * @param {Column[]} columns
 * @param {Child[][]} rows
 */
export function stackingTable(columns, rows) {
  return h("div.stacking", {}, table(columns, rows));
}

/**
 * @param {Column[]} columns
 * @param {Child[]} row
 */
function tableRow(columns, row) {
  const cells = row.map((cell, i) => {
    return h(columns[i].numeric ? "td.number" : "td", { "data-label": columns[i].title }, cell);
  });
  return h("tr", {}, cells);
}

/**
 * A bar across a row, from one share of its width to another.
 * @param {"fill" | "interval"} kind
 * @param {number} from
 * @param {number} to
 */
export function bar(kind, from, to) {
  const element = h(`span.${kind}`, { "aria-hidden": "true" });
  element.style.left = `${100 * from}%`;
  element.style.width = `${100 * (to - from)}%`;
  return element;
}

/**
 * Says why there is nothing to show, and what to do about it.
 * @param {string} title
 * @param {...Child} advice
 */
export function empty(title, ...advice) {
  return h("div.empty", {}, h("strong", {}, title), h("span", {}, ...advice));
}

/**
 * A tile with one headline value.
 * @param {string} label
 * @param {Child} value
 * @param {Child} [remark]
 */
export function figure(label, value, remark) {
  return h("div.figure", {}, h("span.label", {}, label), h("strong", {}, value), h("span.remark", {}, remark));
}

/**
 * How long ago a recent time was, and the date of any other.
 * @param {string | undefined} time
 */
export function ago(time) {
  if (!time) {
    return "never";
  }
  const seconds = Math.max((Date.now() - Date.parse(time)) / 1000, 0);
  const date = new Date(time);
  const isRecent = seconds < RECENT_SECONDS;
  const text = isRecent ? `${duration(seconds)} ago` : date.toLocaleDateString(undefined, { dateStyle: "medium" });
  return h("time", { datetime: time, title: date.toLocaleString() }, text);
}
