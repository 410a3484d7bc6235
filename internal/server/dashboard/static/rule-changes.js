// Adds and removes rules, and offers to undo the last change.
import { messageOf } from "./api.js";
import { deleteRule, postRule } from "./lists-api.js";
import { h } from "./dom.js";
import { go } from "./view.js";

/** @import { Draft, Rule } from "./lists-api.js" */

// It is in the page from the start, since a screen reader announces only changes to a status.
const toast = h("div", { id: "change", role: "status" });
document.body.append(toast);

/**
 * Rejects if the rule is refused.
 * @param {Draft} draft
 */
export async function addRule(draft) {
  const rule = await postRule(draft);
  announce("The rule is saved.", () => deleteRule(rule));
}

/** @param {Rule} rule */
export async function removeRule(rule) {
  await deleteRule(rule);
  announce("The rule is removed.", hasEnded(rule) ? undefined : () => postRule(rule));
}

/**
 * A rule that has ended cannot be added again.
 * @param {Rule} rule
 */
export function hasEnded(rule) {
  return rule.until !== undefined && Date.parse(rule.until) <= Date.now();
}

/**
 * A button that makes a change once however often it is clicked, and tells of a failure.
 * @param {string} text
 * @param {() => Promise<unknown>} change
 * @param {string} [label]
 */
export function changeButton(text, change, label) {
  let clicked = false;
  /** @param {MouseEvent} event */
  async function onclick(event) {
    // The second click of a double click may fall on the next row's button.
    if (clicked || event.detail > 1) {
      return;
    }
    clicked = true;
    await change().catch((error) => announce(`That failed. ${messageOf(error)}`));
  }
  return h("button", { type: "button", onclick, "aria-label": label }, text);
}

/**
 * Also draws the page again.
 * @param {string} text
 * @param {() => Promise<unknown>} [undo]
 */
function announce(text, undo) {
  toast.replaceChildren(h("span", {}, text));
  if (undo) {
    toast.append(changeButton("Undo", () => undo().then(() => announce("The change is undone."))));
  }
  toast.append(h("button.quiet", { type: "button", onclick: () => toast.replaceChildren() }, "Close"));
  go({});
}
