package syncer

import (
	"context"
	"time"

	"recs/internal/cluster"
	"recs/internal/lists/freshness"
	"recs/internal/storage"
)

// Lists that are made from many events hardly change with a few more, and ranking them again reads them all.
const (
	// quickToRank events are ranked again for any change.
	quickToRank = 10_000
	// rankedForEachNew is how many events may be read for each that is new.
	rankedForEachNew = 100
	longestWait      = 24 * time.Hour
)

// noSource is the digest of lists that have nothing to be made from.
const noSource = "empty"

// eventInputs are what some lists are made from.
type eventInputs struct {
	events storage.EventsMark
	// others digests the products, the settings, the erasures and the deletions.
	others string
}

func (in eventInputs) digest() string {
	if in.events.Count == 0 {
		return noSource
	}
	return freshness.Digest(in.events, in.others)
}

// eventInputsOf gives the inputs as they are now, and the digest by which to tell whether the last lists will do.
// That is the last one if only a few events have been added since.
func (r run) eventInputsOf(
	ctx context.Context, last storage.Publication, others string,
) (now eventInputs, goodEnough string, err error) {
	mark, err := r.shop.Events.Mark(ctx, last.Events)
	if err != nil {
		return eventInputs{}, "", err
	}
	// Late events can hide a deletion from the counts, and an erasure must never wait.
	erasures, err := r.shop.Tombstones.Version(ctx)
	if err != nil {
		return eventInputs{}, "", err
	}
	imports, err := r.shop.Imports.Load(ctx)
	if err != nil {
		return eventInputs{}, "", err
	}
	others = freshness.Digest(others, erasures, imports.DeletedAt)
	now = eventInputs{events: mark, others: others}
	if mark == last.Events {
		return now, now.digest(), nil
	}
	added, err := r.shop.Events.Count(ctx, cluster.All(last.Events.Later(), mark.Marked()))
	if err != nil {
		return eventInputs{}, "", err
	}
	if mayWait(last, mark, added, r.now) {
		return now, eventInputs{events: last.Events, others: others}.digest(), nil
	}
	return now, now.digest(), nil
}

// mayWait is false once an event has been deleted or overwritten.
func mayWait(last storage.Publication, mark storage.EventsMark, added int64, now time.Time) bool {
	grown := mark.Count - last.Events.Count
	onlyAdded := grown >= added
	areFew := last.EventsRead > quickToRank && grown*rankedForEachNew < last.EventsRead
	return onlyAdded && areFew && now.Sub(last.At) < longestWait
}
