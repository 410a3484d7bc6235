package event

import (
	"cmp"

	"github.com/zeebo/xxh3"
)

// List says of a Shown event which list that was, and of a view which list it was clicked in.
type List struct {
	// Placement is the shop's name for where the list stands, and Anchor the product that it is for.
	Placement, Anchor string
	// Source is that of the entry, where the event has one product.
	Source string
	// Holdout says that the visitor was given an empty list, in order to be compared with the others.
	Holdout bool
}

// Sale is what a cart or a purchase says of money. A number that it does not give is 0.
type Sale struct {
	OrderID, Currency string
	// Quantity and Price are of one unit of the product, where the event has one product.
	Quantity, Price float64
	// Total is that of the whole order, if the event gives one.
	Total float64
}

var seedVisitor = xxh3.HashString("visitor")

// VisitorKey is the key of a browser's or a shopper's id.
func VisitorKey(id string) Key {
	if id == "" {
		return NoKey
	}
	return keyOf(xxh3.HashStringSeed(id, seedVisitor))
}

// IsListClick reports whether the event is a view that began in a list.
func (e *Event) IsListClick() bool {
	return e.Type == View && e.Placement != ""
}

// Products yields an item for each of the event's products, whether it has one or several.
func (e *Event) Products(yield func(Item) bool) {
	if len(e.Items) == 0 && e.ProductID != "" {
		yield(Item{
			ProductID: e.ProductID,
			Category:  e.Category,
			Shop:      e.Shop,
			Position:  e.Position,
			Source:    e.Source,
			Quantity:  e.Quantity,
			Price:     e.Price,
		})
	}
	for _, item := range e.Items {
		if !yield(item) {
			return
		}
	}
}

// Revenue is the item's price times its quantity, which is 1 unless it is given.
func (i Item) Revenue() float64 {
	return i.Price * cmp.Or(i.Quantity, 1)
}

// Revenue is that of the event's products, or where they have no prices its total.
func (e *Event) Revenue() float64 {
	var sum float64
	for item := range e.Products {
		sum += item.Revenue()
	}
	return cmp.Or(sum, e.Total)
}
