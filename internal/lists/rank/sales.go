package rank

import (
	"maps"
	"math"
	"slices"

	"recs/internal/lists/basket"
)

// The spans over which recent sales are counted. They are steps rather
// than a smooth decay, so that a cluster can count them without scripts.
const (
	Week = iota
	Fortnight
	Month
	Quarter
	spans
)

// SpanDays is the length of each span.
var SpanDays = [spans]int64{Week: 7, Fortnight: 14, Month: 30, Quarter: 90}

// Since is the earliest time within a span, when ages count back in whole days from today.
func Since(span int, today int64) int64 {
	return today - (SpanDays[span]-1)*Day
}

// Sold is the number of baskets that hold a product. Undated baskets are within every span.
type Sold struct {
	All    int64
	Within [spans]int64
	// First is the time of the earliest in epoch milliseconds, or 0 if none has a date.
	First int64
}

// Sales ranks best sellers: a basket counts 25 times within a month, 9 times within a quarter, and once before.
func (s Sold) Sales() int64 {
	return s.All + 16*s.Within[Month] + 8*s.Within[Quarter]
}

// Lately counts a basket about half as much for every ten days of its age.
func (s Sold) Lately() float64 {
	within := func(span int) float64 { return float64(s.Within[span]) }
	return within(Week) + 0.7*within(Fortnight) + 0.4*within(Month) + 0.04*within(Quarter) + 0.01*float64(s.All)
}

// DayOf is the start of a time's UTC day.
func DayOf(time int64) int64 { return time - ((time%Day)+Day)%Day }

// Today is the day of the 99.9th-percentile order time, from which ages count, or 0 with no dates.
func Today(set *basket.Set, orders []uint32) int64 {
	return TodayOf(PerDay(set, orders))
}

// SameDay is false for undated orders.
func SameDay(a, b int64) bool {
	return a != 0 && DayOf(a) == DayOf(b)
}

// PerDay counts the dated ones of some orders, by the start of their UTC day.
func PerDay(set *basket.Set, orders []uint32) map[int64]int64 {
	perDay := make(map[int64]int64)
	for _, order := range orders {
		if time := set.Orders[order].Time; time != 0 {
			perDay[DayOf(time)]++
		}
	}
	return perDay
}

// NoStart is before any order's time.
const NoStart = math.MinInt64

// StartOfLatest is the start of the last day since which there were some number of orders, or else NoStart.
func StartOfLatest(perDay map[int64]int64, orders int64) int64 {
	for _, day := range slices.Backward(slices.Sorted(maps.Keys(perDay))) {
		orders -= perDay[day]
		if orders <= 0 {
			return day
		}
	}
	return NoStart
}

// TodayOf is Today, given the number of orders on each day.
func TodayOf(perDay map[int64]int64) int64 {
	var dated int64
	for _, orders := range perDay {
		dated += orders
	}
	if dated == 0 {
		return 0
	}
	stray := dated / 1000
	return StartOfLatest(perDay, stray+1)
}

// SoldIn counts the baskets of each product that is in some orders.
func SoldIn(set *basket.Set, orders []uint32, today int64) map[string]Sold {
	byNumber := make([]Sold, set.Products.Len())
	for _, order := range orders {
		time := set.Orders[order].Time
		shortest := shortestSpan(time, today)
		for _, product := range set.Basket(order) {
			byNumber[product].add(time, shortest)
		}
	}
	byID := make(map[string]Sold, len(byNumber))
	for product, sold := range byNumber {
		if sold.All > 0 {
			byID[set.Products.At(uint32(product))] = sold
		}
	}
	return byID
}

// shortestSpan is the first that a time is within, or the number of spans.
func shortestSpan(time, today int64) int {
	span := 0
	for span < spans && time != 0 && time < Since(span, today) {
		span++
	}
	return span
}

func (s *Sold) add(time int64, shortestSpan int) {
	s.All++
	for span := shortestSpan; span < spans; span++ {
		s.Within[span]++
	}
	if time != 0 && (s.First == 0 || time < s.First) {
		s.First = time
	}
}
