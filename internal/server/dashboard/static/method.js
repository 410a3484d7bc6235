// The panel that says how lists are ranked, and what is left out of them.
import { getStatus } from "./api.js";
import { lookUpProducts } from "./lists-api.js";
import { h } from "./dom.js";
import { noLists } from "./empty.js";
import { number, percent } from "./format.js";
import { productLabel } from "./product.js";
import { ago } from "./widgets.js";

/** @import { Status } from "./api.js" */
/** @import { Drawing } from "./panels.js" */

/** @typedef {{orders: number, plain_recall: number, gain: number}} Trial */
/** @typedef {{method: string, trial?: Trial}} Method */
/** @typedef {{products: Method, carts: Method, decided_at?: string}} Auto */
/** @typedef {Status & {auto?: Auto, settings: {ranking: string}}} RankingStatus */

const NAMED_CHARGES = 50;

/** @type {Record<string, string>} */
const METHODS = {
  count: "plain counts of orders",
  weighed_pairs: "weighed pairs",
  blend: "a blend of their products' partners",
  weighted: "weighted counts",
  llr: "how surprising a pair is",
};

/** @returns {Promise<Drawing>} */
export async function method() {
  const status = /** @type {RankingStatus} */ (await getStatus());
  if (status.runs.length === 0) {
    return { body: noLists() };
  }
  return { body: h("div.method", {}, h("h3", {}, "Ranking"), ranking(status), await charges(status.charges)) };
}

/** @param {RankingStatus} status */
function ranking({ auto, settings }) {
  if (!auto) {
    return [h("p", {}, `Lists go by ${METHODS[settings.ranking] ?? settings.ranking}, as the settings say.`)];
  }
  if (!auto.decided_at) {
    return [h("p", {}, `Lists go by ${METHODS.count}, until there are enough orders to try other rankings.`)];
  }
  return [
    choice("Products", auto.products),
    choice("Carts", auto.carts),
    h("p.muted", {}, "Chosen automatically ", ago(auto.decided_at), ", by trying each on the shop's later orders."),
  ];
}

/**
 * @param {string} subject
 * @param {Method} chosen
 */
function choice(subject, { method, trial }) {
  const line = h("p", {}, h("b", {}, `${subject} go by ${METHODS[method] ?? method}. `));
  if (!trial) {
    line.append("There were too few orders to try another ranking.");
  } else if (method === "count") {
    line.append(`Nothing else did clearly better on ${number(trial.orders)} orders.`);
  } else {
    const found = percent(trial.plain_recall + trial.gain);
    line.append(`In ${number(trial.orders)} orders their lists held ${found} of what else was bought, `);
    line.append(`against ${percent(trial.plain_recall)} by plain counts.`);
  }
  return line;
}

/** @param {string[]} ids */
async function charges(ids) {
  const heading = h("h3", {}, "Charges left out");
  if (ids.length === 0) {
    return [heading, h("p.muted", {}, "No line was taken for shipping, a fee or a discount.")];
  }
  const shown = ids.slice(0, NAMED_CHARGES);
  const named = await lookUpProducts(shown);
  const items = shown.map((id) => h("li", {}, productLabel(named(id))));
  if (shown.length < ids.length) {
    items.push(h("li", {}, `and ${number(ids.length - shown.length)} more`));
  }
  const how = h("code.command", {}, "recs sync --include-products ID");
  return [heading, h("ul.cart", {}, items), h("p.muted", {}, "They are in no list. If one is a product: ", how)];
}
