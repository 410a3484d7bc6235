// Finding and making elements.

/**
 * What an element may hold. null, undefined and false are left out.
 * @typedef {Node | string | null | undefined | false} Child
 */

/**
 * Finds an element that the page's HTML declares.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) {
    throw new Error(`The page has no ${type.name} with the id ${id}.`);
  }
  return element;
}

/**
 * Makes an element. Text only ever becomes text nodes, so no query or name can be markup.
 * @param {string} tag with classes, as in "td.number"
 * @param {Record<string, unknown>} attributes of which those named on… are listeners
 * @param {...(Child | Child[])} children
 * @returns {HTMLElement}
 */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) {
      element.addEventListener(key.slice("on".length), /** @type {EventListener} */ (value));
    } else if (value === true) {
      element.setAttribute(key, "");
    } else if (value !== false && value != null) {
      element.setAttribute(key, String(value));
    }
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}
