// The panel of rules and their history.
import { getRules, lookUpProducts } from "./lists-api.js";
import { h } from "./dom.js";
import { capitalise, number } from "./format.js";
import { productLabel } from "./product.js";
import { reader } from "./reader.js";
import { addRule, changeButton, hasEnded, removeRule } from "./rule-changes.js";
import { openRuleForm } from "./rule-form.js";
import { current, link } from "./view.js";
import { ago, empty } from "./widgets.js";
import { isMidnight, ownZone } from "./zone.js";

/** @import { Product } from "./api.js" */
/** @import { Rule } from "./lists-api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Drawing } from "./panels.js" */

const EVERY_LIST = "*";
const RECENT_REMOVALS = 10;
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @typedef {(id: string) => Product} Named */

/** @returns {Promise<Drawing>} */
export async function rules() {
  const book = await getRules();
  const removed = current().has("history") ? book.history : book.history.slice(0, RECENT_REMOVALS);
  const named = await lookUpProducts([...book.rules, ...book.from_settings, ...removed].flatMap(productsIn));
  const items = [
    ...book.rules.toReversed().map((rule) => ruleItem(rule, named, stateOf(rule), removeButton(rule))),
    ...book.from_settings.map((rule) => ruleItem(rule, named, h("span.tag", {}, "Set in recs.yaml"), null)),
  ];
  const none = empty("No rules", "A rule pins a product to the top of a list, or keeps it out of one list or of all.");
  const body = h("div", {}, introduction(), items.length > 0 ? h("ul.entries", { id: "rules" }, items) : none);
  if (removed.length > 0) {
    const history = removed.map((rule) => {
      const when = h("span.tag", {}, "Removed ", ago(rule.removed_at));
      return ruleItem(rule, named, when, restoreButton(rule, book.rules));
    });
    body.append(h("h3.history", {}, "History"), h("ul.entries", { id: "history" }, history));
  }
  if (removed.length < book.history.length) {
    const count = h("span", {}, `${removed.length} of ${number(book.history.length)}`);
    body.append(h("p.more", {}, count, link({ history: "all" }, {}, "Show all")));
  }
  return { body };
}

function introduction() {
  if (reader.isViewer) {
    return h("p.muted", {}, "You are signed in as a viewer. Only the admin can change rules.");
  }
  const onclick = () => openRuleForm({ kind: "pin" });
  const add = h("button.primary", { id: "add-rule", type: "button", onclick }, "Add a rule");
  return h("div.controls", {}, add, h("span.muted", {}, "Hiding and blocking beat a pin. Earlier pins stand first."));
}

/** @param {Rule} rule */
function productsIn(rule) {
  return rule.for && rule.for !== EVERY_LIST ? [rule.product, rule.for] : [rule.product];
}

/**
 * @param {Rule} rule
 * @param {Named} named
 * @param {Child} state
 * @param {Child} button
 */
function ruleItem(rule, named, state, button) {
  const [product, listOf] = productsIn(rule).map(named);
  const sentence = h("div", {}, h("b", {}, capitalise(rule.kind)), " ", productLabel(product));
  sentence.append(rule.kind === "pin" ? " in " : " from ");
  if (listOf) {
    const view = { page: "recommendations", product: listOf.id, list: null, customer: null };
    sentence.append("the list of ", link(view, {}, productLabel(listOf)));
  } else {
    sentence.append("every list");
  }
  const remarks = [datesOf(rule), rule.added_at && `Added ${DAY.format(new Date(rule.added_at))}`, rule.note];
  const details = h("div.muted", {}, state, " ", remarks.filter(Boolean).join(" · "));
  return h("li", {}, h("div.about", {}, sentence, details), !reader.isViewer && button && h("div.actions", {}, button));
}

/** @param {Rule} rule */
function stateOf(rule) {
  if (hasEnded(rule)) {
    return h("span.tag", {}, "Ended");
  }
  if (rule.from && Date.parse(rule.from) > Date.now()) {
    return h("span.tag.warn", {}, "Begins later");
  }
  return h("span.tag.strong", {}, "Applies now");
}

/**
 * Whole days are named as the form takes them, by the first and the last.
 * @param {Rule} rule
 */
function datesOf(rule) {
  const parts = [];
  if (rule.from) {
    const from = Date.parse(rule.from);
    parts.push(`from ${(isMidnight(from, ownZone()) ? DAY : TIME).format(from)}`);
  }
  if (rule.until) {
    const until = Date.parse(rule.until);
    parts.push(isMidnight(until, ownZone()) ? `to the end of ${DAY.format(until - 1)}` : `until ${TIME.format(until)}`);
  }
  return capitalise(parts.join(" "));
}

/** @param {Rule} rule */
function removeButton(rule) {
  return changeButton("Remove", () => removeRule(rule), `Remove the rule to ${rule.kind} ${rule.product}`);
}

/**
 * @param {Rule} rule
 * @param {Rule[]} standing
 */
function restoreButton(rule, standing) {
  const terms = /** @type {const} */ (["kind", "product", "for", "from", "until"]);
  const isBack = standing.some((other) => terms.every((term) => other[term] === rule[term]));
  if (isBack || hasEnded(rule)) {
    return null;
  }
  return changeButton("Restore", () => addRule(rule), `Restore the rule to ${rule.kind} ${rule.product}`);
}
