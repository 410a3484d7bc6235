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
	// families are by parent.
	families map[string]*family
	variants int64
	// sizeGroups has only the products that are in one.
	sizeGroups map[string]uint64
}

// family is what a parent's variants say of it.
type family struct {
	// first stands in for the parent where the catalogue says nothing of that.
	first *Item
	// buyable are sorted by sort.
	buyable []string
	// inStock says that one could be bought if the catalogue had it, and inCatalog that the catalogue has one.
	inStock, inCatalog bool
	// hasProduct says that not all are charges.
	hasProduct bool
}

// sort goes by id, but puts last a parent that names itself, whose own document may not be for sale.
func (f *family) sort(parent string) {
	slices.Sort(f.buyable)
	if place := slices.Index(f.buyable, parent); place >= 0 && !f.first.SharesDocument {
		f.buyable = append(slices.Delete(f.buyable, place, place+1), parent)
	}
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
		Assortment: a,
		hide:       a.setOf(choices.Hide),
		exclude:    a.setOf(choices.Exclude),
		include:    a.setOf(choices.Include),
		families:   make(map[string]*family),
		sizeGroups: make(map[string]uint64),
	}
	for _, item := range a.Items {
		if item.Parent != "" {
			o.addVariant(item)
		}
		if item.SizeGroup != 0 {
			o.sizeGroups[item.ID] = item.SizeGroup
		}
	}
	for parent, f := range o.families {
		f.sort(parent)
		// Shops also write a product's own id for no parent.
		if !f.first.IsVariant() {
			delete(o.families, parent)
		}
	}
	return o
}

func (o *Offer) addVariant(item *Item) {
	f := o.families[item.Parent]
	if f == nil {
		f = &family{first: item}
		o.families[item.Parent] = f
	}
	if item.IsVariant() {
		o.variants++
	}
	// The parent itself is first only where it is alone.
	if item.IsVariant() && (!f.first.IsVariant() || item.ID < f.first.ID) {
		f.first = item
	}
	inStock := !item.Unavailable && !o.hide[item.ID] && !o.exclude[item.ID]
	if inStock && o.has(item) {
		f.buyable = append(f.buyable, item.ID)
	}
	f.inStock = f.inStock || inStock
	f.inCatalog = f.inCatalog || o.has(item)
	f.hasProduct = f.hasProduct || !o.namedLikeCharge(item)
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
		if parent := a.Items[item.Parent]; a.has(item) || parent != nil && a.has(parent) {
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

// IsCharge reports whether an id is shipping, a fee or the like. A parent that no catalogue names goes by its variants.
func (o *Offer) IsCharge(id string) bool {
	return o.isCharge(id, o.Items[id])
}

func (o *Offer) isCharge(id string, item *Item) bool {
	if f := o.families[id]; f != nil && (item == nil || !item.Listed) {
		return !f.hasProduct && !o.include[id]
	}
	return item != nil && o.namedLikeCharge(item)
}

func (o *Offer) namedLikeCharge(item *Item) bool {
	return item.Charge && !o.include[o.Meant(item.ID)]
}

// Excluded reports whether something is in no list and has none.
func (o *Offer) Excluded(id string) bool {
	return o.exclude[id] || o.IsCharge(id)
}

// Hidden reports whether a product is in no list. One with variants is shown while one of them can be bought.
func (o *Offer) Hidden(id string) bool {
	item := o.Items[id]
	if o.hide[id] || o.exclude[id] || o.isCharge(id, item) {
		return true
	}
	// A shop may index only the parents, and import a catalogue that names their variants.
	if f := o.families[id]; f != nil && (f.inCatalog || !f.inStock) {
		return len(f.buyable) == 0
	}
	if item == nil {
		return o.Coverage != Partial
	}
	return !o.canBeBought(item)
}

// MayBeNew reports whether a product is hidden only because a complete catalogue had no such id at the last sync.
func (o *Offer) MayBeNew(id string) bool {
	return o.Coverage != Partial && o.Items[id] == nil && o.families[id] == nil && !o.hide[id] && !o.exclude[id]
}

// HasVariants reports whether any product has.
func (o *Offer) HasVariants() bool {
	return len(o.families) > 0
}

// VariantCount is the number of products that count as their parents.
func (o *Offer) VariantCount() int64 {
	return o.variants
}

// Variants are those of a product that can be bought. They must not be changed.
func (o *Offer) Variants(id string) []string {
	if f := o.families[id]; f != nil {
		return f.buyable
	}
	return nil
}

// CountedAs is a variant's parent, and any other id itself.
func (o *Offer) CountedAs(id string) string {
	if o.HasVariants() && o.Items[id] != nil {
		return cmp.Or(o.Items[id].Parent, id)
	}
	return id
}

// Knows reports whether an id is a known product's, or the parent of one.
func (o *Offer) Knows(id string) bool {
	return o.Items[id].Known() || o.families[id] != nil
}

// Place is a product's category and seller.
func (o *Offer) Place(id string) (category, seller string) {
	if item := o.Items[id]; item != nil {
		category = item.Category
		seller = item.SoldBy()
	}
	if f := o.families[id]; f != nil {
		category = cmp.Or(category, f.first.Category)
		seller = cmp.Or(seller, f.first.SoldBy())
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
		if item.Known() && !o.isCharge(id, item) {
			count++
		}
	}
	return count
}

// Digest changes with whatever the catalogue says that bears on the partners of the products that were ordered.
func (o *Offer) Digest() uint64 {
	var sum uint64
	for _, item := range o.Items {
		if item.Ordered || item.Parent != "" || item.Listed && o.families[item.ID] != nil {
			sum += o.hashOf(item)
		}
	}
	return sum
}

// WholeDigest also changes with the other products, and with names, categories and sellers.
func (o *Offer) WholeDigest() uint64 {
	var sum uint64
	for _, item := range o.Items {
		if item.Ordered || item.Listed {
			named := xxh3.HashStringSeed(item.Name, o.hashOf(item))
			sum += xxh3.HashStringSeed(item.Category, xxh3.HashStringSeed(item.Seller, named))
		}
	}
	return sum
}

func (o *Offer) hashOf(item *Item) uint64 {
	hash := xxh3.HashStringSeed(item.Parent, xxh3.HashString(item.ID))
	if item.Unavailable {
		hash = xxh3.HashStringSeed("sold out", hash)
	}
	if !o.has(item) {
		hash = xxh3.HashStringSeed("gone", hash)
	}
	if item.SharesDocument {
		hash = xxh3.HashStringSeed("shares a document", hash)
	}
	if item.Charge {
		hash = xxh3.HashStringSeed("charge", hash)
	}
	if item.SizeGroup != 0 {
		hash = xxh3.HashStringSeed("has other sizes", hash^item.SizeGroup)
	}
	return hash
}
