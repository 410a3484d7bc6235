package normalize

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/events/event"
	"recs/internal/files/input"
	"recs/internal/privacy/pseudonym"
)

// largestAmount is far above any price or quantity, and keeps sums of squares finite.
const largestAmount = 1e12

// details are the keys that only lists, carts and purchases have.
// They are looked for apart, so that searches and views pay nothing for them.
type details struct {
	anchor, source, holdout, visitor gjson.Result
	orderID, currency                gjson.Result
	quantity, price, total           gjson.Result
}

// read takes from an object what the details still lack.
func (d *details) read(object gjson.Result) {
	for name, value := range object.ForEach {
		d.take(name.Str, value)
	}
}

func (d *details) take(name string, value gjson.Result) {
	var buffer [32]byte
	if into := d.placeOf(appendPlain(buffer[:0], name)); into != nil {
		fillDetail(into, value)
	}
}

// readItem is read for one of an event's items, which in Google Retail has its price further in.
func (d *details) readItem(item gjson.Result) {
	d.read(item)
	if product := item.Get("product"); product.IsObject() {
		d.read(eitherOf(product, "priceInfo", "price_info"))
	}
}

// fillDetail gives a detail a value if it has none.
func fillDetail(detail *gjson.Result, value gjson.Result) {
	if text(*detail) == "" && value.Str != notSet {
		*detail = value
	}
}

func (d *details) placeOf(key []byte) *gjson.Result {
	switch string(key) {
	case "anchor":
		return &d.anchor
	case "source":
		return &d.source
	case "holdout":
		return &d.holdout
	case "visitor":
		return &d.visitor
	case "orderid", "transactionid":
		return &d.orderID
	case "currency", "currencycode":
		return &d.currency
	case "quantity", "qty":
		return &d.quantity
	case "price", "unitprice":
		return &d.price
	case "revenue", "total":
		return &d.total
	}
	return nil
}

// amount is 0 for anything but a number from 0 up.
func amount(value gjson.Result) float64 {
	number, err := strconv.ParseFloat(text(value), 64)
	if err != nil || math.IsNaN(number) || number < 0 || number >= largestAmount {
		return 0
	}
	return number
}

// readEarnings needs the event to have its type, its products and its shopper.
func (n *Normalizer) readEarnings(r *record, p *Parsed) error {
	p.Placement = cut(p.mask(r.text(fieldPlacement)))
	isOfList := p.Type == event.Shown || p.IsListClick()
	isSale := p.Type == event.Cart || p.Type == event.Purchase
	if !isOfList && !isSale {
		p.List = event.List{}
		p.Sale = event.Sale{}
		return nil
	}
	var d details
	d.read(r.object)
	if r.mapper != nil && r.mapper.readDetails != nil {
		r.mapper.readDetails(r, &d)
	}
	p.Mapped |= n.readMappedDetails(r.object.Raw, &d)
	p.VisitorName = cmp.Or(text(d.visitor), p.VisitorID, p.CustomerID, p.SessionID)
	p.HasAddress = p.HasAddress || pseudonym.IsAddress(p.VisitorName)
	if isOfList {
		p.readList(&d)
		return nil
	}
	return p.readSale(&d)
}

func (p *Parsed) readList(d *details) {
	p.Sale = event.Sale{}
	p.Anchor = cut(text(d.anchor))
	p.Holdout = d.holdout.Bool() && p.Type == event.Shown
	p.Source = cmp.Or(p.Source, cut(text(ofLoneProduct(d.source))))
	for i, source := range p.ofEachItem(d.source) {
		p.Items[i].Source = cut(text(source))
	}
}

func (p *Parsed) readSale(d *details) error {
	p.List = event.List{}
	p.OrderID = text(d.orderID)
	if len(p.OrderID) > input.MaxIDBytes {
		return errLongID
	}
	p.Currency = cut(strings.ToUpper(cmp.Or(text(d.currency), p.Currency)))
	p.Total = amount(d.total)
	if len(p.Items) == 0 {
		p.Quantity = cmp.Or(p.Quantity, amount(ofLoneProduct(d.quantity)))
		p.Price = cmp.Or(p.Price, amount(ofLoneProduct(d.price)))
	}
	for i, quantity := range p.ofEachItem(d.quantity) {
		p.Items[i].Quantity = amount(quantity)
	}
	for i, price := range p.ofEachItem(d.price) {
		p.Items[i].Price = amount(price)
	}
	return nil
}

// ofEachItem is an array's values if it has one for each item. Otherwise there is no telling whose each is.
func (p *Parsed) ofEachItem(detail gjson.Result) []gjson.Result {
	if values := detail.Array(); len(values) == len(p.Items) {
		return values
	}
	return nil
}

// ofLoneProduct takes a value out of an array of just that one.
func ofLoneProduct(detail gjson.Result) gjson.Result {
	if values := detail.Array(); len(values) == 1 {
		return values[0]
	}
	return gjson.Result{}
}
