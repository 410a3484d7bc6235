package rollup

import (
	"context"
	"maps"
	"slices"
	"sync"

	"recs/internal/base/period"
	"recs/internal/storage"
)

// mostDays are read for one answer. Each may leave a gap, and a query may have only about a thousand clauses.
const mostDays = 400

// Reader answers the questions of one report, and reads no rollup twice for them. It is safe for concurrent use.
type Reader struct {
	rollups Rollups
	blocks  memo[period.Period, map[storage.Block]int64]
	stored  memo[rollupsWanted, []storage.Rollup]
}

type rollupsWanted struct {
	name string
	span period.Period
}

// NewReader sends no request.
func (r Rollups) NewReader() *Reader {
	return &Reader{rollups: r}
}

// read gives the rollups of a name that can be believed, and that lie in a scope. They must not be changed.
func (r *Reader) read(ctx context.Context, name string, scope Scope) ([]storage.Rollup, error) {
	if scope.Narrowed {
		return nil, nil
	}
	return r.stored.get(rollupsWanted{name: name, span: scope.Period}, func() ([]storage.Rollup, error) {
		// The traffic is read for whole days, and one look at those serves the tables too.
		days := scope.Period.Outward(period.Day)
		blocks, err := r.blocks.get(days, func() (map[storage.Block]int64, error) {
			return r.summarisedBlocks(ctx, days)
		})
		if err != nil {
			return nil, err
		}
		blocks = maps.Clone(blocks)
		maps.DeleteFunc(blocks, func(block storage.Block, _ int64) bool { return !scope.Period.Covers(block.Span()) })
		return r.readBlocks(ctx, name, blocks)
	})
}

// summarisedBlocks are the busy ones that have no event which awaits the summaries, as an overwritten one may.
func (r *Reader) summarisedBlocks(ctx context.Context, span period.Period) (map[storage.Block]int64, error) {
	events, err := r.rollups.busyBlocks(ctx, span)
	if err != nil || len(events) == 0 {
		return events, err
	}
	shop := r.rollups.shop
	progress, err := shop.SummaryProgress.Load(ctx)
	if err != nil {
		return nil, err
	}
	unsummarised, err := shop.Events.CountByDay(ctx, storage.Stamped(progress.Watermark, 0))
	for day := range unsummarised {
		delete(events, day.Block())
		delete(events, day.Month())
	}
	return events, err
}

// readBlocks takes a month in place of its days.
func (r *Reader) readBlocks(
	ctx context.Context, name string, blocks map[storage.Block]int64,
) ([]storage.Rollup, error) {
	store := r.rollups.shop.Rollups
	months := maps.Clone(blocks)
	maps.DeleteFunc(months, func(block storage.Block, _ int64) bool { return !block.IsMonth() })
	ofMonths, err := store.Read(ctx, name, months)
	if err != nil {
		return nil, err
	}
	days := maps.Clone(blocks)
	maps.DeleteFunc(days, func(block storage.Block, _ int64) bool {
		covers := func(month storage.Rollup) bool { return month.Block.Span().Covers(block.Span()) }
		return block.IsMonth() || slices.ContainsFunc(ofMonths, covers)
	})
	for _, block := range slices.Sorted(maps.Keys(days))[min(len(days), mostDays):] {
		delete(days, block)
	}
	ofDays, err := store.Read(ctx, name, days)
	return append(ofMonths, ofDays...), err
}

// memo has each key's value loaded once, by whoever asks first.
type memo[K comparable, V any] struct {
	loaders sync.Map
}

func (m *memo[K, V]) get(key K, load func() (V, error)) (V, error) {
	loader, _ := m.loaders.LoadOrStore(key, sync.OnceValues(load))
	return loader.(func() (V, error))()
}
