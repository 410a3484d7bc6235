package recommend

import (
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
	for _, entry := range q.merged(storage.BoughtTogether) {
		if !yield(Item{ID: entry.ID, Count: entry.Count, Score: entry.Score}) {
			return
		}
	}
}

// merged adds up the scores in the anchors' lists. Counts are not added, since one order can be in several.
func (q *query) merged(kind storage.ListKind) []rank.Entry {
	if len(q.anchors) == 1 {
		return q.anchors[0].lists.Of(kind)
	}
	var all []rank.Entry
	places := make(map[string]int)
	for _, a := range q.anchors {
		for _, entry := range a.lists.Of(kind) {
			place, met := places[entry.ID]
			if !met {
				place = len(all)
				places[entry.ID] = place
				all = append(all, rank.Entry{ID: entry.ID})
			}
			all[place].Count = max(all[place].Count, entry.Count)
			all[place].Score += entry.Score
		}
	}
	slices.SortFunc(all, rank.Compare)
	return all
}

func whyBought(q *query, item Item) string {
	orders := fmt.Sprint(item.Count, " orders")
	if item.Count == 1 {
		orders = "1 order"
	}
	reason := "Bought together in " + orders
	if len(q.anchors) > 1 {
		reason = q.whyBoughtWithCart(item, orders)
	}
	if q.settings.Plain() {
		return reason + "."
	}
	return fmt.Sprintf("%s; its %s score is %.4g.", reason, q.settings.Ranking, item.Score)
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
