// What the panels of sales have in common: the currency shown, its totals, and why there may be none.
import { getReport } from "./api.js";
import { h } from "./dom.js";
import { allTimeLink, clearFiltersLink, current, filters, link, range, scope, withFilters } from "./view.js";
import { empty } from "./widgets.js";
import { dayAt } from "./zone.js";

/** @import { Panel, Report, Row } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Drawing } from "./panels.js" */
/** @import { Query } from "./query.js" */
/** @import { Filter } from "./view.js" */

/**
 * @typedef {object} Sales
 * @property {Report} report with a row for each currency, the one with most orders first
 * @property {Row} totals of the currency shown. Its key is empty for orders that name none.
 * @property {boolean} priced is false for orders that were imported without prices
 * @property {Query} query selects the view's order lines in that currency
 */

// The fields that orders can be narrowed by, under each of their names.
const ORDER_FIELDS = [
  "product", "product_id", "category", "family", "shop", "seller", "seller_id", "customer", "customer_id", "currency",
];
const MOST_CURRENCIES = 200;

/**
 * Makes a kind of panel, which is drawn only where the view has sales.
 * @param {(panel: Panel, sales: Sales) => Promise<Drawing>} draw
 * @returns {(panel: Panel) => Promise<Drawing>}
 */
export function salesPanel(draw) {
  return async (panel) => {
    if (!filters().every(appliesToOrders)) {
      return { body: unfitFilters() };
    }
    const query = scope(panel);
    const compare = canCompare() ? "previous" : null;
    const report = await getReport("sales", { ...query, compare, limit: MOST_CURRENCIES });
    const currencies = report.rows ?? [];
    if (currencies.length === 0) {
      return { body: noSales() };
    }
    const totals = currencies.find(({ key }) => key === current().get("currency")) ?? currencies[0];
    return draw(panel, {
      report,
      totals,
      priced: totals.revenue !== 0 || totals.units === 0,
      query: currencies.length > 1 ? inCurrency(query, totals.key) : query,
    });
  };
}

/** Nothing comes before all time, and dates that have not begun have nothing to set beside it. */
function canCompare() {
  const firstDay = current().get("first") ?? "";
  return range() !== "all" && firstDay <= dayAt(Date.now());
}

/**
 * @param {Query} query
 * @param {string} currency
 * @returns {Query}
 */
export function inCurrency(query, currency) {
  const within = Array.isArray(query.within) ? query.within : [];
  return { ...query, within: [...within, `currency=${currency}`] };
}

/** @param {Filter} filter */
function fieldOf({ where }) {
  return where.split("=")[0].trim();
}

/** @param {Filter} filter */
function appliesToOrders(filter) {
  return ORDER_FIELDS.includes(fieldOf(filter));
}

/** Figures that ignored a filter would be read as if they met it. */
function unfitFilters() {
  const unfit = filters().filter((filter) => !appliesToOrders(filter));
  const fields = new Set(unfit.map((filter) => fieldOf(filter).replace(/^extra\.|_id$/, "")));
  return instead(
    `Sales cannot be filtered by ${[...fields].join(" or ")}`,
    "Orders record only the product, its category, the shop and the customer. ",
    link(withFilters(filters().filter(appliesToOrders)), {}, "Show sales without that filter"),
  );
}

function noSales() {
  if (range() !== "all") {
    return instead("No sales in these dates", allTimeLink());
  }
  if (filters().length > 0) {
    return instead("No sales match", clearFiltersLink());
  }
  return instead("No sales yet", "Sales come from orders. Run ", h("code", {}, "recs import orders.csv"), ".");
}

/**
 * Stands for all the panels of sales on a page, of which the style sheet then shows only the first.
 * @param {string} title
 * @param {...Child} advice
 */
function instead(title, ...advice) {
  return h("div.no-sales", {}, empty(title, ...advice));
}
