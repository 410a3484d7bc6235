package summary_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"recs/internal/events/event"
	"recs/internal/events/summary"
	"recs/internal/storage"
	"recs/internal/testkit/seeded"
)

func searchEvent(change func(*event.Event)) storage.StoredEvent {
	var e storage.StoredEvent
	e.Reset()
	e.Type = event.Search
	e.Search = 1
	change(&e.Event)
	return e
}

func hits(number int64) storage.StoredEvent {
	return searchEvent(func(e *event.Event) { e.Hits = number })
}

func document(events ...storage.StoredEvent) gjson.Result {
	builder := summary.NewBuilder(storage.SearchKind)
	for i := range events {
		builder.Add(&events[i])
	}
	for only := range builder.Summaries {
		return gjson.ParseBytes(storage.AppendSummary(nil, storage.SearchKind, only, ""))
	}
	return gjson.Result{}
}

func TestZeroResults(t *testing.T) {
	click := searchEvent(func(e *event.Event) { e.Type = event.View })
	assert.Equal(t, "true", document(hits(0), hits(0), hits(event.Absent)).Get("zero_results").Raw)
	assert.Equal(t, "false", document(hits(0), hits(9)).Get("zero_results").Raw)
	assert.Equal(t, "false", document(hits(0), click).Get("zero_results").Raw)
	assert.False(t, document(hits(event.Absent)).Get("zero_results").Exists())
}

func TestAGuessedQueryIDNeitherShowsNorChangesASearch(t *testing.T) {
	search := func(customer, query string, time, postedAt int64) storage.StoredEvent {
		return searchEvent(func(e *event.Event) {
			e.CustomerID, e.Query, e.Time, e.PostedAt = customer, query, time, postedAt
		})
	}
	const facts = "[text,customer_id]"
	assert.JSONEq(t, `["own",["victim"]]`,
		document(search("victim", "own", 2, 2), search("guesser", "", 3, 3)).Get(facts).Raw)
	assert.JSONEq(t, `["own",["victim"]]`,
		document(search("victim", "own", 2, 0), search("guesser", "planted", 1, 3)).Get(facts).Raw)
	assert.JSONEq(t, `["planted",["guesser"]]`,
		document(search("victim", "own", 2, 2), search("guesser", "planted", 1, 3)).Get(facts).Raw)
}

func TestASummaryIsBoundedAndDoesNotDependOnOrder(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		events := make([]storage.StoredEvent, rapid.SampledFrom([]int{3, 80, 1500}).Draw(t, "events"))
		salt := rapid.IntRange(1, 1000).Draw(t, "salt")
		for i := range events {
			number := i * salt % 1201
			events[i] = searchEvent(func(e *event.Event) {
				e.Type = event.View
				e.Time = int64(number % 7)
				e.Query = fmt.Sprint("q", number%5)
				e.CustomerID = fmt.Sprint("c", number)
				e.PostedAt = int64(number % 2)
				e.Position = int64(number)
				e.Filters = []string{fmt.Sprint(number, strings.Repeat("x", number%500))}
			})
		}
		forwards := document(events...)
		slices.Reverse(events)
		require.Equal(t, forwards.Raw, document(events...).Raw)
		require.LessOrEqual(t, len(forwards.Get("position").Array()), summary.MaxValues)
		require.Less(t, len(forwards.Get("filters").Raw), summary.MaxValueBytes*5/4)
		require.EqualValues(t, len(events), forwards.Get("clicks").Int())
	})
}
