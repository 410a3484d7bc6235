package learn

import (
	"math"

	"recs/internal/lists/assortment"
	"recs/internal/lists/rank"
)

const (
	// A product that fewer of its returning buyers take again is not bought again: those few had their own reasons.
	leastRepeat = 0.02
	// A product with fewer than fewBuyers returning buyers goes by its category, if so many of that one's buy again.
	fewBuyers           = 5
	leastCategoryRepeat = 0.1
)

// buyers counts the customers who bought something and later ordered anything, and those who then bought it again.
type buyers struct {
	returning, again int
}

func (b buyers) rate() float64 {
	return float64(b.again) / float64(max(b.returning, 1))
}

// repeatsIn has, for each product that is bought again, the share of its returning buyers who do.
func repeatsIn(latest sample, offer *assortment.Offer) map[string]float64 {
	byProduct := make(map[string]buyers)
	byCategory := make(map[string]buyers)
	for product, own := range countBuyers(latest) {
		if own.returning == 0 {
			continue
		}
		id := latest.set.Products.At(uint32(product))
		byProduct[id] = own
		if category, _ := offer.Place(id); category != "" {
			sum := byCategory[category]
			byCategory[category] = buyers{returning: sum.returning + own.returning, again: sum.again + own.again}
		}
	}
	repeats := make(map[string]float64)
	note := func(id string) {
		category, _ := offer.Place(id)
		if rate := repeatRate(byProduct[id], byCategory[category]); rate > 0 {
			repeats[id] = math.Round(rate*100) / 100
		}
	}
	for id := range byProduct {
		note(id)
	}
	if len(byCategory) > 0 {
		for id := range offer.Items {
			note(offer.CountedAs(id))
		}
	}
	return repeats
}

// repeatRate is 0 unless there is evidence, so that a sofa is not offered twice for want of any.
func repeatRate(own, category buyers) float64 {
	categoryTells := own.returning < fewBuyers && category.returning >= fewBuyers
	switch {
	case categoryTells && category.rate() >= leastCategoryRepeat:
		return (float64(own.again) + category.rate()*fewBuyers) / float64(own.returning+fewBuyers)
	case own.rate() >= leastRepeat:
		// One more buyer who did not keeps one of one from being a certainty.
		return float64(own.again) / float64(own.returning+1)
	}
	return 0
}

// countBuyers is by the products' numbers.
func countBuyers(latest sample) []buyers {
	counts := make([]buyers, latest.set.Products.Len())
	// visits has the number of the visit in which the customer first bought each product, or boughtAgain.
	const boughtAgain = -1
	visits := make(map[uint32]int)
	for _, orders := range latest.set.ByCustomer(latest.orders) {
		clear(visits)
		visit := 0
		for i, number := range orders {
			if i > 0 && !latest.sameDay(orders[i-1], number) {
				visit++
			}
			for _, product := range latest.set.Basket(number) {
				if first, met := visits[product]; !met {
					visits[product] = visit
				} else if first != visit {
					visits[product] = boughtAgain
				}
			}
		}
		for product, first := range visits {
			counts[product].note(first != visit, first == boughtAgain)
		}
	}
	return counts
}

func (b *buyers) note(returned, again bool) {
	if returned {
		b.returning++
	}
	if again {
		b.again++
	}
}

// sameDay holds for two orders that may be one purchase, split or corrected.
func (s sample) sameDay(a, b uint32) bool {
	return rank.SameDay(s.set.Orders[a].Time, s.set.Orders[b].Time)
}
