// Package assortment is the digest of a shop's products that a sync leaves for readers: which
// there are, who sells them, how well, and which of them may be shown. It does no I/O.
package assortment

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"recs/internal/lists/basket"
	"recs/internal/lists/catalog"
	"recs/internal/lists/charge"
	"recs/internal/lists/model"
	"recs/internal/lists/rank"
)

// Coverage says whether the catalogue has every product that the shop sells.
type Coverage string

// The kinds of catalogue.
const (
	// Partial may lack products that are still sold.
	Partial Coverage = ""
	// WholeImport was last imported in place of all that was there.
	WholeImport Coverage = "import"
	// OwnIndex is the shop's own.
	OwnIndex Coverage = "index"
)

// Item is a product that is in the catalogue, or was on an order line, or is a variant's parent.
type Item struct {
	ID string

	// These are the catalogue's. Parent is the furthest ancestor, as catalog.Product.Parent has it.
	Category, Seller, Parent string
	// Name is what similar products and searches find it by.
	Name string
	// SharesDocument says that it and its parent are ids of one product.
	SharesDocument bool
	// Listed says that a catalogue, and not just an order file, names it.
	Listed                bool
	InTarget, Unavailable bool
	// Charge says that it looks like shipping, a fee or the like.
	Charge bool
	// SizeGroup is shared by products that differ only in a size or a measure. It is 0 for one that has no other size.
	SizeGroup uint64
	// Joined is when a sync first saw it in the catalogue, in epoch milliseconds, or FromTheStart, or 0.
	Joined int64

	// Ordered says that an order line names the product, and LastSale is the latest of those.
	Ordered  bool
	LastSale basket.Sale
	// Sales is the recency-weighted number of baskets.
	Sales int64
	// Popularity orders the products that fill short lists.
	// It is Sales, or where filled lists are stored, Sales of a while ago.
	Popularity int64
	// Sold counts its baskets, as of the assortment's Today.
	Sold rank.Sold
	// Standing and Repeat are as of the model's renewal. Repeat is the share of its
	// returning buyers who buy it again, or 0 unless it is known to be bought again.
	Standing model.Standing
	Repeat   float64
	// ReturnedWith are the products that may not fill its list.
	ReturnedWith []string
	// Viewed says that it has a list of its own from events.
	Viewed bool
}

// SoldBy is the catalogue's seller, or else the latest line's.
func (i *Item) SoldBy() string {
	return cmp.Or(i.Seller, i.LastSale.Seller)
}

// Known reports whether the catalogue, the orders or trusted events have the product. The item may be nil.
func (i *Item) Known() bool {
	return i != nil && (i.Listed || i.Ordered || i.Sales > 0 || i.Viewed)
}

// IsVariant reports whether the product counts as another.
func (i *Item) IsVariant() bool {
	return i.Parent != "" && i.Parent != i.ID
}

// Assortment is a shop's items.
type Assortment struct {
	Items    map[string]*Item
	Coverage Coverage
	// PopularitySince is when the items' Popularity was last made their Sales, in epoch milliseconds.
	PopularitySince int64
	// Today is the day of the newest orders, in epoch milliseconds, or 0 if none has a date.
	Today int64
	Model model.Model
}

// New is empty.
func New() *Assortment {
	return &Assortment{Items: make(map[string]*Item)}
}

func (a *Assortment) item(id string) *Item {
	item := a.Items[id]
	if item == nil {
		item = &Item{ID: id, Charge: charge.Is(id, "")}
		a.Items[id] = item
	}
	return item
}

// SetCatalog replaces all that came from the catalogue.
func (a *Assortment) SetCatalog(products map[string]catalog.Product, coverage Coverage) {
	a.Coverage = coverage
	for id, item := range a.Items {
		if _, listed := products[id]; !listed {
			item.describe(catalog.Product{FromOrders: true})
		}
	}
	joined := joinTranslations(products)
	for id, product := range products {
		if a.Items[id] == nil {
			a.Items[id] = &Item{ID: id}
		}
		product.Parent = joined.least(furthestAncestor(products, product))
		a.Items[id].describe(product)
	}
	a.setSizeGroups(products)
}

func (i *Item) describe(product catalog.Product) {
	i.Name = namesOf(product)
	i.Category = product.Category
	i.Seller = product.Seller
	i.Parent = product.Parent
	i.SharesDocument = product.SharesDocument
	i.Listed = !product.FromOrders
	i.InTarget = product.InTarget
	i.Unavailable = product.Unavailable
	i.Charge = charge.Is(i.ID, product.Name)
	i.SizeGroup = 0
}

// furthestAncestor is empty for a product without a parent, or among parents that go round in a circle.
func furthestAncestor(products map[string]catalog.Product, product catalog.Product) string {
	const deepest = 8
	ancestor := ""
	for range deepest {
		switch product.Parent {
		case "", "0":
			return ancestor
		case product.ID:
			return product.ID
		}
		ancestor = product.Parent
		product = products[ancestor]
	}
	return ""
}

// sameProduct maps an id to a lesser one of the same product.
type sameProduct map[string]string

func (s sameProduct) least(id string) string {
	for s[id] != "" {
		id = s[id]
	}
	return id
}

func (s sameProduct) join(a, b string) {
	a, b = s.least(a), s.least(b)
	if a != b {
		s[max(a, b)] = min(a, b)
	}
}

// joinTranslations makes one product of documents that share an id, although not every language has every id.
func joinTranslations(products map[string]catalog.Product) sameProduct {
	joined := make(sameProduct)
	for id, product := range products {
		for _, translation := range product.Translations() {
			if translation.SharesDocument {
				joined.join(id, translation.Parent)
			}
		}
	}
	return joined
}

// ForgetOrders drops all that came from order lines.
func (a *Assortment) ForgetOrders() {
	for _, item := range a.Items {
		item.Ordered = false
		item.LastSale = basket.Sale{}
	}
}

// NoteSale records that a product was on a line.
func (a *Assortment) NoteSale(id string, sale basket.Sale) {
	item := a.item(id)
	item.Ordered = true
	item.LastSale = item.LastSale.Later(sale)
}

// SetReturnedWith replaces the ReturnedWith of every product that was ranked.
func (a *Assortment) SetReturnedWith(ranked rank.Result) {
	returnedWith := ranked.ReturnedWith()
	for id, item := range a.Items {
		if ranked.Covers(id) {
			item.ReturnedWith = returnedWith[id]
		}
	}
}

// ForgetViews drops all that came from events.
func (a *Assortment) ForgetViews() {
	for _, item := range a.Items {
		item.Viewed = false
	}
}

// NoteViewed records that a product has a list from events.
func (a *Assortment) NoteViewed(id string) {
	a.item(id).Viewed = true
}

// Prune drops the items that nothing names any more.
func (a *Assortment) Prune() {
	maps.DeleteFunc(a.Items, func(_ string, item *Item) bool {
		return !item.Known() && item.Category == "" && !item.InTarget
	})
}

// Parents maps each variant to the product that it counts as.
func (a *Assortment) Parents() map[string]string {
	parents := make(map[string]string)
	for id, item := range a.Items {
		if item.IsVariant() {
			parents[id] = item.Parent
		}
	}
	return parents
}

// Sorted is the items in the byte order of their ids.
func (a *Assortment) Sorted() []*Item {
	items := slices.AppendSeq(make([]*Item, 0, len(a.Items)), maps.Values(a.Items))
	slices.SortFunc(items, func(a, b *Item) int { return strings.Compare(a.ID, b.ID) })
	return items
}
