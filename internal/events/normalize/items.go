package normalize

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"recs/internal/events/event"
	"recs/internal/files/input"
)

// maxItems is more than any order has, and bounds what one record can make recs store.
const maxItems = 1000

// itemIDPaths are where an item may have its product's id, best first.
var itemIDPaths = []string{"product_id", "productId", "item_id", "itemId", "product.id", "sku", "id", "objectID"}

// notSet is what Google Analytics writes for nothing.
const notSet = "(not set)"

func productOf(item gjson.Result) string {
	if !item.IsObject() {
		return text(item)
	}
	for _, path := range itemIDPaths {
		if id := text(item.Get(path)); id != "" && id != notSet {
			return id
		}
	}
	return ""
}

// readItems takes an array of ids or of items. positions, if there are any, are in the same order.
func (p *Parsed) readItems(items, positions gjson.Result) error {
	places := positions.Array()
	for i, element := range items.Array() {
		item := event.Item{ProductID: productOf(element), Position: event.Absent}
		switch {
		case item.ProductID == "":
			continue
		case len(item.ProductID) > input.MaxIDBytes:
			return errLongID
		case len(p.Items) == maxItems:
			return fmt.Errorf("the event has more than the limit of %d products", maxItems)
		case i < len(places):
			item.Position = parseCount(text(places[i]))
		}
		if element.IsObject() {
			var d details
			d.readItem(element)
			p.Currency = cmp.Or(p.Currency, text(d.currency))
			item.Source = cut(text(d.source))
			item.Quantity = amount(d.quantity)
			item.Price = amount(d.price)
		}
		p.Items = append(p.Items, item)
	}
	if len(p.Items) == 0 {
		return nil
	}
	p.ProductID = p.Items[0].ProductID
	if p.Position == event.Absent {
		p.Position = p.Items[0].Position
	}
	if len(p.Items) == 1 {
		p.Source = p.Items[0].Source
		p.Quantity = p.Items[0].Quantity
		p.Price = p.Items[0].Price
		p.Items = p.Items[:0]
	}
	return nil
}

// readProducts gives an event that names no single product those that it lists.
func (p *Parsed) readProducts(r *record) error {
	switch {
	case p.ProductID != "":
		return nil
	case r.has(fieldProduct):
		return p.readItems(r.fields[fieldProduct], gjson.Result{})
	case r.has(fieldItems) && r.has(fieldType) && r.fields[fieldItems].IsArray():
		return p.readItems(r.fields[fieldItems], r.fields[fieldPosition])
	}
	return nil
}
