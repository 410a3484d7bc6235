package basket

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"recs/internal/intern"
)

// Line is an order line.
type Line struct {
	Order, Product, Customer, Seller string
	Quantity                         float64
	// Time is in epoch milliseconds, or 0.
	Time                      int64
	Cancelled, OrderCancelled bool
	// SeqNo is the stored line's sequence number.
	SeqNo int64
}

// Builder regroups some of a set's orders from all of their lines. It copies the strings it keeps.
type Builder struct {
	set *Set
	// drafts become the set's orders. Until then, Start is the head of an order's chain of entries, plus one.
	drafts []Order
	notes  []note
	// entries come in blocks, so that growing never copies ten million of them.
	entries            [][]entry
	customers, sellers intern.Table
	sales              []Sale
	seen               []bool
	last               uint32
}

// note is what a draft needs beyond an order.
type note struct {
	customer uint32
	voided   bool
}

type entry struct {
	product, next uint32
	// units are millionths, so that fractions cancel exactly.
	units int64
}

const entryBlock = 1 << 16

// NewBuilder leaves the set's orders as they are until Finish.
func NewBuilder(set *Set) *Builder {
	b := &Builder{set: set, drafts: make([]Order, len(set.Orders), cap(set.Orders)), notes: make([]note, len(set.Orders), cap(set.Orders))}
	b.customers.Add("")
	return b
}

// Add takes a line, in any order.
func (b *Builder) Add(line *Line) {
	// An order's lines mostly come together.
	if len(b.drafts) == 0 || b.set.OrderIDs.At(b.last) != line.Order {
		if b.last = b.set.OrderIDs.Add(line.Order); int(b.last) == len(b.drafts) {
			b.drafts, b.notes = append(b.drafts, Order{}), append(b.notes, note{})
		}
	}
	order, noted := &b.drafts[b.last], &b.notes[b.last]
	order.Lines++
	order.Checksum += line.SeqNo
	noted.voided = noted.voided || line.OrderCancelled
	if line.Time != 0 && (order.Time == 0 || line.Time < order.Time) {
		order.Time = line.Time
	}
	if line.Customer != "" && (noted.customer == 0 || line.Customer < b.customers.At(noted.customer)) {
		noted.customer, order.Customer = b.customers.Add(line.Customer), CustomerOf(line.Customer)
	}
	if line.Product == "" {
		return
	}
	product := b.set.Products.Add(line.Product)
	b.noteSale(product, Sale{line.Seller, line.Time})
	if !line.Cancelled {
		order.Start = b.push(entry{product, order.Start, int64(math.Floor(line.Quantity*1e6 + 0.5))})
	}
}

func (b *Builder) noteSale(product uint32, sale Sale) {
	for int(product) >= len(b.sales) {
		b.sales, b.seen = append(b.sales, Sale{}), append(b.seen, false)
	}
	b.seen[product] = true
	if sale.Seller == "" {
		return
	}
	known := &b.sales[product]
	sale.Seller = b.sellers.At(b.sellers.Add(sale.Seller))
	*known = known.Later(sale)
}

func (b *Builder) push(e entry) uint32 {
	if len(b.entries) == 0 || len(b.entries[len(b.entries)-1]) == entryBlock {
		b.entries = append(b.entries, make([]entry, 0, entryBlock))
	}
	block := &b.entries[len(b.entries)-1]
	*block = append(*block, e)
	return uint32((len(b.entries)-1)*entryBlock + len(*block))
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
func (b *Builder) CustomerID(order uint32) string { return b.customers.At(b.notes[order].customer) }

// Finish replaces the orders that were given lines, and returns those that now differ. Variants
// count as their parents. If the builder saw all lines, orders that were given none are deleted.
func (b *Builder) Finish(parents map[string]string, sawAll bool) (changed []uint32) {
	set := b.set
	counted := make([]uint32, set.Products.Len())
	for product := range counted {
		counted[product] = uint32(product)
		if parent, ok := parents[set.Products.At(uint32(product))]; ok {
			counted[product] = set.Products.Add(parent)
		}
	}
	items := make([]uint32, 0, max(len(set.Items), len(b.entries)*entryBlock))
	var lines []entry
	for number := range uint32(len(b.drafts)) {
		var old Order
		var oldBasket []uint32
		if int(number) < len(set.Orders) {
			old, oldBasket = set.Orders[number], set.Basket(number)
		}
		order, start := b.drafts[number], len(items)
		if order.Lines == 0 && !sawAll {
			order, items = old, append(items, oldBasket...)
		} else {
			lines = b.linesOf(lines[:0], number)
			items = appendKept(items, lines, counted)
			if order.Size = uint32(len(items) - start); order.Size > MaxProducts {
				items = items[:start]
			}
			if order.Start = old.Start; order != old || !slices.Equal(items[start:], oldBasket) {
				changed = append(changed, number)
			}
		}
		order.Start = uint32(start)
		b.drafts[number] = order
	}
	set.Orders, set.Items, b.drafts, b.entries = b.drafts, items, nil, nil
	return changed
}

func (b *Builder) linesOf(lines []entry, order uint32) []entry {
	for next := b.drafts[order].Start; next != 0 && !b.notes[order].voided; next = lines[len(lines)-1].next {
		lines = append(lines, b.entries[(next-1)/entryBlock][(next-1)%entryBlock])
	}
	return lines
}

// appendKept appends, sorted and once each, the products whose quantities add up to more than zero.
func appendKept(items []uint32, lines []entry, counted []uint32) []uint32 {
	slices.SortFunc(lines, func(a, b entry) int { return cmp.Compare(a.product, b.product) })
	start := len(items)
	var net int64
	for i, line := range lines {
		net += line.units
		if i+1 < len(lines) && lines[i+1].product == line.product {
			continue
		}
		if net > 0 {
			items = append(items, counted[line.product])
		}
		net = 0
	}
	slices.Sort(items[start:])
	return items[:start+len(slices.Compact(items[start:]))]
}

// Restore appends an order that was grouped earlier.
func (s *Set) Restore(id string, order Order, products iter.Seq[string]) {
	s.OrderIDs.Add(id)
	order.Start = uint32(len(s.Items))
	for product := range products {
		s.Items = append(s.Items, s.Products.Add(product))
	}
	slices.Sort(s.Items[order.Start:])
	if order.Size <= MaxProducts {
		order.Size = uint32(len(s.Items)) - order.Start
	}
	s.Orders = append(s.Orders, order)
}
