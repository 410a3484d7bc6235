// Starts the dashboard, and draws it again whenever the view changes.
import { getLayout, messageOf, request } from "./api.js";
import { byId } from "./dom.js";
import { drawControls, listenToControls } from "./controls.js";
import { drawPage, notify } from "./page.js";
import { reader } from "./reader.js";
import { lacksEvents, learnStatus } from "./shop.js";
import { MONTH_MS, current, defaults } from "./view.js";
import { timeZone } from "./zone.js";

/** @import { Page, Status } from "./api.js" */

const REFRESH_MS = 20_000;

/** @type {Page[]} */
let pages = [];

function draw() {
  if (lacksEvents()) {
    // The first may arrive while the dashboard is open.
    learnStatus();
  }
  const chosen = current().get("page") ?? defaults.page;
  const page = pages.find(({ id }) => id === chosen) ?? pages[0];
  drawControls(page);
  drawPage(pages, page, draw);
}

function refreshIfLive() {
  if (!current().has("live") || document.hidden) {
    return;
  }
  const typing = document.activeElement?.matches("input:not([type=checkbox]), textarea, dialog *");
  const loading = document.querySelector("[aria-busy]") !== null;
  if (!typing && !loading) {
    draw();
  }
}

async function signOut() {
  try {
    await request("signout", { method: "POST" });
    location.reload();
  } catch (error) {
    notify(`You may still be signed in. ${messageOf(error)}`);
  }
}

/** The cookie is set by now, and the token must not be bookmarked or sent on. Dates must be, with their zone. */
function tidyAddress() {
  const parameters = current();
  parameters.delete("token");
  if (parameters.has("first")) {
    parameters.set("tz", timeZone());
  }
  history.replaceState(null, "", parameters.size > 0 ? `?${parameters}` : location.pathname);
}

/** @param {Status | null} status */
function hasRecentEvents(status) {
  if (!status?.newest_event) {
    return false;
  }
  return Date.parse(status.newest_event) >= Date.now() - MONTH_MS;
}

/** @param {Page} page */
function withPanelKeys(page) {
  return { ...page, panels: page.panels.map((panel, i) => ({ ...panel, key: `${page.id}.${i}` })) };
}

async function start() {
  tidyAddress();
  const [layout, status] = await Promise.all([getLayout(), learnStatus()]);
  if (!hasRecentEvents(status)) {
    defaults.range = "all";
  }
  if (lacksEvents() && status?.counts.order_items) {
    defaults.page = "sales";
  }
  reader.isViewer = layout.viewer === true;
  pages = layout.pages.map(withPanelKeys);
  byId("prefix", HTMLElement).textContent = layout.prefix === "recs" ? "" : layout.prefix;

  addEventListener("popstate", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  byId("signout", HTMLElement).addEventListener("click", signOut);
  listenToControls();
  setInterval(refreshIfLive, REFRESH_MS);
  draw();
}

start().catch((error) => notify(messageOf(error)));
