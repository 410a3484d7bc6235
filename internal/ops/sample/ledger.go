package sample

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"time"
)

const currency = "EUR"

// How many lines have each fate, in percent.
const (
	severalUnits = 14
	discounted   = 18
	returned     = 4
	// The products of one department come back more often.
	oftenReturned         = 16
	oftenReturnedCategory = "16"
)

var discountPercents = []int{10, 20, 30}

type order struct {
	id    string
	time  time.Time
	lines []line
}

type line struct {
	product, quantity, discountPercent int
}

func drawLine(random *rand.Rand, product int) line {
	drawn := line{product: product, quantity: 1}
	if random.IntN(100) < severalUnits {
		drawn.quantity = 2 + skewed(random, 3)
	}
	if random.IntN(100) < discounted {
		drawn.discountPercent = pickSkewed(random, discountPercents)
	}
	return drawn
}

// paid is the price of a unit after the discount.
func (l line) paid(p product) float64 {
	return math.Round(p.price*float64(100-l.discountPercent)) / 100
}

// WriteLedger writes orders with quantities, discounts and returns as CSV: as many as WriteOrders would, and
// also those of the purchases that WriteEvents writes among as many events.
func (s Shop) WriteLedger(out io.Writer, orders, events int) {
	fmt.Fprintln(out, "order_id,order_item_id,product_id,seller_id,date,quantity,price,discount_amount,currency")
	book := ledger{out: out, end: s.End, products: s.catalog(), random: s.random(ledgerStream)}
	for placed := range s.orders(0, orders) {
		for i, plain := range placed.lines {
			placed.lines[i] = drawLine(book.random, plain.product)
		}
		book.writeOrder(placed)
	}
	s.simulateVisits(io.Discard, events, book.writeOrder)
}

type ledger struct {
	out      io.Writer
	end      time.Time
	products []product
	random   *rand.Rand
}

// writeOrder writes a return as a line of its order with a later date and a negative quantity.
func (b ledger) writeOrder(placed order) {
	const format = "%s,%d,%s,%s,%s,%d,%.2f,%.2f,%s\n"
	for i, sold := range placed.lines {
		p := b.products[sold.product]
		discount := (p.price - sold.paid(p)) * float64(sold.quantity)
		date := placed.time.UTC().Format(time.DateTime)
		fmt.Fprintf(b.out, format, placed.id, i+1, p.id, p.seller, date, sold.quantity, p.price, discount, currency)

		back := placed.time.AddDate(0, 0, 3+b.random.IntN(12))
		if b.comesBack(p) && back.Before(b.end) {
			date = back.UTC().Format(time.DateTime)
			fmt.Fprintf(b.out, format, placed.id, i+1, p.id, p.seller, date, -1, sold.paid(p), 0.0, currency)
		}
	}
}

func (b ledger) comesBack(p product) bool {
	if p.category == oftenReturnedCategory {
		return b.random.IntN(100) < oftenReturned
	}
	return b.random.IntN(100) < returned
}
