package recommend

import (
	"cmp"
	"slices"
	"strings"

	"recs/internal/lists/assortment"
	"recs/internal/lists/words"
)

// names finds the products that may be shown by the words of their names.
type names struct {
	// products are in the order of the index's texts, the most popular first.
	products []*assortment.Item
	index    *words.Index
}

func newNames(offer *assortment.Offer) *names {
	products := offer.Named()
	slices.SortFunc(products, func(a, b *assortment.Item) int {
		if a.Popularity == b.Popularity {
			return strings.Compare(a.ID, b.ID)
		}
		return cmp.Compare(b.Popularity, a.Popularity)
	})
	texts := make([]string, len(products))
	for i, product := range products {
		texts[i] = product.Name
	}
	return &names{products: products, index: words.NewIndex(texts)}
}

// isUnknown reports whether no product's name has a stem, which may then be misspelt.
func (n *names) isUnknown(stem string) bool {
	return !n.index.Has(stem)
}

// scored is a candidate with what it is sorted by.
type scored struct {
	id    string
	score float64
}

// sortScored puts the best first, and leaves ties as they are.
func sortScored(candidates []scored) {
	slices.SortStableFunc(candidates, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
}

// offerScored reports whether more are wanted.
func offerScored(candidates []scored, yield func(Item) bool) bool {
	for _, candidate := range candidates {
		if !yield(Item{ID: candidate.id}) {
			return false
		}
	}
	return true
}
