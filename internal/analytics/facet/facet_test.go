package facet

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/analytics/names"
	"recs/internal/analytics/scope"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
	"recs/internal/testkit"
)

// fakeIndex gives prepared answers, whatever the query. Its other methods must not be called.
type fakeIndex struct {
	aggregator
	name         string
	aggregatable []string
	hasSampler   bool
	total        int64
	buckets      [][]cluster.Bucket
}

func (f fakeIndex) Name() string {
	return f.name
}

func (f fakeIndex) Aggregatable(_ context.Context, field string) (bool, error) {
	return slices.Contains(f.aggregatable, field), nil
}

func (f fakeIndex) HasRandomSampler(context.Context) bool {
	return f.hasSampler
}

func (f fakeIndex) Count(context.Context, cluster.Query) (int64, error) {
	return f.total, nil
}

func (f fakeIndex) Tops(context.Context, cluster.Over, []cluster.Top) ([][]cluster.Bucket, int64, error) {
	return f.buckets, f.total, nil
}

// fakeDirectory is by field.
type fakeDirectory map[string]names.Entries

func (f fakeDirectory) Of(_ context.Context, field string, _ []string) (names.Entries, error) {
	return f[field], nil
}

func TestNestedValuesAreNamedByTheirOwnField(t *testing.T) {
	shops := []cluster.Bucket{{Key: "1", Count: 3}, {Key: "2", Count: 1}}
	events := target{
		index:    fakeIndex{total: 4, buckets: [][]cluster.Bucket{{{Key: "1", Count: 4, Within: shops}}}},
		isEvents: true,
		names: fakeDirectory{
			storage.EventCategory: {"1": {Name: "Cups"}},
			storage.EventShop:     {"1": {Name: "Potter"}},
		},
	}
	fields := []string{"category/seller"}
	result, err := events.facets(t.Context(), Request{Fields: fields, Limit: DefaultLimit})
	require.NoError(t, err)
	assert.Equal(t, [][]string{
		{"field", "key", "name", "count", "low", "high", "sampled"},
		{"category/seller", "1", "Cups", "4", "4", "4", "false"},
		{"category/seller", "1 / 1", "Cups / Potter", "3", "3", "3", "false"},
		{"category/seller", "1 / 2", "Cups / 2", "1", "1", "1", "false"},
	}, result.Grid(fields))
}

func TestASampleIsDrawnOnlyWhereItPaysOrIsAskedFor(t *testing.T) {
	for name, test := range map[string]struct {
		request Request
		total   int64
		want    float64
	}{
		"no matches":             {want: wholeShare},
		"few matches":            {total: exactUpTo, want: wholeShare},
		"many matches":           {total: 2_000_000, want: 0.01},
		"many, but exact":        {request: Request{Exact: true}, total: 2_000_000, want: wholeShare},
		"a sample of a few":      {request: Request{Sample: 100}, total: 400, want: 0.25},
		"a sample that is whole": {request: Request{Sample: 2_000_000}, total: 2_000_000, want: wholeShare},
	} {
		assert.InDelta(t, test.want, test.request.shareToCount(test.total), 1e-12, name)
	}
}

func TestEachIndexIsSampledInItsQuickestWay(t *testing.T) {
	plain := target{index: fakeIndex{}}
	elastic := target{index: fakeIndex{hasSampler: true}}
	events := target{index: fakeIndex{hasSampler: true}, isEvents: true}
	byQuery := func(query cluster.Query) plan {
		return plan{over: cluster.Over{Query: query, Sampled: true, CountMatches: true}, scale: 1}
	}

	byHash := cluster.Range(storage.EventSample, cluster.Bounds{Below: int(event.SampleRange / 4)})
	assert.Equal(t, byQuery(byHash), events.plan(t.Context(), 0.25))
	assert.Equal(t, byQuery(cluster.RandomShare(cluster.Query{}, 0.25)), plain.plan(t.Context(), 0.25))
	assert.Equal(t, byQuery(cluster.RandomShare(cluster.Query{}, 0.75)), elastic.plan(t.Context(), 0.75))
	assert.Equal(t, &cluster.RandomSampler{Probability: 0.25}, elastic.plan(t.Context(), 0.25).over.Sampler)
}

func TestCountsOfRandomSamplerAreNotScaledTwice(t *testing.T) {
	// The one reply answers for the version, the fields, the count and the sample.
	const reply = `{
		"version": {"number": "8.19.0"},
		"fields": {"city": {"keyword": {"aggregatable": true}}},
		"hits": {"total": {"value": 1000000}},
		"aggregations": {"sample": {"doc_count": 10000, "top0": {"buckets": [{"key": "x", "doc_count": 250000}]}}}
	}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		if aggs := gjson.GetBytes(body, "aggs"); aggs.Exists() {
			assert.InDelta(t, 0.01, aggs.Get("sample.random_sampler.probability").Num, 1e-9)
		}
		fmt.Fprint(w, reply)
	}))
	defer server.Close()

	request := Request{Index: "other", Fields: []string{"city"}, Sample: 10_000, Limit: 1}
	result, err := Run(t.Context(), testkit.At(t, server.URL, "p").Shop(), request)
	require.NoError(t, err)
	want := Value{Key: "x", Name: "x", Count: 250_000, Low: 240_000, High: 260_000, Within: []Value{}}
	assert.Equal(t, want, result.Facets["city"][0])
}

func TestATextFieldOfAnotherIndexIsReadByItsKeyword(t *testing.T) {
	index := fakeIndex{name: "gifts-*,old", aggregatable: []string{"city.keyword"}}
	other, err := otherIndex(t.Context(), index, Request{Scope: scope.Scope{Where: []string{"city=Oslo"}}})
	require.NoError(t, err)
	assert.Equal(t, cluster.Term("city.keyword", "Oslo"), other.query)
}

func TestWhatAnIndexCannotAnswerIsRefusedWithItsCause(t *testing.T) {
	refused := func(err error, want string) {
		t.Helper()
		require.ErrorIs(t, err, scope.ErrBadRequest, want)
		assert.ErrorContains(t, err, want)
	}
	_, err := otherIndex(t.Context(), fakeIndex{name: "gifts/_doc"}, Request{})
	refused(err, "is not the name or pattern of an index")

	_, err = target{index: fakeIndex{name: "gifts"}}.tops(t.Context(), Request{Fields: []string{"shop"}})
	refused(err, `gifts has no field "shop"`)

	events := target{index: fakeIndex{}, isEvents: true}
	_, err = events.tops(t.Context(), Request{Fields: []string{"shop/colour"}})
	refused(err, `events have no field "colour"`)

	_, err = events.tops(t.Context(), Request{Fields: []string{"shop/category"}, Limit: 500})
	refused(err, "lower the limit")
}

func TestABadRequestIsRefusedBeforeAnythingIsRead(t *testing.T) {
	shop := []string{"shop"}
	for _, test := range []struct {
		request Request
		want    string
	}{
		{request: Request{Limit: 1}, want: "name 1 to 20 fields"},
		{request: Request{Fields: shop, Sums: make([]string, maxFields), Limit: 1}, want: "name 1 to 20 fields"},
		{request: Request{Fields: shop}, want: "the limit must be"},
		{request: Request{Fields: shop, Limit: 1, Sample: -1}, want: "cannot be negative"},
		{request: Request{Fields: shop, Limit: 1, Sample: 9, Exact: true}, want: "not both"},
	} {
		_, err := Run(t.Context(), nil, test.request)
		require.ErrorIs(t, err, scope.ErrBadRequest, test.want)
		assert.ErrorContains(t, err, test.want)
	}
}
