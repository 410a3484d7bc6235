package recommend

import (
	"cmp"
	"context"

	"recs/internal/lists/catalog"
)

// The most variants of one product that are looked up. Any may be the one that meets
// a filter. Without one, a few are enough to outlast those sold out since the last sync.
const (
	variantsUnderFilter = 100
	variantsOtherwise   = 3
)

// lookup is what the catalogue says of a candidate now.
type lookup struct {
	// products are the candidate, and then those of variantIDs.
	products   []catalog.Product
	variantIDs []string
}

// lookUp takes one request.
func (q *query) lookUp(ctx context.Context, candidates []Item, filtered bool) ([]lookup, error) {
	most := variantsOtherwise
	if filtered {
		most = variantsUnderFilter
	}
	lookups := make([]lookup, len(candidates))
	ids := make([]string, 0, len(candidates))
	for i, item := range candidates {
		lookups[i].variantIDs = q.shownVariants(item.ID, most)
		ids = append(append(ids, item.ID), lookups[i].variantIDs...)
	}
	products, err := q.reader.Products(ctx, ids, filtered)
	if err != nil {
		return nil, err
	}
	for i := range lookups {
		count := 1 + len(lookups[i].variantIDs)
		lookups[i].products = products[:count]
		products = products[count:]
	}
	return lookups, nil
}

func (q *query) shownVariants(parent string, most int) []string {
	var shown []string
	for _, id := range q.offer.Variants(parent) {
		if len(shown) < most && !q.rules.Hides(id) {
			shown = append(shown, id)
		}
	}
	return shown
}

// describe gives an item its name and its variant, and reports whether it can be bought under the filters.
func (q *query) describe(item *Item, found lookup, filters []catalog.Filter) bool {
	own, variants := &found.products[0], found.products[1:]
	if len(filters) > 0 {
		// The orders may name a seller where the catalogue does not.
		own.Seller = cmp.Or(own.Seller, placeOf(q.offer, item.ID).seller)
	}
	if len(variants) == 0 {
		name, ok := own.Offer(filters, catalog.Product{})
		item.Name = name
		return ok && !q.offer.Lacks(own)
	}
	for i := range variants {
		if name, ok := variants[i].Offer(filters, *own); ok && !q.offer.Lacks(&variants[i]) {
			item.Name = name
			item.Variant = found.variantIDs[i]
			return true
		}
	}
	return false
}
