// Package rollup answers the commonest reports from what is stored of each closed day and month, and
// from the events and summaries only for the rest of a period. The answers are the same either way.
//
// A rollup is dropped before any summary of its block is written. It is believed only while its block has as many
// events as it was stored with, and none that awaits the summaries. A block without one is only slower to ask about.
package rollup

import (
	"context"
	"maps"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// leadersKept is how many values a block keeps of a field. It is enough to count them as far as a report does.
const leadersKept = cluster.MaxCountedValues

// Rollups keeps one shop's.
type Rollups struct {
	// Busy and LeadersKept are for tests to lower.
	Busy        int64
	LeadersKept int

	shop *storage.Shop
}

// New sends no request.
func New(shop *storage.Shop) Rollups {
	return Rollups{Busy: storage.BusyEvents, LeadersKept: leadersKept, shop: shop}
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

// without leaves out some spans that rollups tell of. A scope that has any asks for nothing but its period.
func (s Scope) without(spans []period.Period) Scope {
	if len(spans) == 0 {
		return s
	}
	s.Query = storage.DuringBut(s.Period, spans...)
	s.Actions = cluster.All(s.Query, storage.Actions())
	return s
}

func spansOf(rollups []storage.Rollup) []period.Period {
	var spans []period.Period
	for _, rollup := range rollups {
		spans = append(spans, rollup.Block.Span())
	}
	return spans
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
