package cluster_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
)

func encoded(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

func TestQueriesAreWrittenInTheClustersLanguage(t *testing.T) {
	const a, b = `{"exists":{"field":"a"}}`, `{"exists":{"field":"b"}}`
	const all = `{"match_all":{}}`
	hasA, hasB := cluster.Exists("a"), cluster.Exists("b")
	for _, c := range []struct {
		query cluster.Query
		want  string
	}{
		{query: cluster.Query{}, want: all},
		{query: cluster.Term(`a"b`, false), want: `{"term":{"a\"b":false}}`},
		{query: cluster.Terms("a", []int{1, 2}), want: `{"terms":{"a":[1,2]}}`},
		{query: cluster.AnyOf("a", nil), want: `{"terms":{"a":[]}}`},
		{query: cluster.Range("a", cluster.Bounds{Below: 0}), want: `{"range":{"a":{"lt":0}}}`},
		{query: cluster.Between("a", 0, 0), want: all},
		{query: cluster.Between("a", 5, 0), want: `{"range":{"a":{"gte":5,"format":"epoch_millis"}}}`},
		{query: cluster.All(), want: all},
		{query: cluster.All(cluster.Query{}, hasA), want: a},
		{query: cluster.All(hasA, hasB), want: `{"bool":{"filter":[` + a + `,` + b + `]}}`},
		{query: cluster.Any(hasA, cluster.Query{}), want: `{"bool":{"should":[` + a + `,` + all + `]}}`},
		{query: cluster.Not(hasA), want: `{"bool":{"must_not":` + a + `}}`},
		{query: cluster.Not(cluster.Query{}), want: `{"bool":{"must_not":` + all + `}}`},
		{query: cluster.Nested("p", hasA), want: `{"nested":{"path":"p","query":` + a + `}}`},
		{query: cluster.QueryString("a:1"), want: `{"query_string":{"query":"a:1"}}`},
		{
			query: cluster.Match([]string{"name"}, "red m"),
			want: `{"multi_match":{"query":"red m","fields":["name"],` +
				`"type":"bool_prefix","operator":"and","lenient":true}}`,
		},
		{
			query: cluster.RandomShare(hasA, 0.25),
			want:  `{"function_score":{"query":` + a + `,"random_score":{},"boost_mode":"replace","min_score":0.75}}`,
		},
	} {
		assert.Equal(t, c.want, encoded(t, c.query))
	}
}

func TestASearchAlwaysHasAQuery(t *testing.T) {
	search := cluster.Search{Sort: cluster.Descending("a"), Aggs: cluster.Aggs{"mean": cluster.WeightedAvg("a", "b")}}
	assert.JSONEq(t, `{"query":{"match_all":{}},"size":0,"sort":[{"a":"desc"}],"track_total_hits":false,
		"aggs":{"mean":{"weighted_avg":{"value":{"field":"a"},"weight":{"field":"b","missing":1}}}}}`,
		encoded(t, search))
}

func TestAnyOfTakesMoreValuesThanOneClause(t *testing.T) {
	query := cluster.AnyOf("a", make([]string, cluster.MaxTerms+1))
	assert.Equal(t, "[25000,1]", gjson.Get(encoded(t, query), "bool.should.#.terms.a.#").Raw)
}

func TestTermChunksAreBoundedInNumberAndInBytes(t *testing.T) {
	for _, c := range []struct {
		texts []string
		want  []int
	}{
		{texts: nil, want: nil},
		{texts: make([]string, cluster.MaxTerms), want: []int{cluster.MaxTerms}},
		{texts: make([]string, cluster.MaxTerms+2), want: []int{cluster.MaxTerms, 2}},
		{texts: slices.Repeat([]string{strings.Repeat("x", 509)}, 2050), want: []int{1024, 1024, 2}},
	} {
		var sizes []int
		for chunk := range cluster.TermChunks(c.texts) {
			sizes = append(sizes, len(chunk))
		}
		assert.Equal(t, c.want, sizes)
	}
}
