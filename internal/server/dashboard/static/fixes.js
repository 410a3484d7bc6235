// The panel of the queries that lose most searches.
import { h } from "./dom.js";
import { noEvents } from "./empty.js";
import { MISSING, capitalise, number } from "./format.js";
import { MOST_ROWS, leadingRows, noteOnFile, rowLimit, rowsFooter } from "./rows.js";
import { drill, filters, scope } from "./view.js";
import { empty, table } from "./widgets.js";

/** @import { Counted, Panel } from "./api.js" */
/** @import { Sheet } from "./download.js" */
/** @import { Drawing } from "./panels.js" */
/** @import { Query } from "./query.js" */

/**
 * A row of the report fix-first. count is the query's searches.
 * @typedef {object} FixColumns
 * @property {number} lost
 * @property {string} cause is empty if no search is lost
 * @property {number} zero_results
 * @property {number} followed how many searches searched_next and clicked_next tell of
 * @property {Counted[] | null} searched_next
 * @property {Counted[] | null} clicked_next
 * @property {Counted[]} [clicked]
 */

/** @typedef {Counted & FixColumns} Fix */

const QUERY_PREFIX = "query=";
const LOST_MEANS = "“Lost” is how many more searches would have succeeded at the shop's average.";
// A next query that fewer shoppers chose is more likely another errand than a second try.
const TELLING_SHARE = 0.1;
const COLUMNS = [
  { title: "Query" },
  { title: "Searches", numeric: true },
  { title: "Lost", numeric: true },
  { title: "Searched next" },
];

/** The queries that the view is filtered by. */
export function pickedQueries() {
  const picked = filters().filter(({ where }) => where.startsWith(QUERY_PREFIX));
  return picked.map(({ where }) => where.slice(QUERY_PREFIX.length));
}

/**
 * @param {Query} query
 * @param {number} [limit]
 */
export async function getFixes(query, limit) {
  const { report, rows, all } = await leadingRows("fix-first", query, limit);
  return { report, rows: /** @type {Fix[]} */ (/** @type {unknown} */ (rows)), all };
}

/**
 * @param {Panel} panel
 * @returns {Promise<Drawing>}
 */
export async function fixes(panel) {
  const query = scope(panel);
  // Without a limit the request is the one that the panel of a single query makes.
  const limit = pickedQueries().length === 1 ? undefined : rowLimit(panel);
  const { report, rows, all } = await getFixes(query, limit);
  if (report.total === 0) {
    return { body: noEvents() };
  }
  if (rows.length === 0) {
    return { body: empty("No query stands out as failing", report.note) };
  }
  const body = h(
    "div.fixes",
    {},
    table(COLUMNS, rows.map(cells)),
    rowsFooter(panel, rows.length, all),
    h("p.muted", {}, `${LOST_MEANS} ${report.note ?? ""}`),
  );
  return { body, csv: () => sheet(query) };
}

/** @param {Fix} fix */
function cells(fix) {
  const problem = fix.cause ? h("span.tag.warn", {}, capitalise(fix.cause)) : h("span.tag", {}, "Does well");
  return [
    h("div.query", {}, drill("query", fix), problem),
    number(fix.count),
    // A part of a search is still a loss, which 0 would deny.
    h("b", {}, fix.lost > 0 && fix.lost < 1 ? "< 1" : number(Math.round(fix.lost))),
    nextStep(fix),
  ];
}

/** @param {Fix} fix */
function nextStep(fix) {
  const searched = fix.searched_next?.[0];
  if (!searched || searched.count < TELLING_SHARE * fix.followed) {
    return h("span.muted", {}, MISSING);
  }
  const clicked = fix.clicked_next?.[0];
  const share = h("span.muted", {}, `${number(searched.count)} of ${number(fix.followed)}`);
  const product = clicked && h("small", {}, "Clicked next: ", h("span", {}, clicked.name));
  return h("div", {}, drill("query", searched), " ", share, product);
}

/**
 * @param {Query} query
 * @returns {Promise<Sheet>}
 */
async function sheet(query) {
  const { rows, all } = await getFixes(query, MOST_ROWS);
  const headings = ["Query", "Problem", "Searches", "Lost", "Searched next", "Clicked next"];
  const lines = rows.map((fix) => [
    fix.name,
    fix.cause,
    fix.count,
    fix.lost,
    fix.searched_next?.[0]?.name,
    fix.clicked_next?.[0]?.name,
  ]);
  return { rows: [headings, ...lines], note: noteOnFile(rows.length, all) };
}
