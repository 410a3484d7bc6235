package cluster_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
)

// The answers for one item.
const (
	created  = `{"index":{"status":201}}`
	busy     = `{"index":{"status":429,"error":{"type":"busy"}}}`
	unparsed = `{"index":{"status":400,"error":{"type":"mapper_parsing_exception"}}}`
	conflict = `{"index":{"status":409,"error":{"type":"version_conflict_engine_exception"}}}`
	diskFull = `{"index":{"status":429,"error":{"type":"cluster_block_exception"}}}`
)

func items(answers ...string) reply {
	return ok(`{"errors":true,"items":[` + strings.Join(answers, ",") + `]}`)
}

func item(id string) cluster.Item {
	return cluster.Item{ID: id, Source: []byte(`{"n":1}`)}
}

// write returns the items that were refused.
func write(
	t *testing.T, client *cluster.Client, options cluster.BulkOptions, all ...cluster.Item,
) (refused []cluster.Outcome, err error) {
	t.Helper()
	options.OnRefusal = func(outcome cluster.Outcome) error {
		refused = append(refused, outcome)
		return nil
	}
	err = client.Write(t.Context(), options, func(bulk *cluster.Bulk) error {
		for _, each := range all {
			require.NoError(t, bulk.Add(each))
		}
		return nil
	})
	return refused, err
}

func TestBulkRetriesOnlyWhatFailedWithAFreshStamp(t *testing.T) {
	clock := ok(`{"aggregations":{"clock":{"buckets":[{"to":1.5e12}]}}}`)
	client, s := replying(t, clock, items(created, busy, unparsed), items(created))
	refused, err := write(t, client, cluster.BulkOptions{StampFrom: "i"}, item("a"), item("b\x01"), item("c"))
	require.NoError(t, err)
	require.Len(t, refused, 1)
	assert.Equal(t, "c", refused[0].ID)

	require.Len(t, s.requests(), 3)
	firstTry, secondTry := s.requests()[1].body, s.requests()[2].body
	assert.Equal(t, `["b\u0001"]`, gjson.Get(secondTry, "..#.index._id").Raw)
	firstStamp := gjson.Get(firstTry, "..1.ingested_at").Int()
	assert.InDelta(t, 1.5e12, firstStamp, 60_000, "the cluster's clock, not this machine's")
	assert.Greater(t, gjson.Get(secondTry, "..1.ingested_at").Int(), firstStamp)
}

func TestAReplyThatLeavesOutItemsIsAnError(t *testing.T) {
	client, _ := replying(t, ok(`{"errors":false,"items":[]}`))
	err := client.WithPatience(1).Put(t.Context(), cluster.Ref{Index: "i", ID: "a"}, map[string]int{"n": 1})
	assert.ErrorContains(t, err, "0 of 1 items")
}

func TestAConflictIsTheAnswerToAConditionalWrite(t *testing.T) {
	create := item("a")
	create.Op = cluster.OpCreate
	swap := item("b")
	swap.IfVersion = cluster.Version{SeqNo: 0, PrimaryTerm: 1}
	client, s := replying(t, items(conflict, conflict))

	refused, err := write(t, client, cluster.BulkOptions{}, create, swap)
	require.NoError(t, err)
	require.Len(t, refused, 2)
	for _, outcome := range refused {
		assert.Equal(t, http.StatusConflict, outcome.Err.Status)
	}
	require.Len(t, s.requests(), 1)
	assert.Contains(t, s.requests()[0].body, `{"index":{"_id":"b","if_seq_no":0,"if_primary_term":1}}`)
}

func TestAnUpdateThatKeepsConflictingIsRetriedAndStaysAConflict(t *testing.T) {
	update := item("a")
	update.Op = cluster.OpUpdate
	client, s := replying(t, items(conflict))

	_, err := write(t, client.WithPatience(300*time.Millisecond), cluster.BulkOptions{}, update)
	assert.Equal(t, http.StatusConflict, cluster.StatusOf(err))
	assert.Greater(t, len(s.requests()), 1)
}

func TestABlockedIndexIsWaitedForUnlessTheCallerRefuses(t *testing.T) {
	for refuseBlocked, wantRefused := range map[bool]int{false: 0, true: 1} {
		client, _ := replying(t, items(diskFull), items(created))
		refused, err := write(t, client, cluster.BulkOptions{RefuseBlocked: refuseBlocked}, item("a"))
		require.NoError(t, err)
		assert.Len(t, refused, wantRefused)
	}
}

func TestARequestThatIsTooLargeIsSentInHalves(t *testing.T) {
	client, _ := answering(t, func(r request) reply {
		if len(r.body) > 100 {
			return reply{status: http.StatusRequestEntityTooLarge}
		}
		return items(strings.Fields(strings.Repeat(created+" ", strings.Count(r.body, "_id")))...)
	})
	stored := 0
	options := cluster.BulkOptions{OnSuccess: func(cluster.Outcome) { stored++ }}
	huge := item(strings.Repeat("x", 100))

	refused, err := write(t, client, options, item("a"), item("b"), huge, item("c"), item("d"))
	require.NoError(t, err)
	assert.Equal(t, 4, stored)
	require.Len(t, refused, 1)
	assert.Equal(t, huge.ID, refused[0].ID)
	assert.True(t, refused[0].Err.BadDocument())
}
