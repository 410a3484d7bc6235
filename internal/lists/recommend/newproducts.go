package recommend

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"
)

// NewProduct is the source of the products that have never been ordered.
const NewProduct = "new"

var newProduct = source{
	name: NewProduct,
	candidates: func(q *query, yield func(Item) bool) {
		q.offerUnsold(group{}, yield)
	},
	reason: because("In the catalogue, and not sold yet."),
}

// newInCategory takes the last place of a list where that would hold a weak guess anyway.
var newInCategory = source{
	name: NewProduct,
	candidates: func(q *query, yield func(Item) bool) {
		q.offerUnsold(group{category: q.anchors[0].place.category}, yield)
	},
}

// offerUnsold starts at a different product for each anchor, so that all get shown somewhere.
// The products stand in a ring by their hashes, so that one more of them changes few lists.
func (q *query) offerUnsold(g group, yield func(Item) bool) {
	ring := q.fillers().unsold[g]
	seed := q.request.Customer
	if len(q.anchors) > 0 {
		seed = q.anchors[0].id
	}
	start, _ := slices.BinarySearchFunc(ring, xxh3.HashString(seed), func(id string, hash uint64) int {
		return cmp.Compare(xxh3.HashString(id), hash)
	})
	if offerAll(ring[start:], yield) {
		offerAll(ring[:start], yield)
	}
}
