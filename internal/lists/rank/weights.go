package rank

import (
	"math"

	"recs/internal/lists/basket"
)

// fullWeight is that of a basket that counts in full.
// Weights are whole numbers so that sums do not depend on their order.
const fullWeight = 1 << 30

// trendDays is the half-life of the sales that TrendBoost calls recent.
const trendDays = 14

// ageInDays counts whole days back from today. An undated order is of today.
func ageInDays(order basket.Order, today int64) float64 {
	if order.Time == 0 {
		return 0
	}
	return float64(max(today-DayOf(order.Time), 0) / Day)
}

// basketWeights has the weight of each of the orders, by its number.
func basketWeights(set *basket.Set, orders []uint32, options Options, today int64) []int64 {
	weights := make([]int64, len(set.Orders))
	for _, number := range orders {
		order := set.Orders[number]
		weight := math.Pow(max(float64(order.Size-1), 1), -options.SizePenalty)
		if options.HalfLifeDays > 0 {
			weight *= math.Exp2(-ageInDays(order, today) / options.HalfLifeDays)
		}
		weights[number] = max(int64(weight*fullWeight), 1)
	}
	return weights
}

// scaledWeights is basketWeights under a weighing.
func scaledWeights(set *basket.Set, orders []uint32, scales Scales) []int64 {
	weights := make([]int64, len(set.Orders))
	for _, number := range orders {
		weights[number] = scales.Of(set.Orders[number]) * (fullWeight / WholeBasket)
	}
	return weights
}

// trendBoosts has each product's share of recent sales over its share of all sales, to a power. It may be nil for none.
func trendBoosts(set *basket.Set, orders []uint32, weights []int64, power float64, today int64) []float64 {
	if power == 0 {
		return nil
	}
	recent, all := make([]int64, set.Products.Len()), make([]int64, set.Products.Len())
	var recentTotal, total int64
	for _, number := range orders {
		fresh := int64(float64(weights[number]) * math.Exp2(-ageInDays(set.Orders[number], today)/trendDays))
		for _, product := range set.Basket(number) {
			recent[product] += fresh
			recentTotal += fresh
			all[product] += weights[number]
			total += weights[number]
		}
	}
	if recentTotal == 0 {
		return nil
	}
	boosts := make([]float64, len(all))
	usual := float64(recentTotal) / float64(total)
	for product := range boosts {
		// One made-up usual basket keeps a product with few sales near 1.
		ratio := (float64(recent[product])/usual + fullWeight) / float64(all[product]+fullWeight)
		boosts[product] = math.Pow(ratio, power)
	}
	return boosts
}

// Likelihood is the G statistic of two products that are in a and b of all baskets, and together
// in some. It is 0 for a pair that meets no more often than chance would have it.
func Likelihood(together, a, b, all float64) float64 {
	if together*all <= a*b {
		return 0
	}
	cell := func(seen, row, column float64) float64 {
		if seen <= 0 {
			return 0
		}
		return seen * math.Log(seen*all/(row*column))
	}
	both := cell(together, a, b)
	onlyA := cell(a-together, a, all-b)
	onlyB := cell(b-together, all-a, b)
	neither := cell(all-a-b+together, all-a, all-b)
	return 2 * (both + onlyA + onlyB + neither)
}

// Significant keeps four digits, so that one more order does not change every stored score.
func Significant(score float64) float64 {
	if score < 1e-300 {
		return 0
	}
	digits := 3 - int(math.Floor(math.Log10(score)))
	if digits < 0 {
		return math.Round(score/math.Pow10(-digits)) * math.Pow10(-digits)
	}
	return math.Round(score*math.Pow10(digits)) / math.Pow10(digits)
}
