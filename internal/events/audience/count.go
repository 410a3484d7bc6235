package audience

import (
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"recs/internal/base/hashset"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// customerSet has the key of each customer.
type customerSet struct {
	keys hashset.Set
}

func (s *customerSet) add(key event.Key) {
	// A key has 63 bits, and the set ignores the lowest of 64.
	s.keys.Add(uint64(key) << 1)
}

// Count is the number of customers who acted in a period. One with no ends has the undated events too.
func (a Audience) Count(ctx context.Context, span period.Period) (int64, error) {
	events, err := a.events.CountByDay(ctx, storage.During(span))
	if err != nil {
		return 0, err
	}
	// The open days are never stored, so they are read with the period's edges.
	open := storage.FirstOpenDay(time.Now())
	maps.DeleteFunc(events, func(day storage.Day, _ int64) bool { return day >= open || !span.Covers(day.Span()) })

	edges := storage.During(span)
	if len(events) > 0 {
		whole := spanning(slices.Sorted(maps.Keys(events)))
		edges = storage.DuringBut(span, whole)
	}

	customers := new(customerSet)
	var others []string
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		others, err = a.events.Values(groupCtx, storage.EventCustomer, cluster.All(storage.Actions(), edges))
		return err
	})
	group.Go(func() error {
		return a.addWholeDays(groupCtx, customers, maps.Clone(events))
	})
	if err := group.Wait(); err != nil {
		return 0, err
	}
	for _, id := range others {
		customers.add(event.CustomerKey(id))
	}
	return int64(customers.keys.Len()), nil
}

// spanning is the period from the first of some sorted days to the last.
func spanning(days []storage.Day) period.Period {
	return period.Period{Since: days[0].Start(), Until: days[len(days)-1].End()}
}

// addWholeDays takes each day from the store if it is current there, and else from its events.
func (a Audience) addWholeDays(ctx context.Context, customers *customerSet, events map[storage.Day]int64) error {
	if len(events) == 0 {
		return nil
	}
	stored, err := a.days.EachCustomer(ctx, events, customers.add)
	if err != nil {
		return err
	}
	for _, day := range stored {
		delete(events, day)
	}
	for _, days := range batches(events) {
		ids, err := a.events.Values(ctx, storage.EventCustomer, actionsOn(days))
		if err != nil {
			return err
		}
		for _, id := range ids {
			customers.add(event.CustomerKey(id))
		}
	}
	return nil
}
