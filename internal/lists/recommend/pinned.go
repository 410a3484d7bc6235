package recommend

import (
	"cmp"
	"slices"

	"recs/internal/lists/rules"
)

// Pinned is the source of the entries that a rule puts first.
const Pinned = "pinned"

var pinned = source{
	name:       Pinned,
	always:     true,
	candidates: offerPins,
	reason:     because("Pinned by a rule."),
}

func offerPins(q *query, yield func(Item) bool) {
	if !q.rules.HasPins() {
		return
	}
	pins := slices.Clone(q.rules.Pins(rules.EveryList))
	for _, a := range q.anchors {
		pins = append(pins, q.rules.Pins(a.id)...)
	}
	slices.SortFunc(pins, func(a, b rules.Placed) int { return cmp.Compare(a.Order, b.Order) })
	for _, pin := range pins {
		if !yield(Item{ID: pin.Product}) {
			return
		}
	}
}
