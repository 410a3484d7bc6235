package bench_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/analytics/report"
	"recs/internal/testkit"
)

func BenchmarkMillionEvents(b *testing.B) {
	r := newRig(b)
	warming := r.events(150_000)
	r.parallelBulk(warming)
	r.recs("import", warming)
	for _, name := range []string{"overview", "searches", "trend"} {
		r.reportAlone("report "+name+" on 150000", r.uncachedRecs("report", name))
	}
	r.recs("teardown", "--yes")

	path := r.events(1_000_000)
	baseline := r.parallelBulk(path)
	r.recs("setup")
	stored := make(chan measure)
	// The summaries' lease is taken as soon as the last event is stored.
	go func() { stored <- r.until(r.hasSummaryLease) }()
	r.report("import", r.recs("import", path), baseline)
	r.report("import up to the summaries", <-stored, baseline)
}

// parallelBulk times the usual upload of a log, by the Python client.
func (r *rig) parallelBulk(path string) measure {
	return r.python("parallel_bulk.py", r.url, "baseline-"+r.Prefix, path)
}

func (r *rig) hasSummaryLease() bool {
	return r.askCluster("POST", r.State()+"/_mget", `{"ids":["lease-summary"]}`).Get("docs.0.found").Bool()
}

func BenchmarkSixMillionEvents(b *testing.B) {
	r := newRig(b)
	categories := r.generate("categories.csv", r.shop.WriteCategories)
	r.recs("import", r.products(), categories, r.orders(0, 30_000), "--sync")
	r.reportAlone("import", r.recs("import", r.events(6_000_000)))
	r.until(func() bool {
		return r.askCluster("GET", r.Named("*")+"/_stats/merge", "").Get("_all.total.merges.current").Int() == 0
	})
	r.compareFacets()
	r.checkIntervals()
	r.compareReports()
	r.timePages()
	r.reportAlone("sync with viewed together", r.recs("sync"))
	r.reportAlone("recently-viewed", r.medianRecs(5, "recently-viewed", "1001"))
	r.reportAlone("forget", r.recs("forget", "1001"))
}

func (r *rig) searchEvents(body string) gjson.Result {
	return r.askCluster("POST", r.Events()+"/_search?request_cache=false", body)
}

func (r *rig) timeSearch(body string) measure {
	return r.uncachedCall(func() { r.searchEvents(body) })
}

// pageThroughSearches visits every search among the raw events, which is how one counts exactly without summaries.
func (r *rig) pageThroughSearches() {
	const page = `{
		"size": 0,
		"query": {"match_all": {}},
		"aggs": {"all": {"composite": {"size": 60000, %s "sources": [
			{"search": {"terms": {"field": "search", "missing_bucket": false}}},
			{"query": {"terms": {"field": "query", "missing_bucket": true}}}
		]}}}
	}`
	after := ""
	for {
		lastKey := r.searchEvents(fmt.Sprintf(page, after)).Get("aggregations.all.after_key")
		if !lastKey.Exists() {
			return
		}
		after = `"after": ` + lastKey.Raw + ","
	}
}

// timeTopValues times a terms aggregation on a field of the raw events of some types.
func (r *rig) timeTopValues(field string, types ...string) measure {
	const search = `{
		"size": 0,
		"query": {"terms": {"type": ["%s"]}},
		"aggs": {"top": {"terms": {"field": %q, "size": 20, "shard_size": 100000}}}
	}`
	return r.timeSearch(fmt.Sprintf(search, strings.Join(types, `","`), field))
}

func (r *rig) compareReports() {
	// This is the least that an exact answer can take, since it lacks the other fields that a report would need.
	everySearch := r.uncachedCall(r.pageThroughSearches)
	ownBaselines := map[string]measure{
		"products":   r.timeTopValues("product_id", "view", "favourite"),
		"favourites": r.timeTopValues("product_id", "favourite"),
		"categories": r.timeTopValues("category", "view", "favourite"),
		"families":   r.timeTopValues("category", "view", "favourite"),
		"shops":      r.timeTopValues("shop", "view", "favourite"),
		"sales":      {},
		"returns":    {},
	}
	for _, definition := range report.Definitions {
		baseline, hasOwn := ownBaselines[definition.Name]
		if !hasOwn {
			baseline = everySearch
		}
		called := r.uncachedCall(func() {
			_, err := report.Run(r.b.Context(), r.Shop(), report.NewRequest(definition.Name))
			require.NoError(r.b, err)
		})
		typed := r.uncachedRecs("report", definition.Name)
		r.metrics("report "+definition.Name, map[string]float64{
			"s":          called.seconds,
			"command-s":  typed.seconds,
			"baseline-s": baseline.seconds,
			"times":      baseline.seconds / called.seconds,
		})
	}
}

func (r *rig) timePages() {
	url, stop := r.serve()
	defer stop()
	browser := testkit.NewBrowser(r.b)
	browser.Open(url + "/?page=pipeline&token=" + adminToken)
	browser.AwaitPanels("")
	pages := []string{"rules", "pipeline"}
	for _, page := range []string{"overview", "sales", "search", "catalogue", "recommendations", "explore"} {
		pages = append(pages, page, page+"&range=all")
	}
	for _, page := range pages {
		draw := func() {
			browser.Open(url + "/?page=" + page)
			browser.AwaitPanels("")
		}
		r.clearCaches()
		first := timed(draw)
		second := timed(draw)
		r.metrics("page "+page, map[string]float64{"uncached-s": first.seconds, "cached-s": second.seconds})
		require.False(r.b, browser.Holds(`document.querySelector(".failed") !== null`), page)
	}
}
