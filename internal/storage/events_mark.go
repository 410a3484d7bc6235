package storage

import (
	"context"

	"recs/internal/cluster"
)

// EventsMark changes with every write and deletion of an event. Reading it adds up nothing.
type EventsMark struct {
	// Newest is the greatest stamp, and Count the number of the events up to it.
	Newest int64 `json:"newest"`
	Count  int64 `json:"count"`
}

// Marked matches the events that were there at the mark.
func (m EventsMark) Marked() cluster.Query {
	return Stamped(0, m.Newest+1)
}

// Later matches the events that were written since.
func (m EventsMark) Later() cluster.Query {
	return Stamped(m.Newest+1, 0)
}

// Mark is as of the last refresh. An earlier mark, or the zero one, says where to look first.
func (r Events) Mark(ctx context.Context, earlier EventsMark) (EventsMark, error) {
	stamp := cluster.StampField
	near := Stamped(earlier.Newest, 0)
	newest, found, err := r.Aggregator().leadingTimeNear(ctx, Stamped(1, 0), near, stamp, cluster.Descending(stamp))
	if err != nil || !found {
		return EventsMark{}, err
	}
	mark := EventsMark{Newest: newest}
	mark.Count, err = r.Count(ctx, mark.Marked())
	return mark, err
}
