package summary

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"recs/internal/events/event"
)

const (
	// maxPurchaseLines bounds a visitor's summary, and keeps it under the cluster's 10,000 nested objects.
	maxPurchaseLines = 5000
	// purchaseLineBytes is about the memory that one takes.
	purchaseLineBytes = 64
	// wholeOrder stands in place of a product, for an order's total.
	wholeOrder = 0
)

// purchases are one visitor's. An order may be reported many times, whole or a product at a time.
// Past the limit the first lines by their hashes are kept, so the order of arrival decides nothing.
type purchases struct {
	// lines may repeat and pass the limit until they are settled.
	lines   []purchaseLine
	settled int
}

// purchaseLine is what one event says of one product of an order, or of its total.
type purchaseLine struct {
	// order and product are hashes of the ids.
	order, product uint64
	public         bool
	currency       string
	at             int64
	amount         float64
}

// order is one that counts once.
type order struct {
	at       int64
	currency string
	revenue  float64
}

func (p *purchases) add(e *event.Event, at int64) {
	total := purchaseLine{
		order:    xxh3.HashString(cmp.Or(e.OrderID, e.ID)),
		product:  wholeOrder,
		public:   e.IsPublic(),
		currency: strings.Clone(e.Currency),
		at:       at,
		amount:   e.Total,
	}
	p.lines = append(p.lines, total)

	amounts := make(map[string]float64)
	for item := range e.Products {
		amounts[item.ProductID] += item.Revenue()
	}
	for product, amount := range amounts {
		line := total
		line.product = xxh3.HashString(product)
		line.amount = amount
		p.lines = append(p.lines, line)
	}
	if len(p.lines) > 2*max(p.settled, smallSet) {
		p.settle()
	}
}

// compareReports sorts by order, and puts first the reports to believe: trusted ones, then those with a currency.
func compareReports(a, b purchaseLine) int {
	switch {
	case a.order != b.order:
		return cmp.Compare(a.order, b.order)
	case a.public == b.public:
		return strings.Compare(b.currency, a.currency)
	case a.public:
		return 1
	}
	return -1
}

func compareLines(a, b purchaseLine) int {
	return cmp.Or(compareReports(a, b), cmp.Compare(a.product, b.product))
}

// settle sorts the lines, and makes one of those that repeat: at the earliest time, with the greatest amount.
func (p *purchases) settle() {
	slices.SortFunc(p.lines, compareLines)
	kept := p.lines[:0]
	for _, line := range p.lines {
		if len(kept) == 0 || compareLines(kept[len(kept)-1], line) != 0 {
			kept = append(kept, line)
			continue
		}
		same := &kept[len(kept)-1]
		same.at = min(same.at, line.at)
		same.amount = max(same.amount, line.amount)
	}
	p.lines = kept[:min(len(kept), maxPurchaseLines)]
	p.settled = len(p.lines)
}

// orders are sorted by time.
func (p *purchases) orders() []order {
	p.settle()
	var orders []order
	for lines := range runsOf(p.lines, func(a, b purchaseLine) bool { return a.order == b.order }) {
		orders = append(orders, orderOf(lines))
	}
	slices.SortStableFunc(orders, func(a, b order) int { return cmp.Compare(a.at, b.at) })
	return orders
}

// orderOf takes its time from the earliest report, and its revenue from the most credible that gives any.
func orderOf(lines []purchaseLine) order {
	var o order
	for _, line := range lines {
		o.at = earlier(o.at, line.at)
	}
	for report := range runsOf(lines, func(a, b purchaseLine) bool { return compareReports(a, b) == 0 }) {
		o.currency = report[0].currency
		o.revenue = revenueOf(report)
		if o.revenue != 0 {
			break
		}
	}
	return o
}

// revenueOf is that of the products, or where they have no prices the total, as for one event.
func revenueOf(lines []purchaseLine) float64 {
	var products, total float64
	for _, line := range lines {
		if line.product == wholeOrder {
			total = line.amount
		} else {
			products += line.amount
		}
	}
	return cmp.Or(products, total)
}

// runsOf yields each run of neighbours that belong together.
func runsOf(lines []purchaseLine, together func(a, b purchaseLine) bool) iter.Seq[[]purchaseLine] {
	return func(yield func([]purchaseLine) bool) {
		start := 0
		for end := 1; end <= len(lines); end++ {
			if end < len(lines) && together(lines[start], lines[end]) {
				continue
			}
			if !yield(lines[start:end]) {
				return
			}
			start = end
		}
	}
}
