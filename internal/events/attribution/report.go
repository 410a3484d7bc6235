package attribution

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"recs/internal/events/event"
)

// report is one event's account of a cart or a purchase.
type report struct {
	shopper
	time                      int64
	id, kind, order, currency string
	public                    bool
	// items has each product once.
	items []item
	// total is the order's, and is kept only if no product has a price.
	total float64
}

type item struct {
	report            *report
	product           string
	quantity, revenue float64
}

func newReport(e *event.Event) *report {
	r := &report{
		shopper: shopperOf(e),
		time:    e.Time,
		id:      strings.Clone(e.ID),
		kind:    event.Cart,
		public:  e.IsPublic(),
	}
	if e.Type == event.Purchase {
		r.kind = event.Purchase
		r.order = strings.Clone(e.OrderID)
		r.currency = strings.Clone(e.Currency)
	}
	for product := range e.Products {
		r.add(product)
	}
	if !slices.ContainsFunc(r.items, func(sold item) bool { return sold.revenue != 0 }) {
		r.total = e.Total
	}
	return r
}

func (r *report) add(product event.Item) {
	place := slices.IndexFunc(r.items, func(known item) bool { return known.product == product.ProductID })
	if place < 0 {
		place = len(r.items)
		r.items = append(r.items, item{report: r, product: strings.Clone(product.ProductID)})
	}
	r.items[place].quantity += cmp.Or(product.Quantity, 1)
	r.items[place].revenue += product.Revenue()
}

// productsOf takes each product from the first report that has it, since some trackers send an event for each.
// Where a report has no prices, each unit gets an equal part of its total, which those events may all repeat.
func productsOf(reports []*report) []item {
	var products []item
	seen := make(map[string]bool)
	unitsUnder := make(map[float64]float64)
	for _, r := range reports {
		for _, sold := range r.items {
			if !seen[sold.product] {
				products = append(products, sold)
				unitsUnder[r.total] += sold.quantity
			}
			seen[sold.product] = true
		}
	}
	for i, sold := range products {
		if total := sold.report.total; total != 0 {
			products[i].revenue = total * sold.quantity / unitsUnder[total]
		}
	}
	return products
}

func (r *report) sale() string {
	if r.order != "" {
		return "order:" + r.order
	}
	return "event:" + r.id
}

// isAnonymous holds for a public report that is no customer's.
func (r *report) isAnonymous() bool {
	return r.public && r.customer == ""
}

// How far a report is believed, most first.
const (
	fromShop = iota
	fromCustomer
	fromAnyone
	lacksSignature
)

func (r *report) standing() int {
	switch {
	case r.unsigned:
		return lacksSignature
	case r.isAnonymous():
		return fromAnyone
	case r.public:
		return fromCustomer
	}
	return fromShop
}

// compareReports puts the most believed first, then the earliest. One with no time is the latest.
func compareReports(a, b *report) int {
	return cmp.Or(
		cmp.Compare(a.standing(), b.standing()),
		cmp.Compare(cmp.Or(a.time, math.MaxInt64), cmp.Or(b.time, math.MaxInt64)),
		strings.Compare(a.id, b.id),
	)
}

func (i item) credit(to *click) Credit {
	r := i.report
	credit := Credit{
		Sale:      r.sale(),
		Type:      r.kind,
		OrderID:   r.order,
		Product:   i.product,
		Time:      r.time,
		Placement: to.placement,
		Source:    to.source,
		Extra:     to.extra,
		Quantity:  i.quantity,
		Currency:  r.currency,
	}
	if r.kind == event.Purchase {
		credit.Revenue = i.revenue
	}
	return credit
}
