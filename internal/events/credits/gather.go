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
	var found leads
	for _, order := range changed.orders {
		found.orders.Add(order)
	}
	err := k.read(ctx, found.adding(book), cluster.All(creditable(), storage.Stamped(changed.eventsFrom, 0)))
	if err != nil {
		return err
	}
	return k.follow(ctx, &found, book)
}

// leads say where the events are that some others bear on.
type leads struct {
	clickers, buyers shoppers
	orders           intern.Table
}

func (l *leads) note(e *event.Event) {
	if e.IsListClick() {
		l.clickers.add(e)
		return
	}
	l.buyers.add(e)
	if e.Type == event.Purchase && e.OrderID != "" {
		l.orders.Add(e.OrderID)
	}
}

// adding notes each event, and gives a book those that are sales.
func (l *leads) adding(book *attribution.Book) func(*event.Event) {
	return func(e *event.Event) {
		l.note(e)
		if !e.IsListClick() {
			book.Add(e)
		}
	}
}

// follow gives a book the clickers' sales, every report of the orders, and then the clicks of all who bought.
func (k Keeper) follow(ctx context.Context, found *leads, book *attribution.Book) error {
	add := found.adding(book)
	if err := k.read(ctx, add, found.clickers.queries(storage.CartsAndPurchases())...); err != nil {
		return err
	}
	purchases := cluster.Term(storage.EventType, event.Purchase)
	otherReports := among{field: storage.EventOrder, values: found.orders.All(), only: purchases}
	if err := k.read(ctx, add, otherReports.queries()...); err != nil {
		return err
	}
	return k.read(ctx, book.Add, found.buyers.queries(storage.ListClicks())...)
}

func (k Keeper) read(ctx context.Context, visit func(*event.Event), queries ...cluster.Query) error {
	for _, query := range queries {
		err := k.events.EachOfFew(ctx, cluster.All(query, k.only), func(e *storage.StoredEvent) error {
			visit(&e.Event)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
