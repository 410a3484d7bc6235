// Puts a page on the screen, and keeps the keyboard's focus while its panels are replaced.
import { messageOf } from "./api.js";
import { byId, h } from "./dom.js";
import { download } from "./download.js";
import { Failure } from "./failure.js";
import { keepingFocus } from "./focus.js";
import { drawPanel, isScoped } from "./panels.js";
import { clearFiltersLink, filters, link } from "./view.js";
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
  // The links carry the dates and filters into a new tab, so they change with every view.
  drawNavigation(pages, page);
  if (page !== shownPage) {
    sections.replaceChildren(...page.panels.map(placeholder));
    shownPage = page;
  }
  notify("");
  for (const [i, panel] of page.panels.entries()) {
    loadSection(/** @type {HTMLElement} */ (sections.children[i]), panel, retry);
  }
}

/**
 * @param {Page[]} pages
 * @param {Page} chosen
 */
function drawNavigation(pages, chosen) {
  const links = pages.map((page) => link({ page: page.id }, { "aria-current": page === chosen && "page" }, page.title));
  keepingFocus(navigation, () => navigation.replaceChildren(...links));
}

/** @param {Panel} panel */
function placeholder(panel) {
  return h(panel.wide ? "section.panel.wide" : "section.panel", {}, header(panel), h("div.loading"));
}

/**
 * @param {Panel} panel
 * @param {Drawing["csv"]} [csv]
 */
function header(panel, csv) {
  const element = h("header", {}, h("h2", {}, panel.title));
  if (csv) {
    element.append(...downloadControls(panel.title, csv));
  }
  return element;
}

/**
 * A button, and beside it the place that tells how the download went.
 * @param {string} name
 * @param {NonNullable<Drawing["csv"]>} csv
 */
function downloadControls(name, csv) {
  const outcome = h("span.outcome", { role: "status" });
  let underWay = false;
  async function onclick() {
    if (underWay) {
      return;
    }
    underWay = true;
    outcome.textContent = "Preparing the file…";
    outcome.textContent = await download(name, csv).catch((error) => `The download failed. ${messageOf(error)}`);
    underWay = false;
  }
  return [outcome, h("button.quiet", { type: "button", onclick, "aria-label": `Download ${name} as CSV` }, "CSV")];
}

/**
 * @param {HTMLElement} section
 * @param {Panel} panel
 * @param {() => void} retry
 */
async function loadSection(section, panel, retry) {
  const startedIn = generation;
  section.setAttribute("aria-busy", "true");
  const drawing = await drawPanel(panel).catch((error) => failure(panel, error, retry));
  if (startedIn !== generation) {
    return;
  }
  keepingFocus(section, () => {
    section.replaceChildren(header(panel, drawing.csv), drawing.body);
    letKeyboardScroll(section);
  });
  section.removeAttribute("aria-busy");
  if (drawing.note) {
    notify(drawing.note);
  }
}

/** @param {HTMLElement} section */
function letKeyboardScroll(section) {
  for (const area of section.querySelectorAll(".scroll")) {
    if (area.scrollWidth > area.clientWidth) {
      area.setAttribute("tabindex", "0");
    }
  }
}

/**
 * @param {Panel} panel
 * @param {unknown} error
 * @param {() => void} retry
 * @returns {Drawing}
 */
function failure(panel, error, retry) {
  const { status, detail } = error instanceof Failure ? error : new Failure("");
  const body = h("div.failed", { role: "alert" }, empty("This could not be loaded", messageOf(error)));
  if (status === 400 && isScoped(panel) && filters().length > 0) {
    body.append(clearFiltersLink());
  } else {
    body.append(h("button", { onclick: retry }, "Try again"));
  }
  if (detail) {
    body.append(h("details", {}, h("summary", {}, "Details for whoever runs recs"), detail));
  }
  return { body };
}
