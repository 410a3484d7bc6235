// Package audience counts the distinct customers of a period, exactly.
//
// A cluster can only estimate that number, or list every customer, which is slow. So the customers of each closed
// day are stored as hashes, and a count unites those of its days. Each has their first and last hour of the day,
// which tells who came before or after any hour. A stored day is believed only while it has as many events as the
// index, so a count never rests on a day that an event has since entered or left.
package audience

import (
	"context"
	"maps"
	"slices"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// One grouping takes days up to these limits, so that its answer mostly fits a page.
const (
	batchEvents = 60_000
	batchDays   = 100
)

// Audience keeps and counts one shop's customers by day.
type Audience struct {
	events eventIndex
	days   dayStore
}

// eventIndex is the part of storage.Events that is needed here.
type eventIndex interface {
	CountByDay(ctx context.Context, query cluster.Query) (map[storage.Day]int64, error)
	EachCustomerOfEachHour(ctx context.Context, query cluster.Query, visit func(string, time.Time)) error
	Values(ctx context.Context, field string, query cluster.Query) ([]string, error)
}

// dayStore is the part of storage.CustomerDays that is needed here.
type dayStore interface {
	Replace(ctx context.Context, days []storage.CustomerDay) error
	Counts(ctx context.Context) (map[storage.Day]int64, error)
	EachCustomer(
		ctx context.Context, events map[storage.Day]int64, span period.Period, visit func(event.Key),
	) ([]storage.Day, error)
}

// New sends no request.
func New(shop *storage.Shop) Audience {
	return Audience{events: shop.Events, days: shop.CustomerDays}
}

// batches cuts days, which have so many events each, into runs that can be grouped at once.
func batches(events map[storage.Day]int64) [][]storage.Day {
	var all [][]storage.Day
	var batch []storage.Day
	var size int64
	for _, day := range slices.Sorted(maps.Keys(events)) {
		isFull := size+events[day] > batchEvents || len(batch) == batchDays
		if isFull && len(batch) > 0 {
			all = append(all, batch)
			batch = nil
			size = 0
		}
		batch = append(batch, day)
		size += events[day]
	}
	if len(batch) > 0 {
		all = append(all, batch)
	}
	return all
}

// actionsOn matches what shoppers did on some days.
func actionsOn(days []storage.Day) cluster.Query {
	return cluster.All(storage.Actions(), storage.OnDays(days))
}
