package recommend

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"recs/internal/lists/kinds"
	"recs/internal/lists/rank"
	"recs/internal/lists/words"
)

// Similar is the source of alternatives to a product, and of the products whose names match a search.
const Similar = "similar"

// What speaks for an alternative, beside the likeness of its name, which is from 0 to 1.
const (
	forCategory = 0.3
	// Being viewed together gives this, and up to as much again by how often.
	forViews = 0.35
	// acrossCategories scales the rest for a product of another category, such as the case for a phone.
	acrossCategories = 0.3
	withoutCategory  = 0.5
	// forHavingSold puts what sells before what does not, among names that are about as like.
	forHavingSold = 0.05
)

const (
	// Names that are less alike than leastLikeness share only a colour or the like.
	leastLikeness = 0.2
	// likenessForUnsold is what it takes to come before the best sellers in an ordinary list.
	likenessForUnsold = 0.3
	// The most names that are compared. A sync that fills lists does so for every unsold product.
	namesCompared          = 3000
	namesComparedForUnsold = 300
)

var similarList = plan{
	name:          Similar,
	takesProducts: true,
	takesOnlyOne:  true,
	sources:       []source{pinnedEverywhere, alternatives, sameSeller, bestSeller, newProduct},
	whyEmpty:      "No product that may be shown was viewed with it, is in its category, or has a name like it.",
}

// pinnedEverywhere leaves out a product's own pins, which go with it and do not replace it.
var pinnedEverywhere = source{
	name:   Pinned,
	always: true,
	candidates: func(q *query, yield func(Item) bool) {
		offerPins(&query{Recommender: q.Recommender}, yield)
	},
	reason: pinned.reason,
}

var alternatives = source{
	name:       Similar,
	always:     true,
	candidates: offerAlternatives,
	reason:     whySimilar,
}

// likeUnsold fills the ordinary list of a product that no order says anything of.
var likeUnsold = source{
	name: Similar,
	candidates: func(q *query, yield func(Item) bool) {
		if len(q.anchors) != 1 || q.hasSold(q.anchors[0].id) {
			return
		}
		candidates := q.namedLike(q.anchors[0], likenessForUnsold, namesComparedForUnsold)
		sortScored(candidates)
		offerScored(candidates, yield)
	},
	reason: whySimilar,
}

func (q *query) hasSold(id string) bool {
	item := q.offer.Items[id]
	return item != nil && item.Sales > 0
}

// offerAlternatives puts the rest of the category before the faint likenesses outside it.
func offerAlternatives(q *query, yield func(Item) bool) {
	a := q.anchors[0]
	candidates := q.withViewed(a, q.namedLike(a, 0, namesCompared))
	sortScored(candidates)
	faint := slices.IndexFunc(candidates, func(c scored) bool { return c.score < forCategory })
	if faint < 0 {
		faint = len(candidates)
	}
	unlessReturned := func(item Item) bool { return q.wasReturnedWith(item.ID) || yield(item) }
	if offerScored(candidates[:faint], unlessReturned) && q.offerCategory(a, unlessReturned) {
		offerScored(candidates[faint:], unlessReturned)
	}
}

// namedLike scores the products whose names are at least so like the anchor's, the most popular first.
func (q *query) namedLike(a anchor, least float64, effort int) []scored {
	if a.name == "" {
		return nil
	}
	known := q.names()
	var candidates []scored
	for _, match := range known.index.Find(words.Question{Text: a.name, Effort: effort}) {
		likeness := match.Likeness()
		if likeness < least {
			continue
		}
		product := known.products[match.Text]
		score := likeness * a.trustIn(product.Category)
		isNear := score >= least && likeness >= leastLikeness || a.isIn(product.Category)
		// Ids that differ only in case are one product typed twice.
		if !isNear || strings.EqualFold(product.ID, a.id) {
			continue
		}
		if a.isIn(product.Category) {
			score += forCategory
		}
		if product.Popularity > 0 {
			score += forHavingSold
		}
		candidates = append(candidates, scored{id: product.ID, score: score})
	}
	return candidates
}

func (a anchor) isIn(category string) bool {
	return category != "" && category == a.place.category
}

// trustIn is how far the other signs of likeness count for a product of a category.
func (a anchor) trustIn(category string) float64 {
	switch {
	case a.place.category == "", a.isIn(category):
		return 1
	case category == "":
		return withoutCategory
	}
	return acrossCategories
}

// withViewed adds what being viewed together says.
func (q *query) withViewed(a anchor, candidates []scored) []scored {
	viewed := a.lists.Of(kinds.ViewedTogether)
	for _, entry := range viewed {
		category := placeOf(q.offer, entry.ID).category
		place := slices.IndexFunc(candidates, func(c scored) bool { return c.id == entry.ID })
		if place < 0 {
			place = len(candidates)
			candidates = append(candidates, scored{id: entry.ID})
			if a.isIn(category) {
				candidates[place].score = forCategory
			}
		}
		often := float64(entry.Count) / float64(viewed[0].Count)
		// Shoppers compare across categories more often than names do.
		candidates[place].score += forViews * (1 + often) * math.Sqrt(a.trustIn(category))
	}
	return candidates
}

// offerCategory offers what sells, the anchor's seller's first, and then the rest. It reports whether more are wanted.
func (q *query) offerCategory(a anchor, yield func(Item) bool) bool {
	if a.place.category == "" {
		return true
	}
	category := group{category: a.place.category}
	more := offerAll(q.fillers().bestSellers[a.place], yield) && offerAll(q.fillers().bestSellers[category], yield)
	if more {
		q.offerUnsold(category, func(item Item) bool {
			more = yield(item)
			return more
		})
	}
	return more
}

func whySimilar(q *query, item Item) string {
	a := q.anchors[0]
	var reasons []string
	if slices.ContainsFunc(a.lists.Of(kinds.ViewedTogether), func(e rank.Entry) bool { return e.ID == item.ID }) {
		reasons = append(reasons, "viewed in the same visits")
	}
	shared := words.Shared(q.offer.Name(item.ID), a.name)
	if len(shared) > 0 {
		reasons = append(reasons, fmt.Sprintf("both names have %q", strings.Join(shared, " ")))
	}
	if a.isIn(placeOf(q.offer, item.ID).category) {
		reasons = append(reasons, "in the same category, "+a.place.category)
	}
	return "Similar: " + strings.Join(reasons, "; ") + "."
}
