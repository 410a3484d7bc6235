package assortment

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

const (
	// leadersCompared are those that fill most short lists.
	leadersCompared = 10
	// An order of the best sellers stands while it gives this
	// share of the sales that today's would, for a week at most.
	goodEnough = 0.8
	longestUse = 7 * 24 * time.Hour
)

// SetSales replaces every product's sales, and its popularity.
func (a *Assortment) SetSales(sales map[string]int64) {
	a.SetSalesSteadily(sales, time.Time{})
}

// SetSalesSteadily leaves the popularity alone while best sellers have shifted only a little, since each
// change of their order rewrites every filled list that is stored. A zero time leaves nothing alone.
func (a *Assortment) SetSalesSteadily(sales map[string]int64, now time.Time) {
	for _, item := range a.Items {
		item.Sales = 0
	}
	for id, sold := range sales {
		a.item(id).Sales = sold
	}
	for _, item := range a.Items {
		// A product that has begun or ceased to sell cannot keep its place.
		if item.Sales == 0 || item.Popularity == 0 {
			item.Popularity = item.Sales
		}
	}
	if !now.IsZero() && now.Sub(time.UnixMilli(a.PopularitySince)) < longestUse && a.popularityHolds() {
		return
	}
	for _, item := range a.Items {
		item.Popularity = item.Sales
	}
	a.PopularitySince = max(now.UnixMilli(), 0)
}

func (a *Assortment) popularityHolds() bool {
	offer := a.Offer(Choices{})
	var sold []*Item
	for id, item := range a.Items {
		if item.Sales > 0 && !offer.Hidden(id) {
			sold = append(sold, item)
		}
	}
	byPopularity := leadersSales(sold, func(item *Item) int64 { return item.Popularity })
	bySales := leadersSales(sold, func(item *Item) int64 { return item.Sales })
	return byPopularity >= goodEnough*bySales
}

// leadersSales adds up the sales of the leaders by some measure, each place counting less than the one before.
func leadersSales(sold []*Item, measure func(*Item) int64) float64 {
	slices.SortFunc(sold, func(a, b *Item) int {
		return cmp.Or(cmp.Compare(measure(b), measure(a)), strings.Compare(a.ID, b.ID))
	})
	var sum float64
	for place, item := range sold[:min(len(sold), leadersCompared)] {
		sum += float64(item.Sales) / math.Log2(float64(place+2))
	}
	return sum
}
