// A form's field whose value is a product.
import { h } from "./dom.js";
import { Finder } from "./finder.js";
import { productLabel } from "./product.js";

/** @import { Product } from "./api.js" */

export class ProductField {
  #chosen = h("div.chosen");
  #finder;
  #onChange;
  #label;

  /**
   * @param {object} options
   * @param {string} options.id
   * @param {string} options.label
   * @param {Product} [options.value]
   * @param {() => void} options.onChange
   */
  constructor({ id, label, value, onChange }) {
    this.value = value;
    this.#label = label;
    this.#onChange = onChange;
    this.#finder = new Finder({
      id,
      label,
      drawMatch: (product) => [
        h("button", { type: "button", onclick: () => this.#choose(product) }, productLabel(product)),
      ],
    });
    this.element = h("fieldset", {}, h("legend", {}, label), this.#chosen, this.#finder.element);
    this.#draw();
  }

  /** @param {Product | undefined} product */
  #choose(product) {
    this.value = product;
    this.#draw();
    (this.#chosen.querySelector("button") ?? this.#finder).focus();
    this.#onChange();
  }

  #draw() {
    this.#finder.element.hidden = this.value !== undefined;
    this.#chosen.replaceChildren();
    if (this.value) {
      const onclick = () => this.#choose(undefined);
      const change = h("button", { type: "button", onclick, "aria-label": `Change: ${this.#label}` }, "Change");
      this.#chosen.append(productLabel(this.value), change);
    }
  }
}
