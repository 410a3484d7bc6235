// The panel that shows any list, and from which rules are made.
import { messageOf } from "./api.js";
import { findProducts, getList, lookUpProducts } from "./lists-api.js";
import { h } from "./dom.js";
import { noLists } from "./empty.js";
import { Finder } from "./finder.js";
import { picture, pictureAddress, productLabel } from "./product.js";
import { reader } from "./reader.js";
import { openRuleForm } from "./rule-form.js";
import { current, go, link } from "./view.js";
import { empty } from "./widgets.js";

/** @import { Product } from "./api.js" */
/** @import { Anchor, Entry } from "./lists-api.js" */
/** @import { Drawing } from "./panels.js" */

/**
 * @typedef {object} ListKind
 * @property {string} id is the view's parameter "list"
 * @property {string} title
 * @property {boolean} [named] says that the API knows the list by that id
 * @property {"one" | "cart"} [products] that it takes
 * @property {{parameter: "customer" | "query", inView: string, label: string}} [text] that it needs
 */

/** @type {ListKind[]} */
const LIST_KINDS = [
  { id: "together", title: "Product or cart", products: "cart" },
  { id: "similar", title: "Similar", named: true, products: "one" },
  {
    id: "customer",
    title: "Customer",
    products: "cart",
    text: { parameter: "customer", inView: "customer", label: "Customer's id" },
  },
  { id: "search", title: "After a search", text: { parameter: "query", inView: "searched", label: "Search" } },
  { id: "best-sellers", title: "Best sellers", named: true },
  { id: "trending", title: "Trending", named: true },
  { id: "new", title: "New", named: true },
];

/** @returns {Promise<Drawing>} */
export async function recommendations() {
  const { products: bestSellers, total } = await findProducts("", 1);
  if (total === 0) {
    return { body: noLists() };
  }
  const kinds = LIST_KINDS.filter(({ id }) => id !== "customer" || !reader.isViewer);
  const kind = kinds.find(({ id }) => id === current().get("list")) ?? kinds[0];
  const cart = cartOf(kind, bestSellers);
  const choices = h("div.controls", {}, h("div.choices", {}, kinds.map((other) => kindLink(other, kind))));
  if (!kind.products) {
    return { body: h("div", {}, choices, await detail(kind, cart)) };
  }
  const finder = new Finder({
    id: "find",
    label: "Find a product",
    text: current().get("find") ?? "",
    drawMatch: (product, text) => matchLinks(product, { kind, cart, find: text || null }),
  });
  const [list] = await Promise.all([detail(kind, cart), finder.search()]);
  return { body: h("div", {}, choices, h("div.split", {}, finder.element, list)) };
}

/**
 * @param {ListKind} kind
 * @param {Product[]} bestSellers stand in where the list needs a product and none is chosen
 */
function cartOf(kind, bestSellers) {
  if (!kind.products) {
    return [];
  }
  const chosen = [...new Set(current().getAll("product"))].filter((id) => id !== "");
  if (chosen.length === 0 && !kind.text) {
    return bestSellers.map(({ id }) => id);
  }
  return kind.products === "one" ? chosen.slice(0, 1) : chosen;
}

/**
 * @param {ListKind} kind
 * @param {ListKind} chosen
 */
function kindLink(kind, chosen) {
  // A customer's list begins without a cart, and their id stays in no other list's address.
  const changes = kind.id === "customer" ? { product: null } : { customer: null };
  return link({ list: kind.id, ...changes }, { "aria-current": kind === chosen && "true" }, kind.title);
}

/**
 * @param {Product} product
 * @param {{kind: ListKind, cart: string[], find: string | null}} view
 */
function matchLinks(product, { kind, cart, find }) {
  const inCart = cart.includes(product.id);
  const choose = link({ product: product.id, find }, { "aria-current": inCart && "true" }, productLabel(product));
  if (inCart || kind.products !== "cart") {
    return [choose];
  }
  const attributes = { class: "add", "aria-label": `Add ${product.name} ${product.id} to the cart` };
  return [choose, link({ product: [...cart, product.id], find }, attributes, "+ Cart")];
}

/**
 * @param {ListKind} kind
 * @param {string[]} cart
 */
async function detail(kind, cart) {
  /** @type {Anchor} */
  const anchor = { product: cart, list: kind.named ? kind.id : undefined };
  const element = h("div.list");
  if (kind.text) {
    const text = current().get(kind.text.inView) ?? "";
    element.append(textForm(kind.text, text));
    if (!text) {
      return element;
    }
    anchor[kind.text.parameter] = text;
  }
  if (kind.products && !kind.text && cart.length === 0) {
    return empty("Choose a product", "Find one by its name or id.");
  }
  const [named, list] = await Promise.all([lookUpProducts(cart), getList(anchor).catch(messageOf)]);
  element.append(cartHeading(kind, cart.map(named)));
  if (typeof list === "string") {
    element.append(empty("No list", list));
  } else if (list.recommendations.length === 0) {
    element.append(empty("This list is empty", list.why));
  } else {
    element.append(h("p.muted", { hidden: !list.why }, list.why), entries(list.recommendations, anchor, named));
  }
  return element;
}

/**
 * @param {NonNullable<ListKind["text"]>} field
 * @param {string} value
 */
function textForm({ inView, label }, value) {
  const input = /** @type {HTMLInputElement} */ (h("input", { id: `list-${inView}`, value, autocomplete: "off" }));
  const form = h("form.controls", {}, h("label", {}, `${label} `, input), h("button", {}, "Show the list"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go({ [inView]: input.value.trim() || null });
  });
  return form;
}

/**
 * @param {ListKind} kind
 * @param {Product[]} cart
 */
function cartHeading(kind, cart) {
  if (cart.length === 0) {
    return "";
  }
  if (cart.length === 1 && !kind.text) {
    return h("h3", {}, productLabel(cart[0]));
  }
  const items = cart.map((product) => {
    const others = cart.filter((other) => other !== product).map(({ id }) => id);
    const label = `Take ${product.name} ${product.id} out of the cart`;
    return h("li", {}, productLabel(product), link({ product: others }, { "aria-label": label }, "×"));
  });
  return h("div", {}, h("h3", {}, "Cart"), h("ul.cart", {}, items));
}

/**
 * @param {Entry[]} list
 * @param {Anchor} anchor
 * @param {(id: string) => Product} named
 */
function entries(list, anchor, named) {
  const hasPictures = list.some(pictureAddress);
  const [listOf] = (anchor.product ?? []).map(named);
  const items = list.map((entry) => {
    const name = link({ product: entry.id, list: null, customer: null }, {}, productLabel(entry));
    const reason = entry.source === "pinned" ? h("span.tag.strong", {}, "Pinned") : entry.why;
    const about = h("div.about", {}, name, h("div.muted", {}, reason));
    return h("li", {}, hasPictures && picture(entry), about, !reader.isViewer && ruleButtons(entry, anchor, listOf));
  });
  return h("ol.entries", {}, items);
}

/**
 * @param {Entry} product
 * @param {Anchor} anchor
 * @param {Product | undefined} listOf
 */
function ruleButtons(product, anchor, listOf) {
  const buttons = ["Pin", "Block", "Hide"].map((action) => {
    const onclick = () => openRuleForm({ kind: action.toLowerCase(), product, listOf, anchor });
    return h("button", { type: "button", onclick, "aria-label": `${action} ${product.name} ${product.id}` }, action);
  });
  return h("div.actions", {}, buttons);
}
