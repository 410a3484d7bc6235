// A list as it would be under a rule that is not yet saved.
import { messageOf } from "./api.js";
import { getList } from "./lists-api.js";
import { h } from "./dom.js";
import { productLabel } from "./product.js";

/** @import { Anchor, Draft, Entry } from "./lists-api.js" */

/**
 * It never rejects.
 * @param {Draft} draft
 * @param {Anchor} [shown] the list on the page, which is taken if the rule is for it
 */
export async function previewOf(draft, shown) {
  const { anchor, title } = listFor(draft, shown);
  const list = await getList(anchor, draft).catch(messageOf);
  if (typeof list === "string") {
    return h("p.bad", {}, list);
  }
  const before = list.without.map(({ id }) => id);
  const after = list.recommendations.map(({ id }) => id);
  const gone = list.without.filter(({ id }) => !after.includes(id));
  const staysTheSame = gone.length === 0 && after.every((id, place) => id === before[place]);
  const items = list.recommendations.map((entry) => h("li", {}, productLabel(entry), " ", mark(entry, before)));
  return h("div", {}, [
    h("p.muted", { role: "status" }, staysTheSame ? `${title} would not change.` : `${title} would be:`),
    h("ol", {}, items),
    h("ul", {}, gone.map((entry) => h("li", {}, h("span.tag.warn", {}, "Leaves"), " ", productLabel(entry)))),
  ]);
}

/**
 * @param {Draft} draft
 * @param {Anchor} [shown]
 * @returns {{anchor: Anchor, title: string}}
 */
function listFor(draft, shown) {
  if (shown && (!draft.for || shown.product?.includes(draft.for))) {
    return { anchor: shown, title: "This list" };
  }
  if (draft.for) {
    return { anchor: { product: [draft.for] }, title: "That product's list" };
  }
  return { anchor: { list: "best-sellers" }, title: "The list of best sellers" };
}

/**
 * @param {Entry} entry
 * @param {string[]} before
 */
function mark(entry, before) {
  if (entry.source === "pinned") {
    return h("span.tag.strong", {}, "Pinned");
  }
  return !before.includes(entry.id) && h("span.tag.strong", {}, "Joins");
}
