// Package returns sets credit notes against their sales, and finds the pairs of products that are often
// returned together. It does no I/O.
package returns

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"recs/internal/lists/basket"
)

// MayBeCreditNote reports whether a line is one, provided that its own order has no sale of its product.
func MayBeCreditNote(line *basket.Line) bool {
	return line.Quantity < 0 && line.Customer != "" && line.Customer != basket.ExcludedCustomer && !line.Cancelled
}

// IsCreditFinal reports whether the credit that is stored on a line must stand as it is.
// A customer who was forgotten has no notes any more, but what they returned stays returned.
func IsCreditFinal(line *basket.Line) bool {
	return line.Customer == "" || line.Customer == basket.ExcludedCustomer
}

// purchase is one customer's buying of one product.
type purchase struct {
	customer, product string
}

// posting is a sale or a credit note.
type posting struct {
	order string
	// time is 0 for an undated line, which thus comes before all others.
	time  int64
	units int64
}

// Place is a product within an order.
type Place struct {
	Order, Product string
}

// Ledger sets each credit note against its customer's latest order of the product, up to the note's time.
// Give it the notes first, and then, in any order, their orders' lines, their customers' sales, and the
// lines that void any of those orders. Other lines, and repeats of lines, do no harm.
type Ledger struct {
	notes map[purchase][]posting
	sales map[purchase][]posting
	// soldInOwnOrder has a key for each note's place.
	soldInOwnOrder map[Place]bool
	voided         map[string]bool
}

// NewLedger is empty.
func NewLedger() *Ledger {
	return &Ledger{
		notes:          make(map[purchase][]posting),
		sales:          make(map[purchase][]posting),
		soldInOwnOrder: make(map[Place]bool),
		voided:         make(map[string]bool),
	}
}

// AddNote takes, once, a line for which MayBeCreditNote holds.
func (l *Ledger) AddNote(line *basket.Line) {
	key := purchase{customer: strings.Clone(line.Customer), product: strings.Clone(line.Product)}
	note := posting{order: strings.Clone(line.Order), time: line.Time, units: -basket.Units(line.Quantity)}
	l.notes[key] = append(l.notes[key], note)
	l.soldInOwnOrder[Place{Order: note.order, Product: key.product}] = false
}

// AddLine takes a line that may bear on the notes.
func (l *Ledger) AddLine(line *basket.Line) {
	if line.OrderCancelled && !l.voided[line.Order] {
		l.voided[strings.Clone(line.Order)] = true
	}
	if !line.IsSale() {
		return
	}
	if _, hasNote := l.soldInOwnOrder[Place{Order: line.Order, Product: line.Product}]; hasNote {
		l.soldInOwnOrder[Place{Order: strings.Clone(line.Order), Product: strings.Clone(line.Product)}] = true
	}
	if l.MayCredit(line) {
		key := purchase{customer: strings.Clone(line.Customer), product: strings.Clone(line.Product)}
		l.sales[key] = append(l.sales[key], posting{order: strings.Clone(line.Order), time: line.Time})
	}
}

// MayCredit reports whether a line is a sale that a note may be set against.
func (l *Ledger) MayCredit(line *basket.Line) bool {
	return line.IsSale() && l.notes[purchase{customer: line.Customer, product: line.Product}] != nil
}

// NoteSales stands in for the lines of the notes' own orders, where those are at hand in another form.
func (l *Ledger) NoteSales(sold func(order, product string) bool) {
	for place := range l.soldInOwnOrder {
		if sold(place.Order, place.Product) {
			l.soldInOwnOrder[place] = true
		}
	}
}

// DropOrdinaryReturns forgets the notes whose own order is known to have sold the product.
func (l *Ledger) DropOrdinaryReturns() {
	for key, notes := range l.notes {
		notes = slices.DeleteFunc(notes, func(note posting) bool {
			return l.soldInOwnOrder[Place{Order: note.order, Product: key.product}]
		})
		if len(notes) == 0 {
			delete(l.notes, key)
		} else {
			l.notes[key] = notes
		}
	}
}

// HasNotes reports whether there is anything to set against a sale.
func (l *Ledger) HasNotes() bool {
	return len(l.notes) > 0
}

// NoteOrders are the orders that the notes are in.
func (l *Ledger) NoteOrders() []string {
	return ordersOf(l.notes)
}

// SaleOrders are the orders that the notes may be set against.
func (l *Ledger) SaleOrders() []string {
	return ordersOf(l.sales)
}

func ordersOf(postings map[purchase][]posting) []string {
	orders := make(map[string]bool)
	for _, ofPurchase := range postings {
		for _, p := range ofPurchase {
			orders[p.order] = true
		}
	}
	return slices.Sorted(maps.Keys(orders))
}

// Returned has the products of each customer's notes.
func (l *Ledger) Returned() map[string][]string {
	products := make(map[string][]string)
	for key := range l.notes {
		products[key.customer] = append(products[key.customer], key.product)
	}
	return products
}

// Credit is what one customer's notes take back from an order.
type Credit struct {
	Place
	Customer string
}

// CreditOn is the credit that a line may bear.
func CreditOn(line *basket.Line) Credit {
	return Credit{Place: Place{Order: line.Order, Product: line.Product}, Customer: line.Customer}
}

// Credits has the quantity of each.
func (l *Ledger) Credits() map[Credit]float64 {
	units := make(map[Credit]int64)
	for key, notes := range l.notes {
		sales := slices.DeleteFunc(l.sales[key], func(sale posting) bool { return l.voided[sale.order] })
		slices.SortFunc(sales, func(a, b posting) int {
			return cmp.Or(cmp.Compare(a.time, b.time), strings.Compare(a.order, b.order))
		})
		l.sales[key] = sales
		for _, note := range notes {
			if l.voided[note.order] || l.soldInOwnOrder[Place{Order: note.order, Product: key.product}] {
				continue
			}
			later, _ := slices.BinarySearchFunc(sales, note.time+1, func(sale posting, time int64) int {
				return cmp.Compare(sale.time, time)
			})
			if later > 0 {
				place := Place{Order: sales[later-1].order, Product: key.product}
				units[Credit{Place: place, Customer: key.customer}] += note.units
			}
		}
	}
	quantities := make(map[Credit]float64, len(units))
	for credit, sum := range units {
		quantities[credit] = float64(sum) / float64(basket.Units(1))
	}
	return quantities
}
