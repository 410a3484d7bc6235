package report

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"recs/internal/analytics/names"
	"recs/internal/analytics/scope"
	"recs/internal/cluster"
	"recs/internal/events/rollup"
	"recs/internal/events/summary"
	"recs/internal/storage"
)

var testNow = time.Date(2026, time.September, 16, 10, 30, 0, 0, time.UTC)

func midnight(month time.Month, day int) time.Time {
	return time.Date(2026, month, day, 0, 0, 0, 0, time.UTC)
}

// fakeIndex gives prepared answers, whatever the query. Its other methods must not be called.
type fakeIndex struct {
	aggregator
	count int64
	// tops are by field.
	tops map[string][]cluster.Bucket
}

func (f fakeIndex) Count(context.Context, cluster.Query) (int64, error) {
	return f.count, nil
}

func (f fakeIndex) Top(_ context.Context, _ cluster.Over, top cluster.Top) ([]cluster.Bucket, int64, error) {
	return f.tops[top.Field], f.count, nil
}

// CountInSpans counts the day of the month on which each span begins.
func (fakeIndex) CountInSpans(_ context.Context, _ cluster.Query, spans []cluster.Span) ([]int64, error) {
	var counts []int64
	for _, span := range spans {
		counts = append(counts, int64(time.UnixMilli(span.From).UTC().Day()))
	}
	return counts, nil
}

// noRollups ranks nothing. Its other methods must not be called.
type noRollups struct {
	rollupReader
}

func (noRollups) Top(context.Context, rollup.Table, rollup.Scope, int, bool) (rollup.Ranking, error) {
	return rollup.Ranking{}, nil
}

// fakeDirectory knows only categories. Its other methods must not be called.
type fakeDirectory struct {
	directory
	categories names.Entries
}

func (f fakeDirectory) Of(context.Context, string, []string) (names.Entries, error) {
	return f.categories, nil
}

func (f fakeDirectory) All(context.Context, storage.LabelKind) (names.Entries, error) {
	return f.categories, nil
}

type fakeBacklog summary.Backlog

func (f fakeBacklog) BacklogDuring(_ context.Context, read func() error) (summary.Backlog, error) {
	return summary.Backlog(f), read()
}

// newQuery is on all the data of a shop whose summaries are up to date.
func newQuery(definition Definition) *query {
	return &query{
		definition: definition,
		request:    Request{Limit: DefaultLimit}.KeepOptionsOf(definition),
		selection:  scope.Selection{Zone: time.UTC, Now: testNow},
		searches:   fakeIndex{count: 1},
		rollups:    noRollups{},
		summaries:  fakeBacklog{},
		names:      fakeDirectory{},
	}
}

func run(t *testing.T, q *query) Result {
	t.Helper()
	result, err := q.run(t.Context())
	require.NoError(t, err)
	return result
}

func asCSV(result Result) string {
	return string(CSV(result.Grid()))
}
