package assortment

import (
	"strings"

	"recs/internal/lists/catalog"
)

// maxNameBytes bounds what is kept of a product's names, since every reader holds them all.
const maxNameBytes = 240

// namesOf joins a product's names in all its languages.
func namesOf(product catalog.Product) string {
	names := product.Name
	for _, edition := range product.Editions {
		if !strings.Contains(names, edition.Name) {
			names += " / " + edition.Name
		}
	}
	// The copy lets go of the document that the name was read from.
	return strings.Clone(strings.ToValidUTF8(names[:min(len(names), maxNameBytes)], ""))
}

// Name is a product's own, or else that of one of its variants. It is for comparing, and may be cut short.
func (o *Offer) Name(id string) string {
	if item := o.Items[id]; item != nil && item.Name != "" {
		return item.Name
	}
	if f := o.families[id]; f != nil {
		return f.first.Name
	}
	return ""
}

// Named are the products that have a name and may be shown, in no order. Variants are there as their parent.
func (o *Offer) Named() []*Item {
	var named []*Item
	for id, item := range o.Items {
		if item.Name != "" && !item.IsVariant() && item.Known() && o.families[id] == nil && !o.Hidden(id) {
			named = append(named, item)
		}
	}
	for id := range o.families {
		parent := &Item{ID: id, Name: o.Name(id)}
		parent.Category, parent.Seller = o.Place(id)
		if item := o.Items[id]; item != nil {
			parent.Popularity = item.Popularity
		}
		if parent.Name != "" && !o.Hidden(id) {
			named = append(named, parent)
		}
	}
	return named
}
