package bench_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/report"
	"recs/internal/testkit"
)

func BenchmarkMillionEvents(b *testing.B) {
	r := newRig(b)
	warming := r.events(150_000)
	r.python("parallel_bulk.py", r.url, "baseline-"+r.Prefix, warming)
	r.recs("import", warming)
	for _, name := range []string{"overview", "searches", "trend"} {
		r.report("report "+name+" on 150000", r.uncached(func() measure { return r.recs("report", name) }), measure{})
	}
	r.recs("teardown", "--yes")

	const events = 1_000_000
	path := r.events(events)
	baseline := r.python("parallel_bulk.py", r.url, "baseline-"+r.Prefix, path)
	r.recs("setup")
	stored := make(chan measure)
	go func() {
		// The summaries' lease is taken as soon as the last event is stored.
		stored <- r.until(func() bool {
			return r.fetch("POST", r.url+"/"+r.State()+"/_mget", `{"ids":["lease-summary"]}`).Get("docs.0.found").Bool()
		})
	}()
	r.report("import", r.recs("import", path), baseline)
	r.report("import up to the summaries", <-stored, baseline)
}

// uncached is the median of some runs, with the cluster's request and query caches cleared before each.
func (r *rig) uncached(run func() measure) measure {
	once := func() measure {
		r.fetch("POST", r.url+"/"+r.Named("*")+"/_cache/clear?request=true&query=true", "")
		return run()
	}
	if first := once(); first.seconds > 5 {
		return first
	}
	return median(5, once)
}

func (r *rig) searchEvents(body string) gjson.Result {
	return r.fetch("POST", r.url+"/"+r.Events()+"/_search?request_cache=false", body)
}

// eachGroup pages through every combination of some fields of raw events, which is how one counts exactly without summaries.
func (r *rig) eachGroup(fields ...string) {
	var sources []string
	for i, field := range fields {
		sources = append(sources, fmt.Sprintf(`{%q:{"terms":{"field":%[1]q,"missing_bucket":%t}}}`, field, i > 0))
	}
	for after := ""; ; {
		next := r.searchEvents(fmt.Sprintf(`{"size":0,"query":{"match_all":{}},"aggs":{"all":{"composite":{"size":60000,"sources":[%s]%s}}}}`, strings.Join(sources, ","), after)).Get("aggregations.all.after_key")
		if after = `,"after":` + next.Raw; !next.Exists() {
			return
		}
	}
}

func BenchmarkSixMillionEvents(b *testing.B) {
	r := newRig(b)
	r.recs("import", r.generate("products.csv", r.shop.WriteProducts), r.generate("categories.csv", r.shop.WriteCategories), r.orders(0, 30_000), "--sync")
	r.report("import", r.recs("import", r.events(6_000_000)), measure{})
	r.until(func() bool {
		return r.fetch("GET", r.url+"/"+r.Named("*")+"/_stats/merge", "").Get("_all.total.merges.current").Int() == 0
	})
	r.compareFacets()
	r.compareReports()
	r.timePages()
	r.report("sync with viewed together", r.recs("sync"), measure{})
	r.report("recently-viewed", median(5, func() measure { return r.recs("recently-viewed", "1001") }), measure{})
	r.report("forget", r.recs("forget", "1001"), measure{})
}

func (r *rig) compareReports() {
	// The least that an exact answer can take: one pass over every search, without the fields that it would also need.
	everySearch := r.uncached(func() measure { return timed(func() { r.eachGroup("search", "query") }) })
	top := func(types, field string) measure {
		return r.uncached(func() measure {
			return timed(func() {
				r.searchEvents(fmt.Sprintf(`{"size":0,"query":{"terms":{"type":[%s]}},"aggs":{"top":{"terms":{"field":%q,"size":20,"shard_size":100000}}}}`, types, field))
			})
		})
	}
	const views = `"view","favourite"`
	baselines := map[string]measure{
		"products": top(views, "product_id"), "favourites": top(`"favourite"`, "product_id"), "categories": top(views, "category"),
		"families": top(views, "category"), "shops": top(views, "shop"), "sales": {},
	}
	for _, definition := range report.Definitions {
		baseline, onRawEvents := baselines[definition.Name]
		if !onRawEvents {
			baseline = everySearch
		}
		called := r.uncached(func() measure {
			return timed(func() {
				_, err := report.Run(r.b.Context(), r.Shop(), report.NewRequest(definition.Name))
				require.NoError(r.b, err)
			})
		})
		typed := r.uncached(func() measure { return r.recs("report", definition.Name) })
		r.metrics("report "+definition.Name, map[string]float64{"s": called.seconds, "command-s": typed.seconds, "baseline-s": baseline.seconds, "times": baseline.seconds / called.seconds})
	}
}

func (r *rig) compareFacets() {
	fields := []string{"category", "shop", "query"}
	var aggs []string
	for _, field := range fields {
		aggs = append(aggs, fmt.Sprintf(`%q:{"terms":{"field":%[1]q}}`, field))
	}
	indices, err := r.Indices(r.b.Context(), r.Events())
	require.NoError(r.b, err)
	plain := func(body string) measure {
		return r.uncached(func() measure { return timed(func() { r.searchEvents(body) }) })
	}
	exact := plain(`{"size":0,"query":{"match_all":{}},"aggs":{` + strings.Join(aggs, ",") + `}}`)
	random := plain(fmt.Sprintf(`{"size":0,"query":{"function_score":{"random_score":{}}},"aggs":{"sample":{"sampler":{"shard_size":%d},"aggs":{%s}}}}`, 10_000/(len(indices)-1), strings.Join(aggs, ",")))
	run := func(request facet.Request) facet.Result {
		request.Fields = fields
		result, err := facet.Run(r.b.Context(), r.Shop(), request)
		require.NoError(r.b, err)
		return result
	}
	for range 50 {
		run(facet.Request{Sample: 10_000, Limit: 10, Scope: report.Scope{Since: "1000d"}})
	}
	called := r.uncached(func() measure { return timed(func() { run(facet.Request{Sample: 10_000, Limit: 10}) }) })
	typed := r.uncached(func() measure { return r.recs(append([]string{"facets", "--sample", "10000"}, fields...)...) })
	r.report("facets beside a terms query", called, exact)
	r.report("facets beside random_score", called, random)
	r.report("recs facets beside random_score", typed, random)
	r.report("recs facets beside --exact", typed, r.uncached(func() measure { return r.recs(append([]string{"facets", "--exact"}, fields...)...) }))

	var held, all float64
	for day := 0; day < r.shop.Days; day += 2 {
		scope := report.Scope{Since: r.shop.End.AddDate(0, 0, -day-2).Format(time.RFC3339), Until: r.shop.End.AddDate(0, 0, -day).Format(time.RFC3339)}
		truth := run(facet.Request{Scope: scope, Exact: true, Limit: 500})
		for field, values := range run(facet.Request{Scope: scope, Sample: 10_000, Limit: 10}).Facets {
			for _, value := range values {
				all++
				for _, exact := range truth.Facets[field] {
					if exact.Key == value.Key && value.Low <= exact.Count && exact.Count <= value.High {
						held++
					}
				}
			}
		}
	}
	r.metrics("intervals", map[string]float64{"%-hold": 100 * held / all, "intervals": all})
}

func (r *rig) timePages() {
	url, stop := r.serve()
	defer stop()
	browser := testkit.NewBrowser(r.b)
	browser.Open(url + "/?page=pipeline&token=" + adminToken)
	browser.AwaitPanels("")
	for _, page := range []string{"overview", "overview&range=all", "search&range=all", "catalogue&range=all", "recommendations", "explore&range=all", "pipeline"} {
		draw := func() {
			browser.Open(url + "/?page=" + page)
			browser.AwaitPanels("")
		}
		r.fetch("POST", r.url+"/"+r.Named("*")+"/_cache/clear?request=true&query=true", "")
		r.metrics("page "+page, map[string]float64{"uncached-s": timed(draw).seconds, "cached-s": timed(draw).seconds})
		require.False(r.b, browser.Holds(`document.querySelector(".failed") !== null`), page)
	}
}
