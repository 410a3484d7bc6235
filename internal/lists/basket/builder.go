package basket

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"recs/internal/base/intern"
)

// Line is an order line.
type Line struct {
	Order, Product, Customer, Seller string
	Quantity                         float64
	// Credited is how much of the product credit notes in other orders have taken back.
	Credited float64
	// Time is in epoch milliseconds, or 0.
	Time                      int64
	Cancelled, OrderCancelled bool
	// Returned says that a cancelled line was sold and came back.
	Returned bool
	// SeqNo is the stored line's sequence number.
	SeqNo int64
}

// IsSale reports whether the line sold its product, even if that came back.
func (l *Line) IsSale() bool {
	return Units(l.Quantity) > 0 && (!l.Cancelled || l.Returned)
}

// Units are millionths of a quantity, in which fractions cancel exactly.
func Units(quantity float64) int64 {
	return int64(math.Floor(quantity*1e6 + 0.5))
}

// Builder regroups some of a set's orders from all of their lines. It copies the strings it keeps.
type Builder struct {
	set *Set
	// drafts become the set's orders. Until then, Start is the head of an order's chain of entries, plus one.
	drafts []Order
	notes  []draftNote
	// entries come in blocks, so that growing never copies ten million of them.
	entries            [][]entry
	customers, sellers intern.Table
	// sales and seen are by product.
	sales []Sale
	seen  []bool
	// lastOrder is the number of the order that was given the last line.
	lastOrder uint32
}

// draftNote is what a draft needs beyond an order.
type draftNote struct {
	customer uint32
	voided   bool
	// expected says that the order is deleted unless it is given a line.
	expected bool
}

// entry is a change to the quantity of a product in an order.
type entry struct {
	product, next uint32
	units         int64
}

const entryBlock = 1 << 16

// NewBuilder leaves the set's orders as they are until Finish.
func NewBuilder(set *Set) *Builder {
	b := &Builder{
		set:    set,
		drafts: make([]Order, len(set.Orders), cap(set.Orders)),
		notes:  make([]draftNote, len(set.Orders), cap(set.Orders)),
	}
	b.customers.Add("")
	return b
}

// Add takes a line, in any order.
func (b *Builder) Add(line *Line) {
	number := b.numberOf(line.Order)
	b.describe(number, line)
	if line.Product == "" {
		return
	}
	product := b.set.Products.Add(line.Product)
	b.noteSale(product, Sale{Seller: line.Seller, Time: line.Time})

	units := Units(line.Quantity)
	switch {
	case !line.Cancelled:
		b.push(number, product, units)
	case line.IsSale():
		b.push(number, product, units)
		b.push(number, product, -units)
	}
	if line.Credited != 0 {
		b.push(number, product, -Units(line.Credited))
	}
}

// Expect has Finish delete an order unless it is given a line.
func (b *Builder) Expect(order string) {
	b.notes[b.numberOf(order)].expected = true
}

// Credit takes back a quantity of a product from an order that was given lines.
func (b *Builder) Credit(order, product string, quantity float64) {
	b.push(b.numberOf(order), b.set.Products.Add(product), -Units(quantity))
}

// Sold reports whether an order was given a sale of a product.
func (b *Builder) Sold(order, product string) bool {
	number, knownOrder := b.set.OrderIDs.Find(order)
	wanted, knownProduct := b.set.Products.Find(product)
	if !knownOrder || !knownProduct {
		return false
	}
	return slices.ContainsFunc(b.appendEntries(nil, number), func(e entry) bool {
		return e.product == wanted && e.units > 0
	})
}

func (b *Builder) numberOf(order string) uint32 {
	// An order's lines mostly come together.
	if len(b.drafts) > 0 && b.set.OrderIDs.At(b.lastOrder) == order {
		return b.lastOrder
	}
	b.lastOrder = b.set.OrderIDs.Add(order)
	if int(b.lastOrder) == len(b.drafts) {
		b.drafts = append(b.drafts, Order{})
		b.notes = append(b.notes, draftNote{})
	}
	return b.lastOrder
}

// describe gives an order the earliest time and the least customer of its lines.
func (b *Builder) describe(number uint32, line *Line) {
	order, note := &b.drafts[number], &b.notes[number]
	order.Lines++
	order.Checksum += line.SeqNo
	note.voided = note.voided || line.OrderCancelled
	if line.Time != 0 && (order.Time == 0 || line.Time < order.Time) {
		order.Time = line.Time
	}
	if line.Customer != "" && (note.customer == 0 || line.Customer < b.customers.At(note.customer)) {
		note.customer = b.customers.Add(line.Customer)
		order.Customer = CustomerOf(line.Customer)
	}
}

func (b *Builder) noteSale(product uint32, sale Sale) {
	for int(product) >= len(b.sales) {
		b.sales = append(b.sales, Sale{})
		b.seen = append(b.seen, false)
	}
	b.seen[product] = true
	if sale.Seller != "" {
		sale.Seller = b.sellers.At(b.sellers.Add(sale.Seller))
		b.sales[product] = b.sales[product].Later(sale)
	}
}

func (b *Builder) push(order, product uint32, units int64) {
	if len(b.entries) == 0 || len(b.entries[len(b.entries)-1]) == entryBlock {
		b.entries = append(b.entries, make([]entry, 0, entryBlock))
	}
	last := len(b.entries) - 1
	b.entries[last] = append(b.entries[last], entry{product: product, next: b.drafts[order].Start, units: units})
	b.drafts[order].Start = uint32(last*entryBlock + len(b.entries[last]))
}

// appendEntries appends none for an order that was voided.
func (b *Builder) appendEntries(entries []entry, order uint32) []entry {
	if b.notes[order].voided {
		return entries
	}
	for next := b.drafts[order].Start; next != 0; {
		e := b.entries[(next-1)/entryBlock][(next-1)%entryBlock]
		entries = append(entries, e)
		next = e.next
	}
	return entries
}

// Sales yields every product that was on a line, with its latest sale.
func (b *Builder) Sales() iter.Seq2[string, Sale] {
	return func(yield func(string, Sale) bool) {
		for product, seen := range b.seen {
			if seen && !yield(b.set.Products.At(uint32(product)), b.sales[product]) {
				return
			}
		}
	}
}

// CustomerID is the customer of an order that was given lines.
func (b *Builder) CustomerID(order uint32) string {
	return b.customers.At(b.notes[order].customer)
}

// Finish replaces the orders that were given lines, and returns those that now differ. Variants
// count as their parents. If the builder saw all lines, orders that were given none are deleted.
func (b *Builder) Finish(parents map[string]string, sawAll bool) (changed []uint32) {
	set := b.set
	countedAs := b.countedAs(parents)
	items := make([]uint32, 0, max(len(set.Items), len(b.entries)*entryBlock))
	var entries []entry
	for number := range uint32(len(b.drafts)) {
		old, oldBasket := b.before(number)
		order := b.drafts[number]
		start := len(items)
		if order.Lines == 0 && !sawAll && !b.notes[number].expected {
			order = old
			items = append(items, oldBasket...)
		} else {
			entries = b.appendEntries(entries[:0], number)
			var returned []uint32
			items, returned = appendKept(items, entries, countedAs)
			order.Size = uint32(len(items) - start)
			if int(order.Size)+len(returned) > MaxProducts {
				returned = nil
			}
			if order.Size > MaxProducts {
				items = items[:start]
			}
			order.Start = old.Start
			sameProducts := slices.Equal(items[start:], oldBasket) && slices.Equal(returned, set.Returned[number])
			if order != old || !sameProducts {
				changed = append(changed, number)
				set.setReturned(number, returned)
			}
		}
		order.Start = uint32(start)
		b.drafts[number] = order
	}
	set.Orders, set.Items = b.drafts, items
	b.drafts, b.entries = nil, nil
	return changed
}

// countedAs has, for each product, itself or its parent.
func (b *Builder) countedAs(parents map[string]string) []uint32 {
	products := &b.set.Products
	counted := make([]uint32, products.Len())
	for product := range uint32(len(counted)) {
		counted[product] = product
		if parent, isVariant := parents[products.At(product)]; isVariant {
			counted[product] = products.Add(parent)
		}
	}
	return counted
}

// before is an order as the set has it, which is zero for a new one.
func (b *Builder) before(number uint32) (Order, []uint32) {
	if int(number) >= len(b.set.Orders) {
		return Order{}, nil
	}
	return b.set.Orders[number], b.set.Basket(number)
}

// appendKept appends, sorted and once each, the products whose quantities add up to
// more than zero. It returns apart those that were sold and are not among them.
func appendKept(items []uint32, entries []entry, countedAs []uint32) (withKept, returned []uint32) {
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.product, b.product) })
	start := len(items)
	var net int64
	sold := false
	for i, e := range entries {
		net += e.units
		sold = sold || e.units > 0
		if i+1 < len(entries) && entries[i+1].product == e.product {
			continue
		}
		if net > 0 {
			items = append(items, countedAs[e.product])
		} else if sold {
			returned = append(returned, countedAs[e.product])
		}
		net, sold = 0, false
	}
	slices.Sort(items[start:])
	kept := slices.Compact(items[start:])
	// A variant that was exchanged for another is no return of their parent.
	returned = slices.DeleteFunc(returned, func(product uint32) bool { return slices.Contains(kept, product) })
	slices.Sort(returned)
	return items[:start+len(kept)], slices.Compact(returned)
}
