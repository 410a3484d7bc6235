/** @typedef {Node | string | number | null | undefined | false} Child */

/**
 * Makes an element. Text only ever becomes text nodes, so no query or name can be markup.
 * @param {string} tag with classes, as in "td.number"
 * @param {Record<string, unknown>} attributes of which those named on… are listeners
 * @param {...(Child | Child[])} children
 * @returns {HTMLElement}
 */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), /** @type {EventListener} */ (value));
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : String(value));
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

/**
 * A table. A heading that begins with ">" is that of a column of numbers.
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const align = (/** @type {number} */ column) => (headings[column].startsWith(">") ? ".number" : "");
  return h("div.scroll", {}, h("table", {},
    h("thead", {}, h("tr", {}, headings.map((heading, column) => h(`th${align(column)}`, { scope: "col" }, heading.replace(/^>/, ""))))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell, column) => h(`td${align(column)}`, {}, cell)))))));
}

/**
 * A stretch of a row's width, from one share of it to another.
 * @param {string} kind
 * @param {number} from
 * @param {number} to
 */
export function stretch(kind, from, to) {
  const element = h(`span.${kind}`, { "aria-hidden": "true" });
  Object.assign(element.style, { left: `${100 * from}%`, width: `${100 * (to - from)}%` });
  return element;
}

/**
 * @param {string} title
 * @param {...Child} advice
 */
export const empty = (title, ...advice) => h("div.empty", {}, h("strong", {}, title), h("span", {}, ...advice));

/**
 * @param {string} label
 * @param {string} value
 * @param {Child} [remark]
 */
export const figure = (label, value, remark) => h("div.figure", {}, h("span.label", {}, label), h("strong", {}, value), h("span.remark", {}, remark));

/** @param {number | null | undefined} value */
export const number = (value) => (value == null ? "–" : value.toLocaleString());

/** @param {number | null | undefined} share */
export const percent = (share) => (share == null ? "–" : share.toLocaleString(undefined, { style: "percent", minimumFractionDigits: 1 }));

/** @param {number} seconds */
export function length(seconds) {
  const [size, unit] = [[86400, "days"], [3600, "h"], [60, "min"]].find(([size]) => seconds >= 2 * size) ?? [1, "s"];
  return `${Math.round(seconds / size)} ${unit}`;
}

/** @param {string | undefined} time */
export function ago(time) {
  if (!time) return "never";
  return h("time", { datetime: time, title: new Date(time).toLocaleString() }, `${length(Math.max((Date.now() - Date.parse(time)) / 1000, 0))} ago`);
}
