// The frame: pages, dates, filters, and drawing each panel.
import { empty, h } from "./dom.js";
import * as lists from "./lists.js";
import * as reports from "./reports.js";
import { api, current, defaults, filters, go, link, range, withFilters } from "./view.js";

const REFRESH_MS = 20_000;
const MONTH_MS = 30 * 86400e3;
const painters = { ...reports, ...lists };
const element = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {{id: string, title: string, panels: import("./view.js").Panel[]}[]} */
let pages = [];
let shownPage = null;
// A slow answer for an earlier view must not replace a later one's.
let drawing = 0;

/** @param {string | undefined} text */
function notify(text) {
  element("notice").textContent = text ?? "";
  element("notice").hidden = !text;
}

/** @param {typeof pages[number]} page */
function drawFrame(page) {
  document.title = `${page.title} · recs`;
  element("title").textContent = page.title;
  if (page !== shownPage) {
    const focused = element("pages").contains(document.activeElement);
    element("pages").replaceChildren(...pages.map((one) => link({ page: one.id }, { "aria-current": one === page && "page" }, one.title)));
    if (focused) element("pages").querySelector("[aria-current]").focus();
    element("panels").replaceChildren(...page.panels.map((panel) => h(`section.panel.${panel.wide ? "wide" : ""}`, {}, h("header", {}, h("h2", {}, panel.title)), h("div.loading"))));
    shownPage = page;
  }
  const scoped = page.panels.some((panel) => panel.kind in reports);
  element("range").hidden = element("filters").hidden = !scoped;
  element("preset").value = range();
  element("dates").hidden = range() !== "custom";
  for (const end of ["first", "last"]) element(end).value = current().get(end) ?? "";
  element("live").checked = current().has("live");
  element("filters").replaceChildren(...filters().map(({ where, label }) => {
    const field = where.split("=")[0].replace("_id", "");
    const without = withFilters(filters().filter((other) => other.where !== where));
    return h("li", {}, h("span.muted", {}, field), h("b", {}, label), link(without, { "aria-label": `Remove the filter ${field} ${label}` }, "×"));
  }));
}

/**
 * @param {HTMLElement} section
 * @param {import("./view.js").Panel} panel
 * @param {number} turn
 */
async function drawPanel(section, panel, turn) {
  section.setAttribute("aria-busy", "true");
  const { body, csv, note } = await painters[panel.kind](panel).catch((error) => ({
    body: h("div.failed", { role: "alert" }, empty("This could not be loaded", error.message), h("button", { onclick: draw }, "Try again")),
  }));
  if (turn !== drawing) return;
  const focused = section.contains(document.activeElement) && document.activeElement;
  section.replaceChildren(h("header", {}, h("h2", {}, panel.title), csv && h("a.quiet", { href: csv, download: true, "aria-label": `Download ${panel.title} as CSV` }, "CSV")), body);
  if (focused) (document.getElementById(focused.id) ?? section.querySelector("[aria-current], td a") ?? element("panels")).focus({ preventScroll: true });
  section.removeAttribute("aria-busy");
  if (note) notify(note);
}

function draw() {
  const page = pages.find(({ id }) => id === current().get("page")) ?? pages[0];
  const turn = ++drawing;
  drawFrame(page);
  notify(undefined);
  page.panels.forEach((panel, i) => drawPanel(/** @type {HTMLElement} */ (element("panels").children[i]), panel, turn));
}

function listen() {
  const day = (/** @type {number} */ time) => new Date(time).toLocaleDateString("sv");
  addEventListener("popstate", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  element("preset").onchange = ({ target: { value } }) =>
    go(value === "custom" ? { range: null, first: day(Date.now() - MONTH_MS), last: day(Date.now()) } : { range: value, first: null, last: null });
  // A year is not whole until its fourth digit is typed.
  for (const end of ["first", "last"]) element(end).onchange = ({ target: { value } }) => value >= "1970" && go({ [end]: value });
  element("live").onchange = ({ target: { checked } }) => go({ live: checked ? 1 : null });
  element("signout").onclick = () => fetch("signout", { method: "POST" }).then(() => location.reload());
  setInterval(() => {
    const typing = document.activeElement?.matches("input:not([type=checkbox])");
    if (current().has("live") && !document.hidden && !typing && !document.querySelector("[aria-busy]")) draw();
  }, REFRESH_MS);
}

async function start() {
  // The cookie is set by now, and the token must not be bookmarked or sent on.
  const parameters = current();
  parameters.delete("token");
  history.replaceState(null, "", parameters.size > 0 ? `?${parameters}` : location.pathname);
  const [layout, status] = await Promise.all([api("dashboard"), api("status").catch(() => ({}))]);
  if (Date.parse(status.newest_event ?? 0) < Date.now() - MONTH_MS) defaults.range = "all";
  pages = layout.pages;
  element("prefix").textContent = layout.prefix === "recs" ? "" : layout.prefix;
  listen();
  draw();
}

start().catch((error) => notify(error.message));
