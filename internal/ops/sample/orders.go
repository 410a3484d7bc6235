package sample

import (
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"time"
)

const (
	mostLines = 5
	// sameSetShare is the chance that a further line is of the first line's set.
	sameSetShare = 0.45
	// One product in newEvery is new. They are the last of the catalogue, and nobody buys them.
	newEvery = 50
)

// orderLayout is the columns of a file of orders. The last has the same value on every line.
type orderLayout struct {
	header    string
	lastValue string
}

var (
	plainLayout = orderLayout{
		header:    "order_id,order_item_id,product_id,seller_id,date,price,currency",
		lastValue: "EUR",
	}
	olistLayout = orderLayout{
		header:    "order_id,order_item_id,product_id,seller_id,shipping_limit_date,price,freight_value",
		lastValue: "4.90",
	}
)

// WriteOrders writes orders of about three lines each as CSV, numbered from first. A shop with
// LongIDs has the columns of Olist's public data, which other tools read too.
func (s Shop) WriteOrders(out io.Writer, first, orders int) {
	layout := plainLayout
	if s.LongIDs {
		layout = olistLayout
	}
	fmt.Fprintln(out, layout.header)

	products := s.catalog()
	for placed := range s.orders(first, orders) {
		date := placed.time.Format(time.DateTime)
		for i, sold := range placed.lines {
			p := products[sold.product]
			fmt.Fprintf(out, "%s,%d,%s,%s,%s,%.2f,%s\n",
				placed.id, i+1, p.id, p.seller, date, p.price, layout.lastValue)
		}
	}
}

// orders yields orders whose lines are each of one unit at the full price.
func (s Shop) orders(first, count int) iter.Seq[order] {
	return func(yield func(order) bool) {
		sold := max(s.Products-s.Products/newEvery, 1)
		random := s.random(uint64(firstOrdersStream + first))
		for number := range count {
			at := s.timeAt(float64(number) / float64(count))
			anchor := s.popularProduct(random, at) % sold
			lines := make([]line, 1+random.IntN(mostLines))
			for i := range lines {
				lines[i] = line{product: s.productOfLine(random, at, anchor, i) % sold, quantity: 1}
			}
			if !yield(order{id: s.id("O", first+number), time: at, lines: lines}) {
				return
			}
		}
	}
}

// productOfLine is the anchor for an order's first line, and then another of its set or any popular product.
func (s Shop) productOfLine(random *rand.Rand, at time.Time, anchor, line int) int {
	fromSameSet := random.Float64() < sameSetShare
	if line == 0 {
		return anchor
	}
	if !fromSameSet {
		return s.popularProduct(random, at)
	}
	setStart := anchor / setSize * setSize
	distance := 1 + skewed(random, setSize-1)
	return setStart + (anchor+distance)%setSize
}
