// A field that finds products while their name or id is typed.
import { messageOf } from "./api.js";
import { MAX_FIND_LENGTH, findProducts } from "./lists-api.js";
import { h } from "./dom.js";
import { number } from "./format.js";

/** @import { Product } from "./api.js" */
/** @import { Child } from "./dom.js" */

const FIRST_MATCHES = 12;
const MORE_MATCHES = 50;
const MOST_MATCHES = 1000;
const TYPING_PAUSE_MS = 150;

export class Finder {
  #input;
  #caption = h("p.muted", { role: "status" });
  #list = h("ul");
  #more = h("button.quiet", { type: "button", hidden: true, onclick: () => this.#showMore() }, "Show more");
  #drawMatch;
  #limit = FIRST_MATCHES;
  #timer = 0;
  // Counts the searches, because a slow answer must not replace a later one's.
  #searches = 0;

  /**
   * @param {object} options
   * @param {string} options.id of the field
   * @param {string} options.label
   * @param {string} [options.text]
   * @param {(product: Product, text: string) => Child[]} options.drawMatch
   */
  constructor({ id, label, text = "", drawMatch }) {
    this.#drawMatch = drawMatch;
    this.#input = /** @type {HTMLInputElement} */ (h("input", {
      id,
      type: "search",
      value: text,
      maxlength: MAX_FIND_LENGTH,
      autocomplete: "off",
      placeholder: "Find by name or id",
      "aria-label": label,
    }));
    this.#input.addEventListener("input", () => this.#searchSoon());
    this.#input.addEventListener("keydown", (event) => {
      // Enter must not send a form around the finder.
      if (event.key === "Enter") {
        event.preventDefault();
      }
    });
    this.element = h("div.finder", {}, this.#input, this.#caption, this.#list, this.#more);
  }

  /**
   * Shows the matches, or why there are none. It never rejects, so the field always stays.
   * @returns {Promise<Product[]>}
   */
  async search() {
    const text = this.#input.value.trim();
    const search = ++this.#searches;
    const found = await findProducts(text, this.#limit).catch(messageOf);
    if (search !== this.#searches) {
      return [];
    }
    if (typeof found === "string") {
      this.#show([], found, false);
      return [];
    }
    const shown = found.products.length;
    const hasMore = shown < Math.min(found.matches, MOST_MATCHES);
    this.#show(found.products, text ? countInWords(shown, found.matches) : "Best sellers", hasMore);
    return found.products;
  }

  focus() {
    this.#input.focus();
  }

  /**
   * @param {Product[]} products
   * @param {string} caption
   * @param {boolean} hasMore
   */
  #show(products, caption, hasMore) {
    const text = this.#input.value.trim();
    this.#list.replaceChildren(...products.map((product) => h("li", {}, this.#drawMatch(product, text))));
    this.#caption.textContent = caption;
    this.#more.hidden = !hasMore;
  }

  #searchSoon() {
    this.#limit = FIRST_MATCHES;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.search(), TYPING_PAUSE_MS);
  }

  async #showMore() {
    const firstAdded = this.#limit;
    this.#limit = Math.min(this.#limit + MORE_MATCHES, MOST_MATCHES);
    await this.search();
    const control = this.#list.children[firstAdded]?.querySelector("a, button");
    if (control instanceof HTMLElement) {
      control.focus();
    }
  }
}

/**
 * @param {number} shown
 * @param {number} matches
 */
function countInWords(shown, matches) {
  if (matches === 0) {
    return "No product has that name or id.";
  }
  if (shown < matches) {
    return `${number(shown)} of ${number(matches)} matches`;
  }
  return matches === 1 ? "1 match" : `${number(matches)} matches`;
}
