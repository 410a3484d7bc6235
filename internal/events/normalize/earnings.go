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
	var buffer [32]byte
	for name, value := range object.ForEach {
		if into := d.placeOf(appendPlain(buffer[:0], name.Str)); into != nil && text(*into) == "" {
			*into = value
		}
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
func (p *Parsed) readEarnings(r *record) error {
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
	p.VisitorName = cmp.Or(text(d.visitor), p.VisitorID, p.CustomerID, p.SessionID)
	p.HasAddress = p.HasAddress || pseudonym.IsAddress(p.VisitorName)
	if isOfList {
		p.Anchor = cut(text(d.anchor))
		p.Source = cmp.Or(p.Source, cut(text(d.source)))
		p.Holdout = d.holdout.Bool() && p.Type == event.Shown
		p.Sale = event.Sale{}
		return nil
	}
	p.List = event.List{}
	p.OrderID = text(d.orderID)
	p.Currency = cut(strings.ToUpper(text(d.currency)))
	p.Total = amount(d.total)
	if len(p.Items) == 0 {
		p.Quantity = cmp.Or(p.Quantity, amount(d.quantity))
		p.Price = cmp.Or(p.Price, amount(d.price))
	}
	if len(p.OrderID) > input.MaxIDBytes {
		return errLongID
	}
	return nil
}
