package audience

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// customerSet has the key of each customer.
type customerSet map[event.Key]struct{}

func (s customerSet) add(key event.Key) {
	s[key] = struct{}{}
}

// Count is the number of customers who acted in a period. One with no ends has the undated events too.
func (a Audience) Count(ctx context.Context, span period.Period) (int64, error) {
	actions := cluster.All(storage.Actions(), storage.During(span))
	events, err := a.events.CountByDay(ctx, actions)
	if err != nil {
		return 0, err
	}
	maps.DeleteFunc(events, func(day storage.Day, _ int64) bool { return !isWithin(day, span) })

	customers := make(customerSet)
	var others []string
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		others, err = a.events.Values(groupCtx, storage.EventCustomer, cluster.All(actions, outside(events)))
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
	return int64(len(customers)), nil
}

func isWithin(day storage.Day, span period.Period) bool {
	endsInTime := span.Until.IsZero() || !day.End().After(span.Until)
	return endsInTime && !day.Start().Before(span.Since)
}

// outside matches the events before the first of some days, after the last, or of no time.
func outside(events map[storage.Day]int64) cluster.Query {
	days := slices.Sorted(maps.Keys(events))
	if len(days) == 0 {
		return cluster.Query{}
	}
	return cluster.Not(storage.During(spanning(days)))
}

// spanning is the period from the first of some sorted days to the last.
func spanning(days []storage.Day) period.Period {
	return period.Period{Since: days[0].Start(), Until: days[len(days)-1].End()}
}

// addWholeDays takes each day from the store if it is current there, and else from its events.
func (a Audience) addWholeDays(ctx context.Context, customers customerSet, events map[storage.Day]int64) error {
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
