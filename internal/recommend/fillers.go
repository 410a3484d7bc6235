package recommend

import (
	"cmp"
	"slices"
	"strings"

	"recs/internal/shelf"
)

// group is the products of a seller, a category, both, or with neither set, the shop.
type group struct{ seller, category string }

// fillers are what short lists are filled with.
type fillers struct {
	// sellers are each group's products, the best-selling first.
	sellers map[group][]string
	// newcomers are each category's products that have never been ordered; "" has those of all.
	newcomers map[string][]string
}

func (r *Recommender) newFillers() *fillers {
	var items []*shelf.Item
	for id, item := range r.shelf {
		if item.Known() && item.Parent == "" && !r.hidden[id] {
			items = append(items, item)
		}
	}
	slices.SortFunc(items, func(a, b *shelf.Item) int {
		if a.Sales != b.Sales {
			return cmp.Compare(b.Sales, a.Sales)
		}
		return strings.Compare(a.ID, b.ID)
	})
	f := &fillers{sellers: make(map[group][]string), newcomers: make(map[string][]string)}
	for _, item := range items {
		category, seller := r.place(item.ID)
		switch {
		case item.Sales > 0:
			groups := []group{{}, {seller: seller}, {seller, category}, {category: category}}
			for i, g := range groups {
				if !slices.Contains(groups[:i], g) {
					f.sellers[g] = append(f.sellers[g], item.ID)
				}
			}
		case !item.Ordered:
			if f.newcomers[""] = append(f.newcomers[""], item.ID); category != "" {
				f.newcomers[category] = append(f.newcomers[category], item.ID)
			}
		}
	}
	return f
}
