// The view lives in the URL, so any of it can be bookmarked or sent on.
import { h } from "./dom.js";

/**
 * @typedef {object} Panel
 * @property {string} kind
 * @property {string} title
 * @property {string} [report]
 * @property {string} [field]
 * @property {string[]} [series]
 * @property {string} [by]
 * @property {string[]} [where]
 * @property {number} [limit]
 * @property {boolean} [wide]
 */

/**
 * What a panel draws. csv is the address of the same as a download.
 * @typedef {{body: Node, csv?: string, note?: string}} Drawing
 */

/** @typedef {Record<string, string | number | boolean | string[] | undefined | null>} Parameters */

export const defaults = { range: "30d" };

export const current = () => new URLSearchParams(location.search);

/**
 * @param {Parameters} changes of which null removes a parameter
 * @param {URLSearchParams} parameters
 */
function changed(changes, parameters) {
  for (const [name, values] of Object.entries(changes)) {
    parameters.delete(name);
    for (const value of [values ?? []].flat()) parameters.append(name, String(value));
  }
  return `?${parameters}`;
}

/** @param {Parameters} changes */
export function go(changes) {
  history.pushState(null, "", changed(changes, current()));
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * A real link to another view, which opens in place unless a modifier key is held.
 * @param {Parameters} changes
 * @param {Record<string, unknown>} attributes
 * @param {...import("./dom.js").Child} children
 */
export function link(changes, attributes, ...children) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes);
  };
  return h("a", { href: changed(changes, current()), onclick, ...attributes }, ...children);
}

/** @returns {{where: string, label: string}[]} */
export function filters() {
  const labels = current().getAll("label");
  return current().getAll("where").map((where, i) => ({ where, label: labels[i] ?? where.slice(where.indexOf("=") + 1) }));
}

/** @param {{where: string, label: string}[]} list */
export const withFilters = (list) => ({ where: list.map((f) => f.where), label: list.map((f) => f.label) });

/**
 * A value that filters everything when it is clicked.
 * @param {string | undefined} field
 * @param {{key: string, name: string}} value
 */
export function drill(field, { key, name }) {
  if (!field) return h("span", {}, name || "(none)");
  const where = `${field}=${key}`;
  const others = filters().filter((f) => (field === "filters" ? f.where !== where : !f.where.startsWith(`${field}=`)));
  return link(withFilters([...others, { where, label: name }]), { title: `Filter everything by ${name}` }, name);
}

export const range = () => (current().has("first") ? "custom" : (current().get("range") ?? defaults.range));

/**
 * The view's dates and filters, as the API takes them.
 * @param {Panel} panel
 * @returns {Parameters}
 */
export function scope(panel) {
  const where = [...current().getAll("where"), ...(panel.where ?? [])];
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (range() !== "custom") return { where, timezone, since: range() === "all" ? null : range() };
  const dayAfter = new Date(Date.parse(current().get("last") ?? "") + 86400e3).toJSON();
  return { where, timezone, since: current().get("first"), until: dayAfter?.slice(0, 10) };
}

/**
 * @param {string} path
 * @param {Parameters} parameters
 */
export const address = (path, parameters = {}) => `v1/${path}${changed(parameters, new URLSearchParams())}`;

/**
 * @param {string} path
 * @param {Parameters} [parameters]
 */
export async function api(path, parameters) {
  const reply = await fetch(address(path, parameters)).catch(() => {
    throw new Error("recs does not answer. Is `recs serve` running?");
  });
  // The session has ended, and the page itself asks for the token.
  if (reply.status === 401) location.reload();
  const body = await reply.json().catch(() => ({}));
  if (!reply.ok) throw new Error(body.detail ?? `The server answered ${reply.status}.`);
  return body;
}
