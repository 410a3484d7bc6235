package credits

import (
	"context"
	"maps"

	"recs/internal/base/intern"
	"recs/internal/cluster"
	"recs/internal/events/attribution"
	"recs/internal/lists/credit"
	"recs/internal/lists/returns"
	"recs/internal/storage"
)

// reprice gives each credit whose order was imported the revenue of its lines.
func (k Keeper) reprice(ctx context.Context, credits []attribution.Credit) error {
	var orders intern.Table
	for i := range credits {
		if credits[i].OrderID != "" {
			orders.Add(credits[i].OrderID)
		}
	}
	linesOf := make(map[string][]attribution.Line)
	var customers intern.Table
	for some := range cluster.TermChunks(orders.All()) {
		err := k.lines.Each(ctx, cluster.Terms(storage.LineOrder, some), func(stored *storage.StoredLine) {
			line := stored.Priced()
			linesOf[line.Order] = append(linesOf[line.Order], line)
			if !returns.IsCreditFinal(&line.Line) {
				customers.Add(line.Customer)
			}
		})
		if err != nil {
			return err
		}
	}
	if err := k.applyCreditNotes(ctx, customers.All(), linesOf); err != nil {
		return err
	}
	for i := range credits {
		credits[i].Reprice(linesOf[credits[i].OrderID])
	}
	return nil
}

// applyCreditNotes sets each line's Credited as the next sync will, which the report need not wait for.
func (k Keeper) applyCreditNotes(ctx context.Context, customers []string, linesOf map[string][]attribution.Line) error {
	unplaced := make(map[returns.Credit]float64)
	for some := range cluster.TermChunks(customers) {
		takenBack, err := credit.Preview(ctx, k.lines, some)
		if err != nil {
			return err
		}
		maps.Copy(unplaced, takenBack)
	}
	for _, lines := range linesOf {
		for i := range lines {
			line := &lines[i].Line
			if line.IsSale() && !returns.IsCreditFinal(line) {
				line.Credited = unplaced[returns.CreditOn(line)]
				delete(unplaced, returns.CreditOn(line))
			}
		}
	}
	return nil
}
