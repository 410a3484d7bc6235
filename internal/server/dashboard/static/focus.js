// Keeps the keyboard's place while parts of the page are drawn anew.

const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";

/**
 * Runs a change to a container. If that removes the focused element, the focus goes to its
 * twin, or else to what now stands in its place, or else to the container.
 * @param {HTMLElement} container
 * @param {() => void} change
 */
export function keepingFocus(container, change) {
  const before = focusablesIn(container);
  const focused = before.find((element) => element === document.activeElement);
  change();
  if (!focused || focused === document.activeElement) {
    return;
  }
  const after = focusablesIn(container);
  const placeAmongTwins = twinsOf(focused, before).indexOf(focused);
  const place = Math.min(before.indexOf(focused), after.length - 1);
  const target = twinsOf(focused, after)[placeAmongTwins] ?? after[place] ?? container;
  if (target === container) {
    container.tabIndex = -1;
  }
  target.focus({ preventScroll: true });
}

/** @param {HTMLElement} container */
function focusablesIn(container) {
  return /** @type {HTMLElement[]} */ ([...container.querySelectorAll(FOCUSABLE)]);
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement[]} candidates
 */
function twinsOf(element, candidates) {
  return candidates.filter((other) => other.tagName === element.tagName && nameOf(other) === nameOf(element));
}

/** @param {HTMLElement} element */
function nameOf(element) {
  return element.id || element.getAttribute("aria-label") || element.textContent;
}
