package summary

import (
	"context"
	"maps"
	"slices"

	"recs/internal/cluster"
	"recs/internal/storage"
)

const (
	// mostRepairedRanges is the share past which one pass over all events is quicker.
	mostRepairedRanges = storage.KeyRanges / 4
	rangesAtOnce       = 64
)

// repair finds the summaries of one kind that differ from their events, though nothing tells which they are, and
// rebuilds them. It compares totals by ranges of keys, and does nothing if most ranges differ.
func (r regrouper) repair(ctx context.Context, summaries storage.Summaries) (repaired bool, err error) {
	kind := summaries.Kind()
	stored, err := r.events.TotalsByKeyRange(ctx, kind)
	if err != nil {
		return false, err
	}
	accounted, err := summaries.AccountedByKeyRange(ctx)
	if err != nil {
		return false, err
	}
	ranges := differing(stored, accounted)
	if len(ranges) == 0 || len(ranges) > mostRepairedRanges {
		return false, nil
	}
	// A summary that has lost all its events may be in a rollup, and no event tells in which.
	if err := r.rollups.Clear(ctx); err != nil {
		return false, err
	}
	for some := range slices.Chunk(ranges, rangesAtOnce) {
		keys, err := r.events.KeysIn(ctx, kind, some)
		if err != nil {
			return false, err
		}
		summarised, err := summaries.KeysIn(ctx, some)
		if err != nil {
			return false, err
		}
		if err := r.rebuild(ctx, summaries, distinct(append(keys, summarised...)), ""); err != nil {
			return false, err
		}
	}
	return true, nil
}

func differing(stored, accounted map[storage.KeyRange]cluster.Totals) []storage.KeyRange {
	ranges := slices.AppendSeq(slices.Collect(maps.Keys(stored)), maps.Keys(accounted))
	slices.Sort(ranges)
	return slices.DeleteFunc(slices.Compact(ranges), func(keys storage.KeyRange) bool {
		return stored[keys].Equal(accounted[keys])
	})
}
