// The panel that tells all about one query: the one that the view is filtered by.
import { getReport } from "./api.js";
import { h } from "./dom.js";
import { getFixes, pickedQueries } from "./fixes.js";
import { number, percent } from "./format.js";
import { trend } from "./reports.js";
import { allTimeLink, drill, filters, go, range, scope, withFilters } from "./view.js";
import { bar, empty, figure, table } from "./widgets.js";

/** @import { Counted, Panel, Row } from "./api.js" */
/** @import { Fix } from "./fixes.js" */
/** @import { Drawing } from "./panels.js" */

const SERIES = ["searches", "clicks", "zero_results"];

// The query that was drawn last, to tell a new pick from a refresh.
let shownQuery = pickedQueries()[0];

/**
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function lookup(panel) {
  const picked = pickedQueries();
  const text = picked.length === 1 ? picked[0] : "";
  if (text && text !== shownQuery) {
    // It may have been picked far down the page.
    scrollTo({ top: 0 });
  }
  shownQuery = text;
  if (!text) {
    return { body: h("div", {}, form(""), h("p.muted", {}, "Or click a query anywhere on this page.")) };
  }
  const query = scope(panel);
  const [fixes, searches] = await Promise.all([getFixes(query), getReport("searches", query)]);
  // The server has folded the text, and a search that was reworded may have brought a row of its own.
  const fix = fixes.rows.find(({ key }) => key === text.toLowerCase()) ?? fixes.rows[0];
  if (!fix) {
    return { body: h("div", {}, form(text), notSearched(text)) };
  }
  const rates = searches.rows?.find(({ key }) => key === fix.key);
  // This comes last, since a chart is freed unless it goes on the page at once.
  const course = await trend({ ...panel, title: `Searches for ${text}`, series: SERIES });
  const body = h("div.lookup", {}, form(text), tiles(fix, rates), course.body, nextSteps(fix));
  return { body, csv: course.csv };
}

/** @param {string} text */
function form(text) {
  const attributes = { id: "lookup", type: "search", dir: "auto", "aria-label": "Query", placeholder: "Type a query" };
  const field = /** @type {HTMLInputElement} */ (h("input", { ...attributes, value: text }));
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    pick(field.value.trim());
  }
  return h("form.lookup-form", { role: "search", onsubmit }, field, h("button.primary", {}, "Look up"));
}

/** @param {string} text of which an empty one removes the filter */
function pick(text) {
  const others = filters().filter(({ where }) => !where.startsWith("query="));
  go(withFilters(text ? [...others, { where: `query=${text}`, label: text }] : others));
}

/** @param {string} text */
function notSearched(text) {
  const title = `No search for “${text}”`;
  if (range() !== "all") {
    return empty(`${title} in these dates`, allTimeLink());
  }
  return empty(title, filters().length > 1 ? "Try without the other filters." : "Only the whole query matches.");
}

/**
 * @param {Fix} fix
 * @param {Row | undefined} rates
 */
function tiles(fix, rates) {
  const zeroRate = rates?.zero_result_rate;
  const position = rates?.mean_position;
  return h(
    "div.figures",
    {},
    figure("Searches", number(fix.count)),
    figure("Found nothing", number(fix.zero_results), zeroRate != null && `zero-result rate ${percent(zeroRate)}`),
    figure("Click-through rate", percent(rates?.click_through_rate), position != null && `mean position ${position}`),
    figure("Conversion rate", percent(rates?.conversion_rate)),
  );
}

/** @param {Fix} fix */
function nextSteps(fix) {
  const basis = `What came next is from the latest ${number(fix.followed)} of these searches, within five minutes.`;
  const lists = [
    leaders({ title: "Products clicked", field: "product_id", values: fix.clicked }),
    leaders({ title: "Searched next", field: "query", values: fix.searched_next }),
    leaders({ title: "Clicked next", field: "product_id", values: fix.clicked_next }),
  ];
  return h("div", {}, h("div.next-steps", {}, lists), fix.followed > 0 && h("p.muted", {}, basis));
}

/** @param {{title: string, field: string, values?: Counted[] | null}} list with the commonest value first */
function leaders({ title, field, values }) {
  const heading = h("h3", {}, title);
  if (!values?.length) {
    return h("div", {}, heading, h("p.muted", {}, "None"));
  }
  const rows = values.map((value) => [
    h("div.ranked", {}, bar("fill", 0, value.count / values[0].count), drill(field, value)),
    number(value.count),
  ]);
  const columns = [{ title: field === "query" ? "Query" : "Product" }, { title: "Searches", numeric: true }];
  return h("div", {}, heading, table(columns, rows));
}
