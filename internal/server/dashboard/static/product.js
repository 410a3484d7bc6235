// How a product and a list's entry are shown.
import { h } from "./dom.js";

/** @import { Product } from "./api.js" */
/** @import { Entry } from "./lists-api.js" */

/**
 * The name with the id, since several products may have one name.
 * @param {Product} product
 */
export function productLabel({ id, name }) {
  if (!name || name === id) {
    return h("span.product", {}, h("bdi", {}, id));
  }
  return h("span.product", {}, h("bdi", {}, name), " ", h("bdi.id", {}, id));
}

/**
 * The catalogue's first picture. A relative address is the shop's, and would mean nothing here.
 * @param {Entry} entry
 */
export function pictureAddress(entry) {
  const [first] = [entry.fields?.image].flat();
  return typeof first === "string" && /^(https?:)?\/\//i.test(first) ? first : null;
}

/**
 * Keeps its place where there is no picture, or where that does not load.
 * @param {Entry} entry
 */
export function picture(entry) {
  const frame = h("span.picture");
  const src = pictureAddress(entry);
  if (src) {
    const onerror = () => frame.replaceChildren();
    frame.append(h("img", { referrerpolicy: "no-referrer", loading: "lazy", alt: "", onerror, src }));
  }
  return frame;
}
