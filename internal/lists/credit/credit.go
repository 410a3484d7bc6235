// Package credit sets stored credit notes against the sales that they take back.
//
// It writes the quantity onto a line of the sale's order. The engines then need no knowledge of
// credit notes, and a note that comes later, or is deleted, regroups just the order that it bears on.
package credit

import (
	"context"
	"slices"

	"recs/internal/base/intern"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// Lines is the repository of order lines.
type Lines interface {
	Refresh(ctx context.Context) error
	Count(ctx context.Context, query cluster.Query) (int64, error)
	Totals(ctx context.Context, query cluster.Query) (totals cluster.Totals, newestStamp int64, err error)
	Each(ctx context.Context, query cluster.Query, visit func(*storage.StoredLine)) error
	WriteCredits(ctx context.Context, lines []*storage.StoredLine) (storage.Crediting, error)
}

// Settle brings the credits on lines up to date with the notes. last is what it returned before, or zero.
// The lines must have been refreshed.
func Settle(ctx context.Context, lines Lines, last storage.Credits) (storage.Credits, error) {
	before, err := readState(ctx, lines)
	if err != nil || before.Watermark == last.Watermark && before.Lines.Equal(last.Lines) {
		return before, err
	}
	involved, err := lines.Count(ctx, notesAndCredits())
	if err != nil || involved == 0 {
		return before, err
	}
	customers, err := affectedCustomers(ctx, lines, last, before)
	if err != nil || customers.isEmpty() {
		return before, err
	}
	s, err := begin(ctx, lines, customers)
	if err != nil {
		return last, err
	}
	if err := s.readRelated(ctx); err != nil {
		return last, err
	}
	written, err := s.write(ctx)
	if err != nil {
		return last, err
	}
	return stateAfter(ctx, lines, before, written)
}

// SettleAndRead is Settle for a caller that needs every line, which is then read only once.
// It visits each as it is once settled.
func SettleAndRead(
	ctx context.Context, lines Lines, visit func(*storage.StoredLine),
) (storage.Credits, error) {
	before, err := readState(ctx, lines)
	if err != nil {
		return before, err
	}
	s, err := begin(ctx, lines, scope{everyone: true})
	if err != nil {
		return before, err
	}
	if err := s.readAll(ctx, visit); err != nil {
		return before, err
	}
	written, err := s.write(ctx)
	if err != nil {
		return before, err
	}
	for _, line := range s.held {
		visit(line)
	}
	return stateAfter(ctx, lines, before, written)
}

// readState describes the lines as they are, as if all were settled.
func readState(ctx context.Context, lines Lines) (storage.Credits, error) {
	totals, newest, err := lines.Totals(ctx, storage.StampedLines())
	return storage.Credits{Watermark: newest + 1, Lines: totals}, err
}

// stateAfter counts the settlement's own writes as settled, if there were no others.
func stateAfter(
	ctx context.Context, lines Lines, before storage.Credits, written storage.Crediting,
) (storage.Credits, error) {
	if written.Conflicts > 0 {
		// The next settlement looks at everything.
		return storage.Credits{}, nil
	}
	if written.Replaced.Count == 0 {
		return before, nil
	}
	settled := before
	settled.Lines.Count -= written.Replaced.Count
	settled.Lines.Checksum -= written.Replaced.Checksum
	if err := lines.Refresh(ctx); err != nil {
		return settled, err
	}
	after, err := readState(ctx, lines)
	expected := cluster.Totals{Count: before.Lines.Count, Checksum: before.Lines.Checksum + written.Raised}
	if err != nil || !after.Lines.Equal(expected) {
		return settled, err
	}
	return after, nil
}

// mostNewLines is about where finding the customers of new lines costs as much as settling everyone.
const mostNewLines = 20_000

// affectedCustomers are those on whose notes the lines since last may bear.
func affectedCustomers(ctx context.Context, lines Lines, last, now storage.Credits) (scope, error) {
	everyone := scope{everyone: true}
	if last.Watermark == 0 || now.Lines.Count-last.Lines.Count > mostNewLines {
		return everyone, nil
	}
	older, _, err := lines.Totals(ctx, storage.Stamped(1, last.Watermark))
	if err != nil || !older.Equal(last.Lines) {
		// Some line was overwritten, deleted or late.
		return everyone, err
	}
	customers, err := customersSince(ctx, lines, last.Watermark)
	if len(slices.Collect(cluster.TermChunks(customers))) > 1 {
		return everyone, err
	}
	return scope{customers: customers}, err
}

// customersSince reads the whole orders of the new lines, since a line that voids
// an order, or sells within a note's own order, need not name the customer itself.
func customersSince(ctx context.Context, lines Lines, watermark int64) ([]string, error) {
	var orders, customers intern.Table
	err := lines.Each(ctx, storage.Stamped(watermark, 0), func(line *storage.StoredLine) { orders.Add(line.Order) })
	if err != nil {
		return nil, err
	}
	for some := range cluster.TermChunks(orders.All()) {
		named := cluster.All(cluster.Terms(storage.LineOrder, some), cluster.Exists(storage.LineCustomer))
		if err := lines.Each(ctx, named, func(line *storage.StoredLine) { customers.Add(line.Customer) }); err != nil {
			return nil, err
		}
	}
	return customers.All(), nil
}

// scope is the customers whose notes are looked at.
type scope struct {
	everyone  bool
	customers []string
}

func (s scope) isEmpty() bool {
	return !s.everyone && len(s.customers) == 0
}

func (s scope) narrow(query cluster.Query) cluster.Query {
	if s.everyone {
		return query
	}
	return cluster.All(query, cluster.Terms(storage.LineCustomer, s.customers))
}
