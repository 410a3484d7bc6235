// Package attribution credits carts and purchases to the list clicks that led to them. It does no I/O,
// and the order in which it is given events decides nothing.
package attribution

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"recs/internal/events/event"
)

// Window is how long a customer's list click can be credited outside its own visit.
const Window = 7 * 24 * time.Hour

// Credit is a cart or a purchase of one product, with the list that it is credited to.
type Credit struct {
	// Sale is the same for all that was added to a cart at once, or bought in one order.
	Sale                   string
	Type, OrderID, Product string
	// Time is that of the cart or the purchase, or 0.
	Time int64
	// Placement, Source and Extra are the click's.
	Placement, Source string
	Extra             []event.Field
	// Quantity, Revenue and Currency are as the event reported them. A cart has no revenue.
	Quantity, Revenue float64
	Currency          string
}

// Book gathers list clicks, carts and purchases. To credit a sale it needs every
// report of it, and the list clicks of those reports' visits and customers.
type Book struct {
	byVisit    map[visitProduct][]*click
	byCustomer map[customerProduct][]*click
	// reports are by Credit.Sale.
	reports map[string][]*report
}

type visitProduct struct {
	visit   event.Key
	product string
}

type customerProduct struct {
	customer, product string
}

// NewBook is empty.
func NewBook() *Book {
	return &Book{
		byVisit:    make(map[visitProduct][]*click),
		byCustomer: make(map[customerProduct][]*click),
		reports:    make(map[string][]*report),
	}
}

// Add copies what it needs of an event. Repeats and other events do no harm.
func (b *Book) Add(e *event.Event) {
	switch {
	case e.IsListClick() && e.ProductID != "":
		b.addClick(newClick(e), strings.Clone(e.ProductID))
	case e.Type == event.Cart || e.Type == event.Purchase:
		r := newReport(e)
		b.reports[r.sale()] = append(b.reports[r.sale()], r)
	}
}

func (b *Book) addClick(c *click, product string) {
	if c.visit != event.NoKey {
		key := visitProduct{visit: c.visit, product: product}
		b.byVisit[key] = append(b.byVisit[key], c)
	}
	if c.customer != "" && c.time != 0 {
		key := customerProduct{customer: c.customer, product: product}
		b.byCustomer[key] = append(b.byCustomer[key], c)
	}
}

// Sales has the Credit.Sale of each cart and purchase so far, credited or not.
func (b *Book) Sales() []string {
	return slices.Collect(maps.Keys(b.reports))
}

// Credits has one for each product of a sale that a list click led to, in no order.
func (b *Book) Credits() []Credit {
	var credits []Credit
	for _, reports := range b.reports {
		credits = append(credits, b.creditSale(reports)...)
	}
	return credits
}

func (b *Book) creditSale(reports []*report) []Credit {
	slices.SortFunc(reports, compareReports)
	if !reports[0].unsigned {
		reports = slices.DeleteFunc(slices.Clone(reports), func(r *report) bool { return r.unsigned })
	}
	var credits []Credit
	for _, sold := range productsOf(reports) {
		if last := b.lastClick(reports, sold); last != nil {
			credits = append(credits, sold.credit(last))
		}
	}
	return credits
}

// lastClick is the last before a product was sold, by the shopper of any of the sale's reports, which must be sorted.
// Anyone can guess an order's id, so an anonymous report neither displaces another's click nor claims one.
func (b *Book) lastClick(reports []*report, sold item) *click {
	if sold.report.isAnonymous() {
		reports = reports[slices.IndexFunc(reports, (*report).isAnonymous):]
	}
	product := sold.product
	until := sold.report.time
	var last *click
	for i, r := range reports {
		if last != nil && r.isAnonymous() && !reports[i-1].isAnonymous() {
			break
		}
		for _, c := range b.byVisit[visitProduct{visit: r.visit, product: product}] {
			if (until == 0 || c.time <= until) && mayBeOneShopper(c.shopper, r.shopper) {
				last = later(last, c)
			}
		}
		for _, c := range b.byCustomer[customerProduct{customer: r.customer, product: product}] {
			if c.time <= until && until-c.time <= Window.Milliseconds() {
				last = later(last, c)
			}
		}
	}
	return last
}

// shopper is whose an event is.
type shopper struct {
	visit event.Key
	// customer is empty if the event names none, or lacks their signature.
	customer string
	unsigned bool
}

func shopperOf(e *event.Event) shopper {
	if e.Unsigned {
		return shopper{visit: e.Visit, unsigned: true}
	}
	return shopper{visit: e.Visit, customer: strings.Clone(e.CustomerID)}
}

// mayBeOneShopper keeps unsigned events apart from a customer's own, since
// merely naming a customer puts an event without a session into their day's visit.
func mayBeOneShopper(a, b shopper) bool {
	return (!a.unsigned || b.customer == "") && (!b.unsigned || a.customer == "")
}

type click struct {
	shopper
	time                  int64
	id, placement, source string
	extra                 []event.Field
}

func newClick(e *event.Event) *click {
	c := &click{
		shopper:   shopperOf(e),
		time:      e.Time,
		id:        strings.Clone(e.ID),
		placement: strings.Clone(e.Placement),
		source:    strings.Clone(e.Source),
	}
	for _, field := range e.Extra {
		c.extra = append(c.extra, event.Field{Name: strings.Clone(field.Name), Value: strings.Clone(field.Value)})
	}
	return c
}

// later takes a nil for no click so far.
func later(last, c *click) *click {
	if last == nil {
		return c
	}
	order := cmp.Or(
		cmp.Compare(c.time, last.time),
		strings.Compare(c.placement, last.placement),
		strings.Compare(c.source, last.source),
		strings.Compare(c.id, last.id),
	)
	if order > 0 {
		return c
	}
	return last
}
