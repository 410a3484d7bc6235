package ingest

import (
	"context"
	"strings"
	"time"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/events/summary"
	"recs/internal/setup"
	"recs/internal/store"
)

// Expire deletes the indices of events that lie wholly before a time, and their summaries.
// Undated events go by their time of receipt, where they have one.
func Expire(ctx context.Context, s store.Store, before time.Time) (dropped []string, err error) {
	indices, err := s.Indices(ctx, s.Events())
	if err != nil {
		return nil, err
	}
	for _, index := range indices {
		end, dated := event.PartitionEnd(strings.TrimPrefix(index.Name, s.Named("events-")))
		if dated && !end.After(before) && setup.Owns(index) {
			if err := s.DeleteIndex(ctx, index.Name); err != nil {
				return dropped, err
			}
			dropped = append(dropped, index.Name)
		}
	}
	// Whole months here too: each deletion makes the summaries be rebuilt.
	month := time.Date(before.UTC().Year(), before.UTC().Month(), 1, 0, 0, 0, 0, time.UTC)
	deleted, err := s.DeleteByQuery(ctx, s.UndatedEvents(), cluster.Between("@timestamp", 0, month.UnixMilli()))
	if err != nil || len(dropped) == 0 && deleted == 0 {
		return dropped, err
	}
	return dropped, summary.Update(ctx, s, SummaryWait)
}
