// Package shelf is the small digest of a shop's products that a sync leaves for readers:
// who sells what, in which category, and how well. Short lists are filled from it.
package shelf

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"recs/internal/basket"
	"recs/internal/catalog"
)

// Item is a product that is in the catalogue, or was on an order line, or is a variant's parent.
type Item struct {
	ID string
	// Category, Seller, Parent and the flags are the catalogue's.
	Category, Seller, Parent      string
	Listed, Unavailable, InTarget bool
	// Ordered says that an order line names the product, and LastSale is the latest of those.
	Ordered  bool
	LastSale basket.Sale
	// Sales is the recency-weighted number of baskets.
	Sales int64
}

// Shelf holds the items by id.
type Shelf map[string]*Item

func (s Shelf) item(id string) *Item {
	item := s[id]
	if item == nil {
		item = &Item{ID: id}
		s[id] = item
	}
	return item
}

// SetCatalog replaces all that came from the catalogue.
func (s Shelf) SetCatalog(products map[string]catalog.Product) {
	for _, item := range s {
		*item = Item{ID: item.ID, Ordered: item.Ordered, LastSale: item.LastSale, Sales: item.Sales}
	}
	for id, product := range products {
		item := s.item(id)
		item.Category, item.Seller, item.Unavailable, item.InTarget, item.Listed = product.Category, product.Seller, product.Unavailable, product.InTarget, !product.FromOrders
		item.Parent = root(products, product)
	}
}

// root is a variant's furthest ancestor, or empty. Shops write 0, or the product's own id, for none.
func root(products map[string]catalog.Product, product catalog.Product) (parent string) {
	const deepest = 8
	for range deepest {
		if product.Parent == "" || product.Parent == "0" || product.Parent == product.ID {
			return parent
		}
		parent = product.Parent
		product = products[parent]
	}
	return ""
}

// ForgetOrders drops all that came from order lines.
func (s Shelf) ForgetOrders() {
	for _, item := range s {
		item.Ordered, item.LastSale = false, basket.Sale{}
	}
}

// NoteSale records that a product was on a line.
func (s Shelf) NoteSale(id string, sale basket.Sale) {
	item := s.item(id)
	item.Ordered, item.LastSale = true, item.LastSale.Later(sale)
}

// SetSales replaces every product's sales.
func (s Shelf) SetSales(sales map[string]int64) {
	for _, item := range s {
		item.Sales = 0
	}
	for id, sold := range sales {
		s.item(id).Sales = sold
	}
}

// Prune drops the items that nothing names any more.
func (s Shelf) Prune() {
	maps.DeleteFunc(s, func(_ string, item *Item) bool { return !item.Known() && item.Category == "" && !item.InTarget })
}

// SalesOf names the sales that rank.Sales numbered.
func SalesOf(set *basket.Set, sales []int64) map[string]int64 {
	named := make(map[string]int64, len(sales))
	for product, sold := range sales {
		if sold > 0 {
			named[set.Products.At(uint32(product))] = sold
		}
	}
	return named
}

// Parents maps each variant to the product that it counts as.
func (s Shelf) Parents() map[string]string {
	parents := make(map[string]string)
	for id, item := range s {
		if item.Parent != "" {
			parents[id] = item.Parent
		}
	}
	return parents
}

// Hidden is the sorted ids that no list may show: those named, and the unavailable.
// A product with variants is available while one of them is.
func (s Shelf) Hidden(named []string) []string {
	hidden := make(map[string]bool)
	for _, id := range named {
		hidden[id] = true
	}
	available := make(map[string]bool)
	for id, item := range s {
		if item.Parent != "" {
			available[item.Parent] = available[item.Parent] || !item.Unavailable && !hidden[id]
		}
	}
	for id, item := range s {
		if _, hasVariants := available[id]; item.Unavailable && !hasVariants {
			hidden[id] = true
		}
	}
	for parent, ok := range available {
		if !ok {
			hidden[parent] = true
		}
	}
	return slices.Sorted(maps.Keys(hidden))
}

// Sorted is the items in the byte order of their ids.
func (s Shelf) Sorted() []*Item {
	items := slices.AppendSeq(make([]*Item, 0, len(s)), maps.Values(s))
	slices.SortFunc(items, func(a, b *Item) int { return strings.Compare(a.ID, b.ID) })
	return items
}

// SoldBy is the catalogue's seller, or else the latest line's.
func (i *Item) SoldBy() string { return cmp.Or(i.Seller, i.LastSale.Seller) }

// Known reports whether the product is in the catalogue or in the orders as they now are.
func (i *Item) Known() bool { return i != nil && (i.Listed || i.Ordered || i.Sales > 0) }
