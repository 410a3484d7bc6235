package bench_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/report"
)

const facetSample = 10_000

var facetFields = []string{"category", "shop", "query"}

func (r *rig) facets(request facet.Request) facet.Result {
	request.Fields = facetFields
	result, err := facet.Run(r.b.Context(), r.Shop(), request)
	require.NoError(r.b, err)
	return result
}

// timePlainFacets times the two usual searches for the same counts: over all events, and over a random sample.
func (r *rig) timePlainFacets() (exact, random measure) {
	const (
		exactSearch  = `{"size":0,"query":{"match_all":{}},"aggs":{%s}}`
		randomSearch = `{"size":0,"query":{"function_score":{"random_score":{}}},` +
			`"aggs":{"sample":{"sampler":{"shard_size":%d},"aggs":{%s}}}}`
	)
	var terms []string
	for _, field := range facetFields {
		terms = append(terms, fmt.Sprintf(`%q:{"terms":{"field":%q}}`, field, field))
	}
	aggregations := strings.Join(terms, ",")
	indices, err := r.Indices(r.b.Context(), r.Events())
	require.NoError(r.b, err)
	// The index of undated events is empty, and each of the others has one shard.
	shards := len(indices) - 1

	exact = r.timeSearch(fmt.Sprintf(exactSearch, aggregations))
	random = r.timeSearch(fmt.Sprintf(randomSearch, facetSample/shards, aggregations))
	return exact, random
}

func (r *rig) compareFacets() {
	exact, random := r.timePlainFacets()
	// These warm the cluster's compiler.
	for range 50 {
		r.facets(facet.Request{Sample: facetSample, Limit: 10, Scope: report.Scope{Since: "1000d"}})
	}
	command := slices.Concat([]string{"facets"}, facetFields)
	called := r.uncachedCall(func() { r.facets(facet.Request{Sample: facetSample, Limit: 10}) })
	typed := r.uncachedRecs(slices.Concat(command, []string{"--sample", fmt.Sprint(facetSample)})...)
	typedExact := r.uncachedRecs(slices.Concat(command, []string{"--exact"})...)
	r.report("facets beside a terms query", called, exact)
	r.report("facets beside random_score", called, random)
	r.report("recs facets beside random_score", typed, random)
	r.report("recs facets beside --exact", typed, typedExact)
}

// checkIntervals reports how many of the intervals of sampled counts hold the exact count, two days at a time.
func (r *rig) checkIntervals() {
	var holding, all float64
	for daysBack := 0; daysBack < r.shop.Days; daysBack += 2 {
		until := r.shop.End.AddDate(0, 0, -daysBack)
		scope := report.Scope{Since: until.AddDate(0, 0, -2).Format(time.RFC3339), Until: until.Format(time.RFC3339)}
		exact := r.facets(facet.Request{Scope: scope, Exact: true, Limit: 500})
		sampled := r.facets(facet.Request{Scope: scope, Sample: facetSample, Limit: 10})
		for field, estimates := range sampled.Facets {
			for _, estimate := range estimates {
				all++
				if holdsExactCount(estimate, exact.Facets[field]) {
					holding++
				}
			}
		}
	}
	r.metrics("intervals", map[string]float64{"%-hold": 100 * holding / all, "intervals": all})
}

func holdsExactCount(estimate facet.Value, exact []facet.Value) bool {
	for _, value := range exact {
		if value.Key == estimate.Key {
			return estimate.Low <= value.Count && value.Count <= estimate.High
		}
	}
	return false
}
