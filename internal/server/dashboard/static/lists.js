// The panels about recommendations and the pipeline that makes them.
import { ago, empty, figure, h, length, number, percent, table } from "./dom.js";
import { api, current, go, link } from "./view.js";

/** @typedef {Promise<import("./view.js").Drawing>} Drawing */

const SOURCES = {
  pinned: "Pinned", bought_together: "Bought together", viewed_together: "Viewed together",
  same_seller: "Same seller", same_category: "Same category", best_seller: "Best seller", new: "New",
};

const noLists = () => empty("No lists yet", "Run ", h("code", {}, "recs import orders.csv --sync"), ".");

/** @returns {Drawing} */
export async function coverage() {
  const [{ counts }, { total }] = await Promise.all([api("status"), api("products")]);
  if (total === 0) return { body: noLists() };
  return {
    body: h("div.figures", {},
      figure("Products", number(total), "in the orders or the catalogue"),
      figure("With real pairs", percent(Math.min(counts.paired / total, 1)), `${number(counts.paired)} lists; the rest are filled`),
      figure("Lists that found a product", number(counts.matched), `of ${number(counts.product_documents)} product documents`),
      figure("Orders", number(counts.orders), `${number(counts.order_items)} lines`)),
  };
}

/** @returns {Drawing} */
export async function recommendations() {
  const text = current().get("find") ?? "";
  const { products } = await api("products", { q: text });
  const chosen = current().get("product") ?? products[0]?.id;
  const search = h("input", { id: "find", type: "search", value: text, placeholder: "Find a product by name or id", "aria-label": "Find a product" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go({ find: search.value || null, product: null });
  };
  const finder = h("div.finder", {},
    h("form", { role: "search", onsubmit }, search),
    h("p.muted", {}, !text ? "Best sellers" : products.length > 0 ? "Matches" : "No product has that name or id."),
    h("ul", {}, products.map(({ id, name }) => h("li", {}, link({ product: id }, { "aria-current": id === chosen && "true" }, name || id)))));
  const list = chosen ? await listOf(chosen).catch((error) => empty("No list", error.message)) : !text && noLists();
  return { body: h("div.split", {}, finder, h("div", {}, list)) };
}

/** @param {string} product */
async function listOf(product) {
  const [list, found] = await Promise.all([api("recommendations", { product, explain: true }), api("products", { q: product })]);
  const rows = list.recommendations.map((item) => [
    link({ product: item.id }, {}, item.name || item.id),
    item.count > 0 ? number(item.count) : "",
    h(`span.tag.${item.source === "bought_together" ? "strong" : ""}`, {}, SOURCES[item.source]),
    h("span.muted", {}, item.why),
  ]);
  const name = found.products.find(({ id }) => id === product)?.name;
  return h("div", {}, h("h3", {}, name || product, name && h("span.muted", {}, ` ${product}`)), list.why && h("p.muted", {}, list.why),
    rows.length > 0 && table(["Recommended", ">Orders", "Source", "Why"], rows));
}

const STAGES = {
  baskets: "Order lines into baskets", lists: "Baskets into lists", policy: "Enrich policy",
  products: "Lists into products", summaries: "Events into searches and visits",
};

/** @returns {Drawing} */
export async function stages() {
  const status = await api("status");
  const rows = status.stages.map((stage) => {
    const behind = stage.pending > 0 || stage.lag_seconds > 0;
    const lag = stage.lag_seconds > 0 ? `${length(stage.lag_seconds)} behind` : "Awaits a sync";
    return [STAGES[stage.name], h(`span.tag.${behind ? "warn" : "strong"}`, {}, behind ? lag : "Up to date"), number(stage.pending), ago(stage.last_run)];
  });
  return {
    body: h("div", {},
      h("div.figures", {},
        figure("Health", status.healthy ? "Healthy" : "Needs attention", status.cluster),
        figure("Engine", status.engine || "–", status.why),
        figure("Newest order", ago(status.newest_order), `${number(status.counts.order_items)} order lines`),
        figure("Newest event", ago(status.newest_event), `${number(status.counts.events)} events`)),
      status.problems.map((problem) => h("p.bad", {}, problem)),
      table(["Stage", "State", ">Waiting", ">Last ran"], rows)),
  };
}

/** @returns {Drawing} */
export async function runs() {
  const rows = (await api("status")).runs.slice(0, 10).map((run) => [
    ago(run.started_at), run.error ? h("span.bad", {}, run.error) : "Done", `${run.seconds.toFixed(1)} s`, number(run.changed), number(run.patched),
  ]);
  return { body: rows.length > 0 ? table(["Began", "Outcome", ">Took", ">Lists changed", ">Products patched"], rows) : noLists() };
}

/** @returns {Drawing} */
export async function imports() {
  const rows = (await api("status")).imports.slice(0, 10).map((entry) => [
    ago(entry.at),
    h("span", { title: entry.files.join("\n") }, entry.kinds.join(", "), entry.deleted ? " (deleted)" : !entry.finished && " (unfinished)"),
    number(entry.imported), number(entry.rejected),
  ]);
  return { body: rows.length > 0 ? table(["Began", "Of", ">Imported", ">Rejected"], rows) : empty("No imports yet", "Files that ", h("code", {}, "recs import"), " loads are listed here.") };
}
