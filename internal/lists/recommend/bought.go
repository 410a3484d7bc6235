package recommend

import (
	"cmp"
	"fmt"
	"slices"

	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// BoughtTogether is the source of real pairs.
const BoughtTogether = string(storage.BoughtTogether)

var boughtTogether = source{
	name:       BoughtTogether,
	always:     true,
	candidates: offerPartners,
	reason:     whyBought,
}

func offerPartners(q *query, yield func(Item) bool) {
	if q.blend != nil {
		offerBlend(q, yield)
		return
	}
	for _, entry := range q.merged(storage.BoughtTogether) {
		if !yield(Item{ID: entry.ID, Count: entry.Count, Score: entry.Score}) {
			return
		}
	}
}

// merged is the list of one guide, or the sum of those of several.
func (q *query) merged(kind storage.ListKind) []rank.Entry {
	guides := q.guides()
	if len(guides) == 1 {
		return guides[0].lists.Of(kind)
	}
	lists := make([][]rank.Entry, len(guides))
	for i, guide := range guides {
		lists[i] = guide.lists.Of(kind)
	}
	return rank.Sum(lists)
}

func whyBought(q *query, item Item) string {
	orders := fmt.Sprint(item.Count, " orders")
	if item.Count == 1 {
		orders = "1 order"
	}
	if q.blend != nil {
		return cmp.Or(q.whyHinted(item, orders), q.whyBoughtWithCart(item, orders)+".")
	}
	if len(q.anchors) > 1 {
		return q.whyBoughtWithCart(item, orders) + "."
	}
	return "Bought together in " + orders + "."
}

func (q *query) whyBoughtWithCart(item Item, orders string) string {
	closest, others := "", 0
	for _, a := range q.anchors {
		partners := a.lists.Of(storage.BoughtTogether)
		place := slices.IndexFunc(partners, func(entry rank.Entry) bool { return entry.ID == item.ID })
		switch {
		case place < 0:
		case closest == "" && partners[place].Count == item.Count:
			closest = a.id
		default:
			others++
		}
	}
	reason := fmt.Sprintf("Bought with %s in %s", closest, orders)
	if others == 0 {
		return reason
	}
	return fmt.Sprintf("%s, and also with %d more of the cart's products", reason, others)
}
