// The panel that tells how many products have lists.
import { getStatus } from "./api.js";
import { h } from "./dom.js";
import { noLists } from "./empty.js";
import { number, percent } from "./format.js";
import { findProducts } from "./lists-api.js";
import { figure } from "./widgets.js";

/** @import { Drawing } from "./panels.js" */

/** @returns {Promise<Drawing>} */
export async function coverage() {
  const [{ counts }, { total }] = await Promise.all([getStatus(), findProducts("", 1)]);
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
