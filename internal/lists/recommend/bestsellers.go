package recommend

// The sources that offer what has sold best lately.
const (
	SameSeller   = "same_seller"
	SameCategory = "same_category"
	BestSeller   = "best_seller"
)

var sameSeller = source{
	name: SameSeller,
	candidates: func(q *query, yield func(Item) bool) {
		inCategory := func(place group) (group, bool) { return place, place.seller != "" && place.category != "" }
		anywhere := func(place group) (group, bool) { return group{seller: place.seller}, place.seller != "" }
		if q.offerBestSellers(inCategory, yield) {
			q.offerBestSellers(anywhere, yield)
		}
	},
	reason: func(q *query, item Item) string {
		return "A recent best seller of the same seller, " + placeOf(q.offer, item.ID).seller + "."
	},
}

var sameCategory = source{
	name: SameCategory,
	candidates: func(q *query, yield func(Item) bool) {
		category := func(place group) (group, bool) { return group{category: place.category}, place.category != "" }
		q.offerBestSellers(category, yield)
	},
	reason: func(q *query, item Item) string {
		return "A recent best seller in the same category, " + placeOf(q.offer, item.ID).category + "."
	},
}

var bestSeller = source{
	name: BestSeller,
	candidates: func(q *query, yield func(Item) bool) {
		offerAll(q.fillers().bestSellers[group{}], yield)
	},
	reason: because("One of the shop's recent best sellers."),
}

// offerBestSellers offers those of each anchor's group, where it has one, and reports whether more are wanted.
func (q *query) offerBestSellers(groupOf func(place group) (g group, known bool), yield func(Item) bool) bool {
	for _, a := range q.guides() {
		if g, known := groupOf(a.place); known && !offerAll(q.fillers().bestSellers[g], yield) {
			return false
		}
	}
	return true
}
