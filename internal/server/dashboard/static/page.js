// Puts a page on the screen, and keeps the keyboard's focus while its panels are replaced.
import { messageOf } from "./api.js";
import { byId, h } from "./dom.js";
import { drawPanel } from "./panels.js";
import { link } from "./view.js";
import { empty } from "./widgets.js";

/** @import { Page, Panel } from "./api.js" */
/** @import { Drawing } from "./panels.js" */

const navigation = byId("pages", HTMLElement);
const title = byId("title", HTMLElement);
const notice = byId("notice", HTMLElement);
const sections = byId("panels", HTMLElement);

/** @type {Page | null} */
let shownPage = null;
// Counts the drawings, because a slow answer for an earlier view must not replace a later one's.
let generation = 0;

/** @param {string} text of which an empty one hides the notice */
export function notify(text) {
  notice.textContent = text;
  notice.hidden = text === "";
}

/**
 * Returns at once. Each panel appears when its own answer comes.
 * @param {Page[]} pages
 * @param {Page} page
 * @param {() => void} retry is offered by a panel that fails
 */
export function drawPage(pages, page, retry) {
  generation++;
  document.title = `${page.title} · recs`;
  title.textContent = page.title;
  if (page !== shownPage) {
    drawNavigation(pages, page);
    sections.replaceChildren(...page.panels.map(placeholder));
    shownPage = page;
  }
  notify("");
  for (const [i, panel] of page.panels.entries()) {
    loadSection(sections.children[i], panel, retry);
  }
}

/**
 * @param {Page[]} pages
 * @param {Page} chosen
 */
function drawNavigation(pages, chosen) {
  const hadFocus = navigation.contains(document.activeElement);
  const links = pages.map((page) => link({ page: page.id }, { "aria-current": page === chosen && "page" }, page.title));
  navigation.replaceChildren(...links);
  if (hadFocus) {
    links[pages.indexOf(chosen)].focus();
  }
}

/** @param {Panel} panel */
function placeholder(panel) {
  return h(panel.wide ? "section.panel.wide" : "section.panel", {}, header(panel), h("div.loading"));
}

/**
 * @param {Panel} panel
 * @param {string} [csv] the address of its download
 */
function header(panel, csv) {
  const element = h("header", {}, h("h2", {}, panel.title));
  if (csv) {
    element.append(h("a.quiet", { href: csv, download: true, "aria-label": `Download ${panel.title} as CSV` }, "CSV"));
  }
  return element;
}

/**
 * @param {Element} section
 * @param {Panel} panel
 * @param {() => void} retry
 */
async function loadSection(section, panel, retry) {
  const startedIn = generation;
  section.setAttribute("aria-busy", "true");
  const drawing = await drawPanel(panel).catch((error) => failure(error, retry));
  if (startedIn !== generation) {
    return;
  }
  const focused = section.contains(document.activeElement) ? document.activeElement : null;
  section.replaceChildren(header(panel, drawing.csv), drawing.body);
  if (focused) {
    restoreFocus(section, focused.id);
  }
  section.removeAttribute("aria-busy");
  if (drawing.note) {
    notify(drawing.note);
  }
}

/**
 * @param {unknown} error
 * @param {() => void} retry
 * @returns {Drawing}
 */
function failure(error, retry) {
  const reason = empty("This could not be loaded", messageOf(error));
  const button = h("button", { onclick: retry }, "Try again");
  return { body: h("div.failed", { role: "alert" }, reason, button) };
}

/**
 * @param {Element} section
 * @param {string} id of the element that had the focus, or empty
 */
function restoreFocus(section, id) {
  /** @type {HTMLElement | null} */
  const firstLink = section.querySelector("[aria-current], td a");
  const target = document.getElementById(id) ?? firstLink ?? sections;
  target.focus({ preventScroll: true });
}
