// The dialog in which a rule is drafted, previewed and saved.
import { messageOf } from "./api.js";
import { h } from "./dom.js";
import { ProductField } from "./product-field.js";
import { addRule } from "./rule-changes.js";
import { previewOf } from "./rule-preview.js";
import { ownZone } from "./zone.js";

/** @import { Product } from "./api.js" */
/** @import { Anchor, Draft } from "./lists-api.js" */

const KINDS = {
  pin: "Pin: put it first",
  block: "Block: keep it out of one product's list",
  hide: "Hide: keep it out of every list",
};

/**
 * What the form begins with. anchor is the list from which it is opened, and listOf that list's product.
 * @typedef {{kind: string, product?: Product, listOf?: Product, anchor?: Anchor}} Start
 */

/** @param {Start} start */
export function openRuleForm(start) {
  new RuleForm(start).open();
}

class RuleForm {
  #kind;
  #product;
  #listOf;
  #anchor;
  #everyList = input({ id: "rule-everywhere", type: "checkbox" });
  #everyListLabel = h("label.switch", {}, this.#everyList, " In every list");
  #firstDay = input({ id: "rule-first", type: "date", min: "1970-01-01", max: "2999-12-31" });
  #lastDay = input({ id: "rule-last", type: "date", min: "1970-01-01", max: "2999-12-31" });
  #note = input({ id: "rule-note", maxlength: 200, autocomplete: "off" });
  #preview = h("div.preview");
  #refusal = h("p.bad", { role: "alert" });
  #dialog = /** @type {HTMLDialogElement} */ (h("dialog.rule", { "aria-labelledby": "rule-title" }));
  #saving = false;
  // Counts the previews, because a slow answer must not replace a later one's.
  #previews = 0;

  /** @param {Start} start */
  constructor({ kind, product, listOf, anchor }) {
    const onChange = () => this.#update();
    const options = Object.entries(KINDS).map(([value, text]) => h("option", { value }, text));
    this.#kind = /** @type {HTMLSelectElement} */ (h("select", { id: "rule-kind" }, options));
    this.#kind.value = kind;
    this.#product = new ProductField({ id: "rule-product", label: "Product", value: product, onChange });
    this.#listOf = new ProductField({ id: "rule-for", label: "In the list of", value: listOf, onChange });
    this.#everyList.checked = listOf === undefined;
    this.#anchor = anchor;
    for (const field of [this.#kind, this.#everyList, this.#firstDay, this.#lastDay]) {
      field.addEventListener("change", onChange);
    }
  }

  open() {
    const fields = h("div.fields", {}, [
      h("label", {}, "Rule", this.#kind),
      this.#product.element,
      this.#everyListLabel,
      this.#listOf.element,
      h("div.days", {}, h("label", {}, "First day", this.#firstDay), h("label", {}, "Last day", this.#lastDay)),
      h("p.muted", {}, `Days are in ${ownZone()}. With none, it applies from now until it is removed.`),
      h("label", {}, "Note", this.#note),
    ]);
    const cancel = h("button", { type: "button", onclick: () => this.#dialog.close() }, "Cancel");
    const footer = h("footer", {}, this.#refusal, cancel, h("button.primary", { id: "rule-save" }, "Save the rule"));
    const form = h("form", {}, h("h2", { id: "rule-title" }, "New rule"), fields, this.#preview, footer);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#save();
    });
    this.#dialog.append(form);
    this.#dialog.addEventListener("close", () => this.#dialog.remove());
    document.body.append(this.#dialog);
    this.#update();
    this.#dialog.showModal();
  }

  #isForOneList() {
    return this.#kind.value === "block" || (this.#kind.value === "pin" && !this.#everyList.checked);
  }

  /** @returns {Draft | string} or what is still to be done */
  #draft() {
    if (!this.#product.value) {
      return "Choose a product.";
    }
    if (this.#isForOneList() && !this.#listOf.value) {
      return "Choose the product whose list is meant.";
    }
    if (!this.#firstDay.validity.valid || !this.#lastDay.validity.valid) {
      return "Complete the dates.";
    }
    const from = midnight(this.#firstDay.value, 0);
    const until = midnight(this.#lastDay.value, 1);
    if (until && until <= new Date().toISOString()) {
      return "The last day is over.";
    }
    if (from && until && until <= from) {
      return "The last day is before the first.";
    }
    return {
      kind: this.#kind.value,
      product: this.#product.value.id,
      for: this.#isForOneList() ? this.#listOf.value?.id : undefined,
      from,
      until,
      note: this.#note.value.trim(),
    };
  }

  async #update() {
    this.#everyListLabel.hidden = this.#kind.value !== "pin";
    this.#listOf.element.hidden = !this.#isForOneList();
    this.#refusal.textContent = "";
    const preview = ++this.#previews;
    const draft = this.#draft();
    const content = typeof draft === "string" ? h("p.muted", {}, draft) : await previewOf(draft, this.#anchor);
    if (preview === this.#previews) {
      this.#preview.replaceChildren(h("h3", {}, "Preview"), content);
    }
  }

  async #save() {
    const draft = this.#draft();
    if (typeof draft === "string") {
      this.#refusal.textContent = draft;
      return;
    }
    if (this.#saving) {
      return;
    }
    this.#saving = true;
    try {
      await addRule(draft);
      this.#dialog.close();
    } catch (error) {
      this.#refusal.textContent = messageOf(error);
      this.#saving = false;
    }
  }
}

/** @param {Record<string, unknown>} attributes */
function input(attributes) {
  return /** @type {HTMLInputElement} */ (h("input", attributes));
}

/**
 * The instant at which a day begins for the reader, or undefined for no day.
 * @param {string} day
 * @param {number} daysLater
 */
function midnight(day, daysLater) {
  if (!day) {
    return undefined;
  }
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return time.toISOString();
}
