package bench_test

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/analytics/report"
)

// estimates are what people ask of the raw events in place of an exact report. Each lacks some of its columns.
var estimates = map[string]string{
	"overview": `{
		"visits": {"cardinality": {"field": "visit"}},
		"customers": {"cardinality": {"field": "customer_id"}},
		"searches": {"cardinality": {"field": "search"}}
	}`,
	"searches": `{"queries": {
		"terms": {"field": "query", "size": 20, "collect_mode": "breadth_first"},
		"aggs": {"searches": {"cardinality": {"field": "search"}}}
	}}`,
	"trend": `{"days": {
		"date_histogram": {"field": "@timestamp", "calendar_interval": "day"},
		"aggs": {"visits": {"cardinality": {"field": "visit"}}, "searches": {"cardinality": {"field": "search"}}}
	}}`,
}

func (r *rig) searchEvents(body string) gjson.Result {
	return r.askCluster("POST", r.Events()+"/_search?request_cache=false", body)
}

func (r *rig) timeSearch(body string) measure {
	return r.uncachedCall(func() { r.searchEvents(body) })
}

// callReport times a report in this process.
func (r *rig) callReport(name string) (result report.Result, took measure) {
	took = r.uncachedCall(func() {
		var err error
		result, err = report.Run(r.b.Context(), r.Shop(), report.NewRequest(name))
		require.NoError(r.b, err)
	})
	return result, took
}

// compareReportsAfterLateEvents times them while a day and its month lack their rollups.
func (r *rig) compareReportsAfterLateEvents(duckDB gjson.Result) {
	for name, theirs := range duckDB.ForEach {
		result, called := r.callReport(name.Str)
		r.requireSameAnswer(name.Str, result, theirs.Get("rows").Array())
		r.report("report "+name.Str+" after late events", called, measure{seconds: theirs.Get("seconds").Float()})
	}
}

// compareReports times every report, and beside DuckDB those that it answers too.
func (r *rig) compareReports(duckDB gjson.Result) {
	for _, definition := range report.Definitions {
		name := definition.Name
		result, called := r.callReport(name)
		figures := map[string]float64{"s": called.seconds, "command-s": r.uncachedRecs("report", name).seconds}
		if theirs := duckDB.Get(name); theirs.Exists() {
			r.requireSameAnswer(name, result, theirs.Get("rows").Array())
			figures["baseline-s"] = theirs.Get("seconds").Float()
			figures["times"] = figures["baseline-s"] / called.seconds
		}
		if aggs, found := estimates[name]; found {
			const search = `{"size": 0, "query": {"bool": {"must_not": {"term": {"type": "shown"}}}}, "aggs": %s}`
			figures["estimate-s"] = r.timeSearch(fmt.Sprintf(search, aggs)).seconds
		}
		r.metrics("report "+name, figures)
	}
}

// requireSameAnswer compares each of DuckDB's cells.
func (r *rig) requireSameAnswer(name string, result report.Result, theirs []gjson.Result) {
	encoded, err := json.Marshal(result.Body())
	require.NoError(r.b, err)
	ours := []gjson.Result{gjson.ParseBytes(encoded)}
	if result.Table != nil {
		ours = ours[0].Get("rows").Array()
	}
	require.NotEmpty(r.b, theirs, name)
	require.GreaterOrEqual(r.b, len(ours), len(theirs), name)
	for i, row := range theirs {
		for column, want := range row.ForEach {
			got := ours[i].Get(column.Str)
			place := strings.Join([]string{name, row.Get("key").Str, column.Str}, " ")
			require.Equal(r.b, want.Str, got.Str, place)
			require.InDelta(r.b, want.Num, got.Num, 1e-6, place)
		}
	}
}
