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
	VariantsUnfiltered  = 3
)

// lookup is what the catalogue says of a candidate now.
type lookup struct {
	// products are the candidate, and then those of variantIDs.
	products   []catalog.Product
	variantIDs []string
}

// lookUp gives each candidate its lookup, with one request.
func (p *picker) lookUp(ctx context.Context, candidates []Item) error {
	most := VariantsUnfiltered
	if len(p.query.filters) > 0 {
		most = variantsUnderFilter
	}
	p.ids = p.ids[:0]
	p.lookups = p.lookups[:0]
	for _, item := range candidates {
		variants := p.query.shownVariants(item.ID, most)
		p.lookups = append(p.lookups, lookup{variantIDs: variants})
		p.ids = append(append(p.ids, item.ID), variants...)
	}
	products, err := p.readProducts(ctx)
	if err != nil {
		return err
	}
	for i := range p.lookups {
		count := 1 + len(p.lookups[i].variantIDs)
		p.lookups[i].products = products[:count]
		products = products[count:]
	}
	return nil
}

// readProducts has memory answer into a buffer, since the garbage would cost an export a tenth of its time.
func (p *picker) readProducts(ctx context.Context) ([]catalog.Product, error) {
	memory, isMemory := p.query.reader.(Memory)
	if !isMemory {
		return p.query.reader.Products(ctx, p.ids, p.query.request.NeedsWholeProducts())
	}
	p.products = memory.appendProducts(p.products[:0], p.ids)
	return p.products, nil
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

// describe gives an item its name, variant and fields, and reports whether it can be bought under the filters.
func (q *query) describe(item *Item, found lookup) bool {
	own, variants := &found.products[0], found.products[1:]
	if own.ID == "" && q.offer.MayBeNew(item.ID) {
		// Only the catalogue can vouch for a product that was pinned before any sync saw it.
		return false
	}
	if q.request.NeedsWholeProducts() {
		// The orders may name a seller where the catalogue does not.
		own.Seller = cmp.Or(own.Seller, placeOf(q.offer, item.ID).seller)
	}
	if len(variants) == 0 {
		offered, ok := own.Offer(q.filters, catalog.Product{})
		if !ok || q.offer.Lacks(own) {
			return false
		}
		q.show(item, &offered)
		return true
	}
	for i := range variants {
		if offered, ok := variants[i].Offer(q.filters, *own); ok && !q.offer.Lacks(&variants[i]) {
			q.show(item, &offered)
			item.Variant = found.variantIDs[i]
			return true
		}
	}
	return false
}
