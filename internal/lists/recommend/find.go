package recommend

import (
	"cmp"
	"slices"
	"strings"

	"recs/internal/lists/assortment"
	"recs/internal/lists/words"
)

// findable is a product as a merchandiser looks for it.
type findable struct {
	id string
	// text is its id and name, folded, each after a space.
	text       string
	popularity float64
}

// newFindables has hidden products and variants too, since rules name them. The best sellers are first.
func newFindables(offer *assortment.Offer) []findable {
	ids := offer.Products()
	for _, id := range ids {
		if parent := offer.CountedAs(id); parent != id {
			ids = append(ids, parent)
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)

	all := make([]findable, len(ids))
	for i, id := range ids {
		all[i] = findable{id: id, text: " " + words.Fold(id+" "+offer.Name(id))}
		if item := offer.Items[id]; item != nil {
			all[i].popularity = float64(item.Popularity)
		}
	}
	slices.SortStableFunc(all, func(a, b findable) int { return cmp.Compare(b.popularity, a.popularity) })
	return all
}

// Find gives the products whose id or name holds each word of a text, in any case and with or without accents.
// The one with that very id is first, and then those in which each begins a word.
func (r *Recommender) Find(text string) []string {
	var exact, atStarts, within []string
	if r.offer.Knows(text) {
		exact = append(exact, text)
	}
	parts := strings.Fields(words.Fold(text))
	starts := make([]string, len(parts))
	for i, part := range parts {
		starts[i] = " " + part
	}
	for _, product := range r.findables() {
		if product.id == text || !holdsAll(product.text, parts) {
			continue
		}
		if holdsAll(product.text, starts) {
			atStarts = append(atStarts, product.id)
		} else {
			within = append(within, product.id)
		}
	}
	return slices.Concat(exact, atStarts, within)
}

func holdsAll(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}
