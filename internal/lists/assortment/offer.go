package assortment

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"recs/internal/lists/catalog"
)

// Choices are what a shop's settings say of single products.
type Choices struct {
	// Hide are in no list. Exclude have none either. Include are products although they look like charges.
	Hide, Exclude, Include []string
}

// Offer says which of an assortment's products may be shown. It follows
// changes to the items, but for those that come from the catalogue.
type Offer struct {
	*Assortment
	hide, exclude, include map[string]bool
	// variants has an entry for each parent: its variants that can be bought, sorted.
	variants map[string][]string
	// firstVariant stands in for each parent where the catalogue says nothing of that.
	firstVariant map[string]*Item
}

// Meant is what a merchandiser means by an id: the product or variant
// itself, but the whole product where one document has several ids.
func (a *Assortment) Meant(id string) string {
	if item := a.Items[id]; item != nil && item.SharesDocument {
		return cmp.Or(item.Parent, id)
	}
	return id
}

func (a *Assortment) setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[a.Meant(id)] = true
	}
	return set
}

// Offer applies a shop's choices.
func (a *Assortment) Offer(choices Choices) *Offer {
	o := &Offer{
		Assortment:   a,
		hide:         a.setOf(choices.Hide),
		exclude:      a.setOf(choices.Exclude),
		include:      a.setOf(choices.Include),
		variants:     make(map[string][]string),
		firstVariant: make(map[string]*Item),
	}
	for _, item := range a.Items {
		if item.Parent != "" {
			o.addVariant(item)
		}
	}
	for parent, first := range o.firstVariant {
		slices.Sort(o.variants[parent])
		// Shops also write a product's own id for no parent.
		if first.ID == parent && !o.hasOtherVariants(parent) {
			delete(o.variants, parent)
			delete(o.firstVariant, parent)
		}
	}
	return o
}

func (o *Offer) addVariant(item *Item) {
	buyable := o.variants[item.Parent]
	if o.canBeBought(item) && !o.hide[item.ID] && !o.exclude[item.ID] {
		buyable = append(buyable, item.ID)
	}
	o.variants[item.Parent] = buyable
	// The parent itself is first only where it is alone.
	first := o.firstVariant[item.Parent]
	if first == nil || item.IsVariant() && (!first.IsVariant() || item.ID < first.ID) {
		o.firstVariant[item.Parent] = item
	}
}

func (o *Offer) hasOtherVariants(parent string) bool {
	return o.firstVariant[parent].IsVariant()
}

// has is false for what a complete catalogue lacks.
func (a *Assortment) has(item *Item) bool {
	switch a.Coverage {
	case OwnIndex:
		return item.InTarget
	case WholeImport:
		return item.Listed
	default:
		return true
	}
}

// Unmatched is the number of products that were ordered, and the least of their ids, if a complete
// catalogue has none of them. Otherwise it is 0.
func (a *Assortment) Unmatched() (ordered int, example string) {
	for id, item := range a.Items {
		if !item.Ordered || item.Charge {
			continue
		}
		if a.has(item) {
			return 0, ""
		}
		ordered++
		example = min(cmp.Or(example, id), id)
	}
	return ordered, example
}

// Lacks reports whether a product that was looked up just now is missing from a complete catalogue.
func (a *Assortment) Lacks(product *catalog.Product) bool {
	if product.ID == "" && !product.Missing {
		// The catalogue could not be asked.
		return false
	}
	return !a.has(&Item{InTarget: product.InTarget, Listed: !product.Missing && !product.FromOrders})
}

func (o *Offer) canBeBought(item *Item) bool {
	return !item.Unavailable && o.has(item)
}

// IsCharge reports whether an id is shipping, a fee or the like.
func (o *Offer) IsCharge(id string) bool {
	item := o.Items[id]
	return item != nil && item.Charge && !o.include[id]
}

// Excluded reports whether something is in no list and has none.
func (o *Offer) Excluded(id string) bool {
	return o.exclude[id] || o.IsCharge(id)
}

// Hidden reports whether a product is in no list. One with variants is shown while one of them can be bought.
func (o *Offer) Hidden(id string) bool {
	item := o.Items[id]
	if o.hide[id] || o.exclude[id] || item != nil && item.Charge && !o.include[id] {
		return true
	}
	if buyable, isParent := o.variants[id]; isParent {
		return len(buyable) == 0
	}
	if item == nil {
		return o.Coverage != Partial
	}
	return !o.canBeBought(item)
}

// HasVariants reports whether any product has.
func (o *Offer) HasVariants() bool {
	return len(o.variants) > 0
}

// Variants are those of a product that can be bought. They must not be changed.
func (o *Offer) Variants(id string) []string {
	return o.variants[id]
}

// CountedAs is a variant's parent, and any other id itself.
func (o *Offer) CountedAs(id string) string {
	if len(o.variants) > 0 && o.Items[id] != nil {
		return cmp.Or(o.Items[id].Parent, id)
	}
	return id
}

// Knows reports whether an id is a known product's, or the parent of one.
func (o *Offer) Knows(id string) bool {
	return o.Items[id].Known() || o.firstVariant[id] != nil
}

// Place is a product's category and seller.
func (o *Offer) Place(id string) (category, seller string) {
	for _, item := range [...]*Item{o.Items[id], o.firstVariant[id]} {
		if item != nil {
			category = cmp.Or(category, item.Category)
			seller = cmp.Or(seller, item.SoldBy())
		}
	}
	return category, seller
}

// Products are the sorted ids of all known products, without the charges.
func (o *Offer) Products() []string {
	ids := make([]string, 0, len(o.Items))
	for id, item := range o.Items {
		if item.Known() && !o.IsCharge(id) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// Count is the number of Products.
func (o *Offer) Count() int {
	count := 0
	for id, item := range o.Items {
		if item.Known() && (!item.Charge || o.include[id]) {
			count++
		}
	}
	return count
}

// Digest changes with whatever the catalogue says that bears on the partners of the products that were ordered.
func (o *Offer) Digest() uint64 {
	var sum uint64
	for _, item := range o.Items {
		if item.Ordered || item.Parent != "" {
			sum += o.hashOf(item)
		}
	}
	return sum
}

// WholeDigest also changes with the other products, and with categories and sellers.
func (o *Offer) WholeDigest() uint64 {
	var sum uint64
	for _, item := range o.Items {
		if item.Ordered || item.Listed {
			sum += xxh3.HashStringSeed(item.Category, xxh3.HashStringSeed(item.Seller, o.hashOf(item)))
		}
	}
	return sum
}

func (o *Offer) hashOf(item *Item) uint64 {
	hash := xxh3.HashStringSeed(item.Parent, xxh3.HashString(item.ID))
	if !o.canBeBought(item) {
		hash = xxh3.HashStringSeed("cannot be bought", hash)
	}
	if item.SharesDocument {
		hash = xxh3.HashStringSeed("shares a document", hash)
	}
	if item.Charge {
		hash = xxh3.HashStringSeed("charge", hash)
	}
	return hash
}
