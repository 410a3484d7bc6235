// Package rollup answers the commonest reports from what is stored of each closed day and month, and
// from the events and summaries only for the rest of a period. The answers are the same either way.
//
// A rollup is dropped before any summary of its block is written. It is believed only while its block has as many
// events as it was stored with, and none that awaits the summaries. A block without one is only slower to ask about.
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

// busy is the number of events below which a block is as quick to count as its rollup is to read.
const busy = 20_000

// leadersKept is how many values a block keeps of a field. It is enough to count them as far as a report does.
const leadersKept = cluster.MaxCountedValues

// mostDays are read for one answer. Each may leave a gap, and a query may have only about a thousand clauses.
const mostDays = 400

// Rollups keeps and reads one shop's.
type Rollups struct {
	// Busy and LeadersKept are for tests to lower.
	Busy        int64
	LeadersKept int

	shop *storage.Shop
}

// New sends no request.
func New(shop *storage.Shop) Rollups {
	return Rollups{Busy: busy, LeadersKept: leadersKept, shop: shop}
}

// Scope is what a question is about.
type Scope struct {
	// Query matches the events, visits and searches, and Actions those of the events that count as such.
	Query, Actions cluster.Query
	Period         period.Period
	// Narrowed says that the queries ask for more than the period, which no rollup can tell.
	Narrowed bool
}

func scopeOf(span period.Period) Scope {
	query := storage.During(span)
	return Scope{Query: query, Actions: cluster.All(query, storage.Actions()), Period: span}
}

// without leaves out the blocks of some rollups.
func (s Scope) without(rollups []storage.Rollup) Scope {
	if len(rollups) == 0 {
		return s
	}
	var spans []period.Period
	for _, rollup := range rollups {
		spans = append(spans, rollup.Block.Span())
	}
	others := storage.DuringBut(s.Period, spans...)
	s.Query = cluster.All(s.Query, others)
	s.Actions = cluster.All(s.Actions, others)
	return s
}

// busyBlocks are the closed ones that lie wholly in a period, each with the number of its events.
func (r Rollups) busyBlocks(ctx context.Context, span period.Period) (map[storage.Block]int64, error) {
	// With no other condition than the time, a cluster counts without visiting each event.
	byDay, err := r.shop.Events.CountByDay(ctx, storage.During(span))
	events := make(map[storage.Block]int64)
	for day, count := range byDay {
		events[day.Block()] = count
		events[day.Month()] += count
	}
	maps.DeleteFunc(events, func(block storage.Block, count int64) bool {
		return count < r.Busy || !closed().Covers(block.Span()) || !span.Covers(block.Span())
	})
	return events, err
}

func closed() period.Period {
	return period.Period{Until: storage.FirstOpenDay(time.Now()).Start()}
}

// summarisedBlocks are the busy ones that have no event which awaits the summaries, as an overwritten one may.
func (r Rollups) summarisedBlocks(ctx context.Context, span period.Period) (map[storage.Block]int64, error) {
	events, err := r.busyBlocks(ctx, span)
	if err != nil || len(events) == 0 {
		return events, err
	}
	progress, err := r.shop.SummaryProgress.Load(ctx)
	if err != nil {
		return nil, err
	}
	unsummarised, err := r.shop.Events.CountByDay(ctx, storage.Stamped(progress.Watermark, 0))
	for day := range unsummarised {
		delete(events, day.Block())
		delete(events, day.Month())
	}
	return events, err
}

// read gives the rollups of a name that can be believed, and that lie in a scope. It takes a month before its days.
func (r Rollups) read(ctx context.Context, name string, scope Scope) ([]storage.Rollup, error) {
	if scope.Narrowed {
		return nil, nil
	}
	days, err := r.summarisedBlocks(ctx, scope.Period)
	if err != nil {
		return nil, err
	}
	months := maps.Clone(days)
	maps.DeleteFunc(months, func(block storage.Block, _ int64) bool { return !block.IsMonth() })
	ofMonths, err := r.shop.Rollups.Read(ctx, name, months)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(days, func(block storage.Block, _ int64) bool {
		covers := func(month storage.Rollup) bool { return month.Block.Span().Covers(block.Span()) }
		return block.IsMonth() || slices.ContainsFunc(ofMonths, covers)
	})
	for _, block := range slices.Sorted(maps.Keys(days))[min(len(days), mostDays):] {
		delete(days, block)
	}
	ofDays, err := r.shop.Rollups.Read(ctx, name, days)
	return append(ofMonths, ofDays...), err
}
