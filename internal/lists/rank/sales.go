package rank

import (
	"maps"
	"slices"

	"recs/internal/lists/basket"
)

// Recency gives a basket younger than Days this much more weight in the best-seller ranking.
type Recency struct {
	Days   int64
	Weight int64
}

// Recencies are steps rather than a smooth decay, so that a cluster can count them without scripts.
var Recencies = []Recency{{30, 16}, {90, 8}}

// Since is the earliest time within the step, when ages count back in whole days from today.
func (r Recency) Since(today int64) int64 { return today - (r.Days-1)*Day }

// DayOf is the start of a time's UTC day.
func DayOf(time int64) int64 { return time - ((time%Day)+Day)%Day }

// Today is the day of the 99.9th-percentile order time, from which ages count, or 0 with no dates.
func Today(set *basket.Set, orders []uint32) int64 {
	perDay := make(map[int64]int64)
	for _, order := range orders {
		if time := set.Orders[order].Time; time != 0 {
			perDay[DayOf(time)]++
		}
	}
	return TodayOf(perDay)
}

// TodayOf is Today, given the number of orders on each day.
func TodayOf(perDay map[int64]int64) int64 {
	var dated int64
	for _, orders := range perDay {
		dated += orders
	}
	stray := dated / 1000
	for _, day := range slices.Backward(slices.Sorted(maps.Keys(perDay))) {
		stray -= perDay[day]
		if stray < 0 {
			return day
		}
	}
	return 0
}

// Sales is each product's number of baskets, the recent ones weighing more. Undated baskets are recent.
func Sales(set *basket.Set, orders []uint32) map[string]int64 {
	today := Today(set, orders)
	sales := make([]int64, set.Products.Len())
	for _, order := range orders {
		weight := recencyWeight(set.Orders[order].Time, today)
		for _, product := range set.Basket(order) {
			sales[product] += weight
		}
	}
	named := make(map[string]int64, len(sales))
	for product, sold := range sales {
		if sold > 0 {
			named[set.Products.At(uint32(product))] = sold
		}
	}
	return named
}

func recencyWeight(time, today int64) int64 {
	weight := int64(1)
	for _, step := range Recencies {
		if time == 0 || time >= step.Since(today) {
			weight += step.Weight
		}
	}
	return weight
}
