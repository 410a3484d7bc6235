// Starts the dashboard, and draws it again whenever the view changes.
import { getLayout, getStatus, messageOf } from "./api.js";
import { byId } from "./dom.js";
import { drawControls, listenToControls } from "./controls.js";
import { drawPage, notify } from "./page.js";
import { MONTH_MS, current, defaults } from "./view.js";

/** @import { Page } from "./api.js" */

const REFRESH_MS = 20_000;

/** @type {Page[]} */
let pages = [];

function draw() {
  const page = pages.find(({ id }) => id === current().get("page")) ?? pages[0];
  drawControls(page);
  drawPage(pages, page, draw);
}

function refreshIfLive() {
  if (!current().has("live") || document.hidden) {
    return;
  }
  const typing = document.activeElement?.matches("input:not([type=checkbox])");
  const loading = document.querySelector("[aria-busy]") !== null;
  if (!typing && !loading) {
    draw();
  }
}

async function signOut() {
  await fetch("signout", { method: "POST" });
  location.reload();
}

/** The cookie is set by now, and the token must not be bookmarked or sent on. */
function removeTokenFromAddress() {
  const parameters = current();
  parameters.delete("token");
  history.replaceState(null, "", parameters.size > 0 ? `?${parameters}` : location.pathname);
}

async function hasRecentEvents() {
  const status = await getStatus().catch(() => null);
  if (!status?.newest_event) {
    return false;
  }
  return Date.parse(status.newest_event) >= Date.now() - MONTH_MS;
}

async function start() {
  removeTokenFromAddress();
  const [layout, recent] = await Promise.all([getLayout(), hasRecentEvents()]);
  if (!recent) {
    defaults.range = "all";
  }
  pages = layout.pages;
  byId("prefix", HTMLElement).textContent = layout.prefix === "recs" ? "" : layout.prefix;

  addEventListener("popstate", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  byId("signout", HTMLElement).addEventListener("click", signOut);
  listenToControls();
  setInterval(refreshIfLive, REFRESH_MS);
  draw();
}

start().catch((error) => notify(messageOf(error)));
