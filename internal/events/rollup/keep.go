package rollup

import (
	"context"
	"maps"
	"slices"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// longestGap bounds how long a day goes without its rollups after a few late events, if updates keep coming.
const longestGap = time.Hour

// Filling says which blocks are worth rolling up. A month takes as long as all its days, which can stand in for it.
type Filling int

// The fillings.
const (
	Nothing Filling = iota
	Days
	DaysAndMonths
)

func names() []string {
	all := []string{trafficName}
	for _, table := range tables {
		all = append(all, table.name)
	}
	return all
}

// Drop deletes the rollups that cover some days. Call it before writing a summary that is, or was, of one of them.
func (r Rollups) Drop(ctx context.Context, days []storage.Day) error {
	today := storage.DayOf(time.Now())
	var blocks []storage.Block
	for _, day := range days {
		if day < today {
			blocks = append(blocks, day.Block(), day.Month())
		}
	}
	slices.Sort(blocks)
	return r.shop.Rollups.Drop(ctx, names(), slices.Compact(blocks))
}

// Clear deletes all rollups.
func (r Rollups) Clear(ctx context.Context) error {
	stored, err := r.shop.Rollups.Counts(ctx)
	if err != nil {
		return err
	}
	return r.shop.Rollups.Drop(ctx, names(), slices.Collect(maps.Keys(stored)))
}

// Due takes the time of the last Fill, and the stamp from which events are new.
func (r Rollups) Due(ctx context.Context, last time.Time, newFrom int64) (Filling, error) {
	late, err := r.shop.Events.Count(ctx, cluster.All(storage.During(closed()), storage.Stamped(newFrom, 0)))
	switch {
	case err != nil:
		return Nothing, err
	case late >= r.Busy:
		return DaysAndMonths, nil
	case time.Since(last) > longestGap:
		return Days, nil
	}
	return Nothing, nil
}

// Fill rolls up the busy blocks that are due and lack rollups, and deletes all that are outdated.
// Call it under the summaries' lease, once they are up to date and refreshed.
func (r Rollups) Fill(ctx context.Context, due Filling) error {
	events, err := r.busyBlocks(ctx, period.Period{})
	if err != nil {
		return err
	}
	stored, err := r.shop.Rollups.Counts(ctx)
	if err != nil {
		return err
	}
	var outdated []storage.Block
	for block, counts := range stored {
		if slices.Equal(counts, slices.Repeat([]int64{events[block]}, len(names()))) {
			delete(events, block)
		} else {
			outdated = append(outdated, block)
		}
	}
	if err := r.shop.Rollups.Drop(ctx, names(), outdated); err != nil {
		return err
	}
	for block, count := range events {
		if block.IsMonth() && due != DaysAndMonths {
			continue
		}
		if err := r.rollUp(ctx, block, count); err != nil {
			return err
		}
	}
	return nil
}

func (r Rollups) rollUp(ctx context.Context, block storage.Block, events int64) error {
	scope := scopeOf(block.Span())
	traffic, err := r.countTraffic(ctx, scope, quarterHours())
	if err != nil {
		return err
	}
	rollups := map[string]storage.Rollup{trafficName: {Block: block, Events: events, Traffic: traffic}}
	for _, table := range tables {
		wanted := cluster.Top{Limit: r.LeadersKept, Aggs: table.measures(), Deep: true}
		leaders, err := r.countLeaders(ctx, table, scope.Query, wanted)
		if err != nil {
			return err
		}
		rollups[table.name] = storage.Rollup{Block: block, Events: events, Leaders: leaders}
	}
	return r.shop.Rollups.Write(ctx, rollups)
}
