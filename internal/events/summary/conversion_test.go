package summary_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/events/event"
	"recs/internal/events/summary"
	"recs/internal/storage"
	"recs/internal/testkit/seeded"
)

func TestAQueryConvertsIfAPurchaseFollowsInItsVisit(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		events := make([]storage.StoredEvent, rapid.IntRange(1, 8).Draw(t, "events"))
		builder := summary.NewBuilder(storage.VisitKind)
		for i := range events {
			e := &events[i]
			e.Reset()
			e.Visit = 1
			e.Type = rapid.SampledFrom([]string{event.Search, event.View, event.Purchase}).Draw(t, "type")
			e.Query = rapid.SampledFrom([]string{"", "mug", "pot", "tea"}).Draw(t, "query")
			e.Time = rapid.Int64Range(1, 5).Draw(t, "time")
			builder.Add(e)
		}

		var want, got []string
		for _, e := range events {
			follows := func(later storage.StoredEvent) bool {
				return later.Type == event.Purchase && later.Time >= e.Time
			}
			if e.Query != "" && slices.ContainsFunc(events, follows) {
				want = append(want, e.Query)
			}
		}
		slices.Sort(want)
		for visit := range builder.Summaries {
			for _, field := range visit.Values {
				if field.Name == storage.SummaryConverted {
					got = append(got, field.Value)
				}
			}
		}
		require.Equal(t, slices.Compact(want), got)
	})
}
