package credit

import (
	"context"
	"maps"
	"slices"

	"recs/internal/cluster"
	"recs/internal/lists/basket"
	"recs/internal/lists/returns"
	"recs/internal/storage"
)

// settlement works out some customers' credits, and writes those that differ from the stored ones.
type settlement struct {
	lines  Lines
	ledger *returns.Ledger
	// held are the lines that have a credit or may get one, by their documents' ids.
	held map[string]*storage.StoredLine
}

// begin reads the notes of some customers, and the lines that have their credits.
func begin(ctx context.Context, lines Lines, customers scope) (*settlement, error) {
	s := &settlement{lines: lines, ledger: returns.NewLedger(), held: make(map[string]*storage.StoredLine)}
	err := s.each(ctx, customers.narrow(notesAndCredits()), func(line *storage.StoredLine) {
		if returns.MayBeCreditNote(&line.Line) {
			s.ledger.AddNote(&line.Line)
		}
		s.hold(line)
	})
	return s, err
}

func notesAndCredits() cluster.Query {
	return cluster.Any(storage.MayBeCreditNotes(), cluster.Exists(storage.LineCredited))
}

func (s *settlement) each(ctx context.Context, query cluster.Query, visit func(*storage.StoredLine)) error {
	return s.lines.Each(ctx, cluster.All(query, storage.StampedLines()), visit)
}

// hold keeps a line if its credit may change, and reports whether it does.
func (s *settlement) hold(line *storage.StoredLine) bool {
	hasCredit := line.Credited != 0 && !returns.IsCreditFinal(&line.Line)
	if !hasCredit && !s.ledger.MayCredit(&line.Line) {
		return false
	}
	kept := line.Clone()
	s.held[kept.DocumentID()] = kept
	return true
}

// readAll visits every line but those that it holds.
func (s *settlement) readAll(ctx context.Context, visit func(*storage.StoredLine)) error {
	// The lines that begin held are met again, unless they were deleted since.
	clear(s.held)
	return s.each(ctx, cluster.Query{}, func(line *storage.StoredLine) {
		s.ledger.AddLine(&line.Line)
		if !s.hold(line) {
			visit(line)
		}
	})
}

// readRelated reads just the lines that bear on the notes.
func (s *settlement) readRelated(ctx context.Context) error {
	voids := cluster.Term(storage.LineOrderCancelled, true)
	notNegative := cluster.Not(cluster.Range(storage.LineQuantity, cluster.Bounds{Below: 0}))
	if err := s.readOrders(ctx, s.ledger.NoteOrders(), cluster.Any(notNegative, voids)); err != nil {
		return err
	}
	s.ledger.DropOrdinaryReturns()
	for _, query := range salesQueries(s.ledger.Returned()) {
		err := s.each(ctx, query, func(line *storage.StoredLine) {
			s.ledger.AddLine(&line.Line)
			s.hold(line)
		})
		if err != nil {
			return err
		}
	}
	return s.readOrders(ctx, s.ledger.SaleOrders(), voids)
}

func (s *settlement) readOrders(ctx context.Context, orders []string, query cluster.Query) error {
	add := func(line *storage.StoredLine) { s.ledger.AddLine(&line.Line) }
	for some := range cluster.TermChunks(orders) {
		if err := s.each(ctx, cluster.All(cluster.Terms(storage.LineOrder, some), query), add); err != nil {
			return err
		}
	}
	return nil
}

// salesQueries match at least each customer's lines of the products that they returned. Neither field is
// indexed, so each query passes over all lines; but the more customers share one, the more it matches in vain.
func salesQueries(returned map[string][]string) []cluster.Query {
	const usualQueries, fewestCustomers, mostTerms = 24, 20, 5000
	customers := slices.Sorted(maps.Keys(returned))
	share := max(len(customers)/usualQueries, fewestCustomers)
	var queries []cluster.Query
	var some []string
	products := make(map[string]bool)
	for i, customer := range customers {
		some = append(some, customer)
		for _, product := range returned[customer] {
			products[product] = true
		}
		if len(some) < share && len(some)+len(products) < mostTerms && i+1 < len(customers) {
			continue
		}
		ofProducts := cluster.AnyOf(storage.LineProduct, slices.Sorted(maps.Keys(products)))
		queries = append(queries, cluster.All(cluster.Terms(storage.LineCustomer, some), ofProducts))
		some = nil
		clear(products)
	}
	return queries
}

// write puts each credit on the first line of its sale, and takes it off any other. The held lines follow.
func (s *settlement) write(ctx context.Context) (storage.Crediting, error) {
	unplaced := s.ledger.Credits()
	var changed []*storage.StoredLine
	for _, id := range slices.Sorted(maps.Keys(s.held)) {
		line := s.held[id]
		quantity := 0.0
		if credit := returns.CreditOn(&line.Line); line.IsSale() {
			quantity = unplaced[credit]
			delete(unplaced, credit)
		}
		if basket.Units(quantity) != basket.Units(line.Credited) {
			line.Credited = quantity
			changed = append(changed, line)
		}
	}
	return s.lines.WriteCredits(ctx, changed)
}
