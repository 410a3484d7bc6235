// The panels about recommendations.
import { getProducts, getRecommendations, getStatus, messageOf } from "./api.js";
import { h } from "./dom.js";
import { noLists } from "./empty.js";
import { number, percent } from "./format.js";
import { current, go, link } from "./view.js";
import { empty, figure, table } from "./widgets.js";

/** @import { Product, Recommendation } from "./api.js" */
/** @import { Drawing } from "./panels.js" */

/**
 * Spells a source for people: "bought_together" is "Bought together".
 * @param {string} source
 */
function sourceLabel(source) {
  const words = source.replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

const LIST_COLUMNS = [
  { title: "Recommended" },
  { title: "Orders", numeric: true },
  { title: "Source" },
  { title: "Why" },
];

/** @returns {Promise<Drawing>} */
export async function coverage() {
  const [{ counts }, { total }] = await Promise.all([getStatus(), getProducts()]);
  if (total === 0) {
    return { body: noLists() };
  }
  const pairedShare = Math.min(counts.paired / total, 1);
  const documents = number(counts.product_documents);
  const tiles = [
    figure("Products", number(total), "in the orders or the catalogue"),
    figure("With real pairs", percent(pairedShare), `${number(counts.paired)} lists; the rest are filled`),
    figure("Lists that found a product", number(counts.matched), `of ${documents} product documents`),
    figure("Orders", number(counts.orders), `${number(counts.order_items)} lines`),
  ];
  return { body: h("div.figures", {}, tiles) };
}

/** @returns {Promise<Drawing>} */
export async function recommendations() {
  const text = current().get("find") ?? "";
  const { products } = await getProducts(text);
  const chosen = current().get("product") ?? products.at(0)?.id;
  const caption = h("p.muted", {}, finderCaption(text, products));
  const finder = h("div.finder", {}, searchForm(text), caption, productLinks(products, chosen));

  const detail = h("div");
  if (chosen) {
    const list = await listOf(chosen).catch((error) => empty("No list", messageOf(error)));
    detail.append(list);
  } else if (!text) {
    detail.append(noLists());
  }
  return { body: h("div.split", {}, finder, detail) };
}

/** @param {string} text */
function searchForm(text) {
  const attributes = {
    id: "find",
    type: "search",
    value: text,
    placeholder: "Find a product by name or id",
    "aria-label": "Find a product",
  };
  const input = /** @type {HTMLInputElement} */ (h("input", attributes));
  const form = h("form", { role: "search" }, input);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go({ find: input.value || null, product: null });
  });
  return form;
}

/**
 * @param {string} text
 * @param {Product[]} products
 */
function finderCaption(text, products) {
  if (!text) {
    return "Best sellers";
  }
  return products.length > 0 ? "Matches" : "No product has that name or id.";
}

/**
 * @param {Product[]} products
 * @param {string | undefined} chosen
 */
function productLinks(products, chosen) {
  const items = products.map(({ id, name }) => {
    const anchor = link({ product: id }, { "aria-current": id === chosen && "true" }, name || id);
    return h("li", {}, anchor);
  });
  return h("ul", {}, items);
}

/** @param {string} product */
async function listOf(product) {
  const [list, found] = await Promise.all([getRecommendations(product), getProducts(product)]);
  const name = found.products.find(({ id }) => id === product)?.name;
  const heading = h("h3", {}, name || product);
  if (name) {
    heading.append(h("span.muted", {}, ` ${product}`));
  }
  const element = h("div", {}, heading);
  if (list.why) {
    element.append(h("p.muted", {}, list.why));
  }
  if (list.recommendations.length > 0) {
    element.append(table(LIST_COLUMNS, list.recommendations.map(listRow)));
  }
  return element;
}

/** @param {Recommendation} item */
function listRow(item) {
  const tag = item.source === "bought_together" ? "span.tag.strong" : "span.tag";
  return [
    link({ product: item.id }, {}, item.name || item.id),
    item.count > 0 ? number(item.count) : "",
    h(tag, {}, sourceLabel(item.source)),
    h("span.muted", {}, item.why),
  ];
}
