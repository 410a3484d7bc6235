package assortment

import (
	"github.com/zeebo/xxh3"

	"recs/internal/lists/catalog"
)

// setSizeGroups goes by the catalogue's names. Variants need no group, since they count as their parent.
func (a *Assortment) setSizeGroups(products map[string]catalog.Product) {
	firstOf := make(map[uint64]*Item)
	for id, product := range products {
		sizeless := product.Sizeless()
		if sizeless == "" || a.Items[id].IsVariant() {
			continue
		}
		group := xxh3.HashStringSeed(sizeless, xxh3.HashString(product.Seller))
		if first := firstOf[group]; first != nil {
			first.SizeGroup = group
			a.Items[id].SizeGroup = group
		} else {
			firstOf[group] = a.Items[id]
		}
	}
}

// HasSizeGroups reports whether any product is in one.
func (o *Offer) HasSizeGroups() bool {
	return len(o.sizeGroups) > 0
}

// SizeGroup is a product's Item.SizeGroup.
func (o *Offer) SizeGroup(id string) uint64 {
	return o.sizeGroups[id]
}
