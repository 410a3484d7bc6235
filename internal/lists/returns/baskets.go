package returns

import "recs/internal/lists/basket"

// Baskets groups lines in memory, and sets the credit notes among them against their sales.
type Baskets struct {
	Set     *basket.Set
	Builder *basket.Builder
	ledger  *Ledger
}

// NewBaskets is empty.
func NewBaskets() *Baskets {
	set := new(basket.Set)
	return &Baskets{Set: set, Builder: basket.NewBuilder(set), ledger: NewLedger()}
}

// Add takes a line, in any order. It may change the line.
func (b *Baskets) Add(line *basket.Line) {
	if MayBeCreditNote(line) {
		b.ledger.AddNote(line)
	}
	if !IsCreditFinal(line) {
		line.Credited = 0
	}
	b.Builder.Add(line)
}

// Settle comes after the last Add. Only if there are credit notes does it call reread, for all lines once more.
func (b *Baskets) Settle(reread func(visit func(*basket.Line)) error) error {
	b.ledger.NoteSales(b.Builder.Sold)
	b.ledger.DropOrdinaryReturns()
	if !b.ledger.HasNotes() {
		return nil
	}
	if err := reread(b.ledger.AddLine); err != nil {
		return err
	}
	for credit, quantity := range b.ledger.Credits() {
		b.Builder.Credit(credit.Order, credit.Product, quantity)
	}
	return nil
}
