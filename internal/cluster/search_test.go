package cluster_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
)

func ignoreHit(*cluster.Hit) error { return nil }

func TestShortAnswersAreErrors(t *testing.T) {
	for want, body := range map[string]string{
		"ran out of time": `{"timed_out":true}`,
		"broke":           `{"_shards":{"total":2,"failed":1,"failures":[{"reason":{"reason":"broke"}}]}}`,
		"unavailable":     `{"_shards":{"total":2,"successful":1,"failed":0}}`,
		"1 of 2":          `{"_scroll_id":"s","hits":{"total":{"value":2},"hits":[{"_id":"1"}]}}`,
	} {
		client, _ := replying(t, ok(body))
		assert.ErrorContains(t, client.WithPatience(1).Scan(t.Context(), "i", cluster.Search{}, ignoreHit), want)
	}
}

var (
	firstPage  = ok(`{"_scroll_id":"s1","hits":{"total":{"value":3},"hits":[{"_id":"a"},{"_id":"b"}]}}`)
	secondPage = ok(`{"_scroll_id":"s2","hits":{"hits":[{"_id":"c"}]}}`)
)

func TestScanReadsEveryPageAndClearsItsScroll(t *testing.T) {
	client, s := replying(t, firstPage, secondPage, ok("{}"))
	var ids []string
	err := client.Scan(t.Context(), "i", cluster.Search{Size: 2}, func(hit *cluster.Hit) error {
		ids = append(ids, hit.ID)
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b", "c"}, ids)

	require.Len(t, s.requests(), 3)
	next, clearing := s.requests()[1], s.requests()[2]
	assert.JSONEq(t, `{"scroll_id":"s1"}`, next.body)
	assert.Equal(t, http.MethodDelete, clearing.method)
	assert.JSONEq(t, `{"scroll_id":"s2"}`, clearing.body)
}

func TestScanStopsAtAVisitorsErrorOrAShortPage(t *testing.T) {
	enough := errors.New("enough")
	client, _ := replying(t, firstPage, secondPage)
	err := client.Scan(t.Context(), "i", cluster.Search{Size: 2}, func(*cluster.Hit) error { return enough })
	require.ErrorIs(t, err, enough)

	client, _ = replying(t, firstPage, ok(`{"timed_out":true}`))
	assert.ErrorContains(t, client.Scan(t.Context(), "i", cluster.Search{Size: 2}, ignoreHit), "ran out of time")
}

func TestGetTellsAnAbsentDocumentFromOneThatCannotBeRead(t *testing.T) {
	client, s := replying(t,
		ok(`{"docs":[{"found":true},{"error":{"type":"no_shard_available_action_exception"}},{}]}`),
		ok(`{"docs":[{"found":true,"_id":"a","_seq_no":4,"_primary_term":1,"_source":{"n":1}},
			{"found":false},{"error":{"type":"index_not_found_exception"}}]}`))
	hits, err := client.Get(t.Context(), cluster.Refs("i", []string{"a", "b", "c"})...)
	require.NoError(t, err)
	assert.Equal(t, []*cluster.Hit{{ID: "a", SeqNo: 4, PrimaryTerm: 1, Source: `{"n":1}`}, nil, nil}, hits)
	assert.JSONEq(t, `{"_index":"i","_id":"a"}`, gjson.Get(s.requests()[1].body, "docs.0").Raw)

	client, _ = replying(t, ok(`{"docs":[{"error":{"type":"security_exception"}}]}`))
	_, err = client.Get(t.Context(), cluster.Ref{Index: "i", ID: "a"})
	assert.True(t, cluster.IsDenied(err))
}

func TestSwapIsConditionalOnTheVersionOrOnAbsence(t *testing.T) {
	client, s := replying(t, ok(`{"_seq_no":0,"_primary_term":2}`))
	ref := cluster.Ref{Index: "i", ID: "a"}
	version, err := client.Swap(t.Context(), ref, cluster.Version{}, struct{}{})
	require.NoError(t, err)
	_, err = client.Swap(t.Context(), ref, version, struct{}{})
	require.NoError(t, err)
	assert.Equal(t, "op_type=create", s.requests()[0].parameters)
	assert.Equal(t, "if_seq_no=0&if_primary_term=2", s.requests()[1].parameters)
}

func TestDeleteByQueryGoesOnUntilNothingMatches(t *testing.T) {
	refreshed := ok("{}")
	client, s := replying(t,
		refreshed, ok(`{"total":5,"deleted":3}`),
		refreshed, ok(`{"total":2,"deleted":2}`),
		refreshed, ok(`{"total":0}`))
	deleted, err := client.DeleteByQuery(t.Context(), "i", cluster.Query{})
	require.NoError(t, err)
	assert.EqualValues(t, 5, deleted)
	assert.JSONEq(t, `{"query":{"match_all":{}}}`, s.requests()[1].body)

	client, _ = replying(t, refreshed, ok(`{"total":1,"failures":[{"cause":{"reason":"blocked"}}]}`))
	_, err = client.DeleteByQuery(t.Context(), "i", cluster.Query{})
	assert.EqualError(t, err, "delete from i: blocked")
}

func TestGroupsArePagedFromTheLastKey(t *testing.T) {
	const fullPage = 60_000
	buckets := strings.Repeat(`,{"key":{"f":"a"}}`, fullPage)[1:]
	pages := []reply{
		ok(`{"aggregations":{"page":{"after_key":{"f":"a"},"buckets":[` + buckets + `]}}}`),
		ok(`{"aggregations":{"page":{"buckets":[{"key":{"f":7}}]}}}`),
	}
	client, s := replying(t, pages...)
	var last cluster.Answer
	grouping := cluster.Grouping{Index: "i", Fields: []cluster.Field{{Field: "f"}}}
	require.NoError(t, client.Groups(t.Context(), grouping, func(group cluster.Answer) { last = group }))
	assert.Equal(t, "7", last.Key("f"))
	assert.JSONEq(t, `{"size":60000,"sources":[{"f":{"terms":{"field":"f"}}}],"after":{"f":"a"}}`,
		gjson.Get(s.requests()[1].body, "aggs.page.composite").Raw)

	client, _ = replying(t, pages...)
	distinct, err := client.CountDistinct(t.Context(), "i", cluster.Query{}, "f")
	require.NoError(t, err)
	assert.EqualValues(t, fullPage+1, distinct)
}

func TestSpansAreCountedInTheOrderGiven(t *testing.T) {
	client, _ := replying(t,
		ok(`{"aggregations":{"spans":{"buckets":[{"key":"1","doc_count":5},{"key":"0","doc_count":9}]}}}`))
	spans := []cluster.Span{{From: 20, Below: 30}, {From: 10, Below: 20}}
	counts, err := client.CountInSpans(t.Context(), cluster.Over{Index: "i"}, "f", spans)
	require.NoError(t, err)
	assert.Equal(t, []int64{9, 5}, counts)
}

func TestTotalsAllowForRoundingOnlyInHugeChecksums(t *testing.T) {
	totals := func(checksum float64) cluster.Totals { return cluster.Totals{Count: 1, Checksum: checksum} }
	assert.False(t, totals(1e14).Equal(totals(1e14+1)))
	assert.True(t, totals(1e16).Equal(totals(1e16+2)))
	assert.False(t, totals(0).Equal(cluster.Totals{}))
}

func TestAFieldIsAggregatableOnlyIfItIsSoInEveryIndex(t *testing.T) {
	for types, want := range map[string]bool{
		`{"keyword":{"aggregatable":true}}`:                               true,
		`{"keyword":{"aggregatable":true},"text":{"aggregatable":false}}`: false,
		`{}`: false,
	} {
		client, _ := replying(t, ok(`{"fields":{"a.b":`+types+`}}`))
		aggregatable, err := client.Aggregatable(t.Context(), "i", "a.b")
		require.NoError(t, err)
		assert.Equal(t, want, aggregatable, types)
	}
}
