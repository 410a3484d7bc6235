package recommend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"recs/internal/lists/assortment"
)

// group is the products of a seller, a category, both, or with neither set, the shop.
type group struct{ seller, category string }

func placeOf(offer *assortment.Offer, id string) group {
	category, seller := offer.Place(id)
	return group{seller: seller, category: category}
}

// fillers are what short lists are filled with.
type fillers struct {
	// bestSellers are each group's products that have sold, the most popular first.
	bestSellers map[group][]string
	// unsold are the products that have never been ordered, of
	// the shop and of each category, by the hashes of their ids.
	unsold map[group][]string
}

// filler is a product with what it is sorted by.
type filler struct {
	id   string
	rank uint64
}

func newFillers(offer *assortment.Offer) *fillers {
	var sold, unsold []filler
	for id, item := range offer.Items {
		switch {
		case item.IsVariant() || offer.Hidden(id):
		case item.Popularity > 0:
			sold = append(sold, filler{id: id, rank: ^uint64(item.Popularity)})
		case item.Listed && !item.Ordered:
			unsold = append(unsold, filler{id: id, rank: xxh3.HashString(id)})
		}
	}
	everyGroup := func(place group) []group {
		return []group{{}, {seller: place.seller}, {category: place.category}, place}
	}
	shopAndCategory := func(place group) []group {
		return []group{{}, {category: place.category}}
	}
	return &fillers{bestSellers: byGroup(offer, sold, everyGroup), unsold: byGroup(offer, unsold, shopAndCategory)}
}

func byGroup(offer *assortment.Offer, products []filler, groupsOf func(place group) []group) map[group][]string {
	slices.SortFunc(products, func(a, b filler) int {
		if a.rank == b.rank {
			return strings.Compare(a.id, b.id)
		}
		return cmp.Compare(a.rank, b.rank)
	})
	members := make(map[group][]string)
	for _, product := range products {
		groups := groupsOf(placeOf(offer, product.id))
		for i, g := range groups {
			// Where the seller or the category is unknown, some of the groups are the same.
			if !slices.Contains(groups[:i], g) {
				members[g] = append(members[g], product.id)
			}
		}
	}
	return members
}
