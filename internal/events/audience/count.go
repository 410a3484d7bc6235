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
	events, err := a.events.CountByDay(ctx, storage.During(span.Outward(period.Day)))
	if err != nil {
		return 0, err
	}
	// The open days are never stored, so they are read with the period's edges.
	hours := span.Inward(time.Hour).Within(period.Period{Until: storage.FirstOpenDay(time.Now()).Start()})
	maps.DeleteFunc(events, func(day storage.Day, _ int64) bool { return !canTell(day, hours) })

	edges := storage.During(span)
	if len(events) > 0 {
		days := spanning(slices.Sorted(maps.Keys(events)))
		edges = storage.DuringBut(span, hours.Within(days))
	}

	customers := new(customerSet)
	var others []string
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		others, err = a.events.Values(groupCtx, storage.EventCustomer, cluster.All(storage.Actions(), edges))
		return err
	})
	group.Go(func() error {
		return a.addClosedDays(groupCtx, customers, maps.Clone(events), hours)
	})
	if err := group.Wait(); err != nil {
		return 0, err
	}
	for _, id := range others {
		customers.add(event.CustomerKey(id))
	}
	return int64(customers.keys.Len()), nil
}

// canTell reports whether some whole hours hold a day's first or its last. Of the hours in the middle alone,
// a stored day does not tell whether one who came before and after them also came then.
func canTell(day storage.Day, hours period.Period) bool {
	return hours.Holds(day.Start()) || hours.Holds(day.End().Add(-time.Hour))
}

// spanning is the period from the first of some sorted days to the last.
func spanning(days []storage.Day) period.Period {
	return period.Period{Since: days[0].Start(), Until: days[len(days)-1].End()}
}

// addClosedDays takes some whole hours of each day from the store if it is current there, and else from its events.
func (a Audience) addClosedDays(
	ctx context.Context, customers *customerSet, events map[storage.Day]int64, hours period.Period,
) error {
	if len(events) == 0 {
		return nil
	}
	stored, err := a.days.EachCustomer(ctx, events, hours, customers.add)
	if err != nil {
		return err
	}
	for _, day := range stored {
		delete(events, day)
	}
	for _, days := range batches(events) {
		ids, err := a.events.Values(ctx, storage.EventCustomer, cluster.All(actionsOn(days), storage.During(hours)))
		if err != nil {
			return err
		}
		for _, id := range ids {
			customers.add(event.CustomerKey(id))
		}
	}
	return nil
}
