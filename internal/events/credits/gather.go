package credits

import (
	"context"
	"strconv"

	"recs/internal/base/intern"
	"recs/internal/cluster"
	"recs/internal/events/attribution"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// shoppers are the visits and the customers of some events.
type shoppers struct {
	visits, customers intern.Table
}

func (s *shoppers) add(e *event.Event) {
	if e.Visit != event.NoKey {
		s.visits.Add(strconv.FormatInt(int64(e.Visit), 10))
	}
	if e.CustomerID != "" && !e.Unsigned {
		s.customers.Add(e.CustomerID)
	}
}

// queries match those of their events that also match only. Some may match an event twice.
func (s *shoppers) queries(only cluster.Query) []cluster.Query {
	inVisits := among{field: storage.EventVisit, values: s.visits.All(), only: only}
	ofCustomers := among{field: storage.EventCustomer, values: s.customers.All(), only: only}
	return append(inVisits.queries(), ofCustomers.queries()...)
}

// gather gives a book each sale that some changes bear on, with all that is needed to credit it.
func (k Keeper) gather(ctx context.Context, changed changes, book *attribution.Book) error {
	if changed.everything {
		return k.events.Each(ctx, creditable(), func(e *storage.StoredEvent) error {
			book.Add(&e.Event)
			return nil
		})
	}
	var clickers, buyers shoppers
	var orders intern.Table
	for _, order := range changed.orders {
		orders.Add(order)
	}
	add := func(e *event.Event) {
		if e.IsListClick() {
			clickers.add(e)
			return
		}
		book.Add(e)
		buyers.add(e)
		if e.Type == event.Purchase && e.OrderID != "" {
			orders.Add(e.OrderID)
		}
	}
	if err := k.read(ctx, add, cluster.All(creditable(), storage.Stamped(changed.eventsFrom, 0))); err != nil {
		return err
	}
	if err := k.read(ctx, add, clickers.queries(storage.CartsAndPurchases())...); err != nil {
		return err
	}
	purchases := cluster.Term(storage.EventType, event.Purchase)
	otherReports := among{field: storage.EventOrder, values: orders.All(), only: purchases}
	if err := k.read(ctx, add, otherReports.queries()...); err != nil {
		return err
	}
	return k.read(ctx, book.Add, buyers.queries(storage.ListClicks())...)
}

func (k Keeper) read(ctx context.Context, visit func(*event.Event), queries ...cluster.Query) error {
	for _, query := range queries {
		err := k.events.EachOfFew(ctx, query, func(e *storage.StoredEvent) error {
			visit(&e.Event)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
