// The routes of products, lists and rules.
import { get, request } from "./api.js";

/** @import { Product } from "./api.js" */

/** The longest text that the finder's route takes. */
export const MAX_FIND_LENGTH = 200;
// Keeps an address within what proxies allow.
const IDS_AT_ONCE = 50;

/**
 * @param {string} text parts of a name or an id, or empty for the best sellers
 * @param {number} limit
 * @returns {Promise<{products: Product[], matches: number, total: number}>}
 */
export function findProducts(text, limit) {
  return get("products", { q: [...text].slice(0, MAX_FIND_LENGTH).join(""), limit });
}

/**
 * @param {string[]} ids
 * @returns {Promise<(id: string) => Product>} names any of them
 */
export async function lookUpProducts(ids) {
  const distinct = [...new Set(ids)];
  /** @type {Promise<{products: Product[]}>[]} */
  const requests = [];
  for (let start = 0; start < distinct.length; start += IDS_AT_ONCE) {
    requests.push(get("products", { id: distinct.slice(start, start + IDS_AT_ONCE) }));
  }
  const products = (await Promise.all(requests)).flatMap((reply) => reply.products);
  const names = new Map(products.map(({ id, name }) => [id, name]));
  return (id) => ({ id, name: names.get(id) ?? "" });
}

/**
 * Says which list is meant.
 * @typedef {{product?: string[], list?: string, customer?: string, query?: string}} Anchor
 */

/** @typedef {Product & {count: number, source: string, why?: string, fields?: {image?: unknown}}} Entry */

/**
 * @typedef {object} Draft
 * @property {string} kind
 * @property {string} product
 * @property {string} [for] is "*" in a pin for every list
 * @property {string} [from]
 * @property {string} [until]
 * @property {string} [note]
 */

/** @typedef {Draft & {id: string, added_at?: string, removed_at?: string}} Rule */

/**
 * A list under the stored rules, and a draft if one is given. Unlike the storefront's, it shows a new rule at once.
 * @param {Anchor} anchor
 * @param {Draft} [draft]
 * @returns {Promise<{recommendations: Entry[], without: Entry[], why?: string}>}
 */
export function getList(anchor, draft) {
  return get("rules/preview", {
    ...anchor,
    fields: "image",
    rule_kind: draft?.kind,
    rule_product: draft?.product,
    rule_for: draft?.for,
    rule_from: draft?.from,
    rule_until: draft?.until,
  });
}

/** @returns {Promise<{rules: Rule[], from_settings: Rule[], history: Rule[]}>} */
export function getRules() {
  return get("rules");
}

/**
 * @param {Draft} draft which may be a rule that was removed
 * @returns {Promise<Rule>}
 */
export async function postRule({ kind, product, for: list, from, until, note }) {
  const body = JSON.stringify({ kind, product, for: list, from, until, note });
  const headers = { "Content-Type": "application/json" };
  return JSON.parse(await request("v1/rules", { method: "POST", headers, body }));
}

/** @param {Rule} rule */
export async function deleteRule(rule) {
  await request(`v1/rules/${encodeURIComponent(rule.id)}`, { method: "DELETE" });
}
