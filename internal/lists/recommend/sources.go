package recommend

import (
	"slices"

	"recs/internal/lists/kinds"
)

// sources put candidates forward, from the strongest reason to the weakest.
var sources = slices.Concat(
	[]source{
		pinned,
		boughtTogether,
		boughtBefore,
	},
	derivedSources(),
	[]source{
		likeUnsold,
		sameSeller,
		sameCategory,
		bestSeller,
		newProduct,
	},
)

// source is one reason for a product to be in a list.
type source struct {
	// name is the Source of its entries.
	name string
	// always says that it is asked even where short lists are not to be filled.
	always bool
	// candidates offers products, the best first, until yield returns false. It need not
	// mind repeats, rules, stock or filters, nor set an item's Source unless that is another's.
	candidates func(q *query, yield func(Item) bool)
	// reason explains one of its entries to a merchandiser.
	reason func(q *query, item Item) string
}

// derivedSources offer the stored lists of the other kinds. Their counts are not of orders, and are not shown.
func derivedSources() []source {
	var derived []source
	for _, kind := range kinds.Derived {
		derived = append(derived, source{
			name: string(kind.Name),
			candidates: func(q *query, yield func(Item) bool) {
				for _, entry := range q.merged(kind.Name) {
					if !yield(Item{ID: entry.ID}) {
						return
					}
				}
			},
			reason: because(kind.Reason),
		})
	}
	return derived
}

// because is a reason that is the same for every entry.
func because(reason string) func(*query, Item) string {
	return func(*query, Item) string { return reason }
}

// offerAll reports whether more are wanted.
func offerAll(ids []string, yield func(Item) bool) bool {
	for _, id := range ids {
		if !yield(Item{ID: id}) {
			return false
		}
	}
	return true
}
