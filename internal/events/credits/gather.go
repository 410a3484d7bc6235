package credits

import (
	"context"
	"strconv"
	"time"

	"recs/internal/base/intern"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/attribution"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// shoppers are the visits and the customers of some events.
type shoppers struct {
	visits, customers intern.Table
	events            int
	// earliest and latest are among the times of the events.
	earliest, latest int64
}

func (s *shoppers) add(e *event.Event) {
	if e.Visit != event.NoKey {
		s.visits.Add(strconv.FormatInt(int64(e.Visit), 10))
	}
	if e.CustomerID != "" && !e.Unsigned {
		s.customers.Add(e.CustomerID)
	}
	if s.events == 0 {
		s.earliest = e.Time
	}
	s.events++
	s.earliest = min(s.earliest, e.Time)
	s.latest = max(s.latest, e.Time)
}

// windowBefore is the time in which a customer's click may be credited with one of the events.
func (s *shoppers) windowBefore() period.Period {
	since := time.UnixMilli(s.earliest).Add(-attribution.Window)
	return period.Period{Since: since, Until: time.UnixMilli(s.latest + 1)}
}

// windowAfter is the time in which a customer's sale may be credited to one of the events.
func (s *shoppers) windowAfter() period.Period {
	until := time.UnixMilli(s.latest + 1).Add(attribution.Window)
	return period.Period{Since: time.UnixMilli(s.earliest), Until: until}
}

// queries match those of their events that also match only, and outside their visits
// only those within a period. Some may match an event twice.
func (s *shoppers) queries(only cluster.Query, within period.Period) []cluster.Query {
	inVisits := among{field: storage.EventVisit, values: s.visits.All(), only: only}
	ofCustomers := among{
		field:  storage.EventCustomer,
		values: s.customers.All(),
		only:   cluster.All(only, storage.During(within)),
	}
	return append(inVisits.queries(), ofCustomers.queries()...)
}

// batch is some events that are followed up together.
type batch struct {
	events int
	leads  *leads
	// sales has their carts and purchases.
	sales *attribution.Book
}

func newBatch() *batch {
	return &batch{leads: new(leads), sales: attribution.NewBook()}
}

func (b *batch) add(e *event.Event) {
	b.events++
	b.leads.adding(b.sales)(e)
}

// eachBatch visits the matches, some at a time. It shows each to see first, unless that is nil.
func (k Keeper) eachBatch(
	ctx context.Context, query cluster.Query, see func(*storage.StoredEvent), visit func(*batch) error,
) error {
	next := newBatch()
	err := k.events.Each(ctx, query, func(e *storage.StoredEvent) error {
		if see != nil {
			see(e)
		}
		next.add(&e.Event)
		if next.events < k.BatchEvents {
			return nil
		}
		full := next
		next = newBatch()
		return visit(full)
	})
	if err != nil || next.events == 0 {
		return err
	}
	return visit(next)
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
	sales := found.clickers.queries(storage.CartsAndPurchases(), found.clickers.windowAfter())
	if err := k.read(ctx, add, sales...); err != nil {
		return err
	}
	if err := k.noteOrdersReportedApart(ctx, found); err != nil {
		return err
	}
	otherReports := among{field: storage.EventOrder, values: found.orders.All(), only: purchases()}
	if err := k.read(ctx, add, otherReports.queries()...); err != nil {
		return err
	}
	return k.read(ctx, book.Add, found.buyers.queries(storage.ListClicks(), found.buyers.windowBefore())...)
}

// noteOrdersReportedApart finds the orders that one report dates within
// the clickers' window, while another, outside it, names one of them.
func (k Keeper) noteOrdersReportedApart(ctx context.Context, found *leads) error {
	inWindow := storage.During(found.clickers.windowAfter())
	orders, err := valuesAmong(ctx, k.events, storage.EventOrder, among{
		field:  storage.EventCustomer,
		values: found.clickers.customers.All(),
		only:   cluster.All(purchases(), cluster.Not(inWindow)),
	})
	if err != nil {
		return err
	}
	orders, err = valuesAmong(ctx, k.events, storage.EventOrder, among{
		field:  storage.EventOrder,
		values: orders,
		only:   cluster.All(purchases(), inWindow),
	})
	for _, order := range orders {
		found.orders.Add(order)
	}
	return err
}

func purchases() cluster.Query {
	return cluster.Term(storage.EventType, event.Purchase)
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
