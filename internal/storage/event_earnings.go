package storage

import (
	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
	"recs/internal/events/event"
)

// The fields of an event that is about a list, a cart or a purchase. An item may have the source, quantity and price.
const (
	EventPlacement = "placement"
	EventAnchor    = "anchor"
	EventSource    = "source"
	EventHoldout   = "holdout"
	EventVisitor   = "visitor"
	EventOrder     = "order_id"
	EventCurrency  = "currency"
	EventQuantity  = "quantity"
	EventPrice     = "price"
	EventTotal     = "total"
)

func addEarnings(source *rawjson.Object, e *event.Event) {
	source.OptionalString(EventPlacement, e.Placement)
	source.OptionalString(EventAnchor, e.Anchor)
	source.OptionalString(EventSource, e.Source)
	addEntries(source, e)
	source.Flag(EventHoldout, e.Holdout)
	addUnlessNegative(source, EventVisitor, int64(e.Visitor))
	source.OptionalString(EventOrder, e.OrderID)
	source.OptionalString(EventCurrency, e.Currency)
	addUnlessZero(source, EventQuantity, e.Quantity)
	addUnlessZero(source, EventPrice, e.Price)
	addUnlessZero(source, EventTotal, e.Total)
}

func addUnlessZero(source *rawjson.Object, name string, number float64) {
	if number != 0 {
		source.Float(name, number)
	}
}

func (e *StoredEvent) decodeEarnings(field string, value gjson.Result) (known bool) {
	switch field {
	case EventPlacement:
		e.Placement = value.Str
	case EventAnchor:
		e.Anchor = value.Str
	case EventSource:
		e.Source = value.Str
	case EventHoldout:
		e.Holdout = value.Bool()
	case EventVisitor:
		e.Visitor = event.Key(value.Int())
	case EventOrder:
		e.OrderID = value.Str
	case EventCurrency:
		e.Currency = value.Str
	case EventQuantity:
		e.Quantity = value.Num
	case EventPrice:
		e.Price = value.Num
	case EventTotal:
		e.Total = value.Num
	default:
		return false
	}
	return true
}
