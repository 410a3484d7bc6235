package model

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"recs/internal/lists/basket"
	"recs/internal/lists/rank"
)

// PastOrder is one of a customer's orders. Its time is in epoch milliseconds, or 0.
type PastOrder struct {
	Time     int64
	Products []string
}

// Purchase is a product that a customer has bought.
type Purchase struct {
	ID string
	// Times is the number of their orders that held it, and Last the time of the latest.
	Times, Last int64
	// InOneDay says that those orders are all of one day, and so may be one purchase, split or corrected.
	InOneDay bool
	// Share is the share of their orders that held it, the recent ones weighing more.
	Share float64
}

// habitDays is the age at which an order says half as much of what its customer buys.
const habitDays = 120

// PurchasesOf is PurchasesIn for some orders of a set.
func PurchasesOf(set *basket.Set, orders []uint32) []Purchase {
	past := make([]PastOrder, len(orders))
	for i, number := range orders {
		past[i] = PastOrder{Time: set.Orders[number].Time, Products: set.AppendIDs(nil, set.Basket(number))}
	}
	return PurchasesIn(past)
}

// PurchasesIn sums up a customer's orders, which may come in any order. The most habitual purchase is first.
func PurchasesIn(orders []PastOrder) []Purchase {
	orders = slices.SortedFunc(slices.Values(orders), func(a, b PastOrder) int { return cmp.Compare(b.Time, a.Time) })
	var purchases []Purchase
	places := make(map[string]int)
	// One made-up empty order keeps a single purchase from passing for a habit.
	total := 1.0
	for _, order := range orders {
		weight := 1.0
		if order.Time != 0 {
			weight = math.Exp2(-float64((orders[0].Time-order.Time)/rank.Day) / habitDays)
		}
		total += weight
		for _, id := range order.Products {
			place, met := places[id]
			if !met {
				place = len(purchases)
				places[id] = place
				purchases = append(purchases, Purchase{ID: id, Last: order.Time})
			}
			purchase := &purchases[place]
			purchase.Times++
			purchase.InOneDay = rank.SameDay(order.Time, purchase.Last)
			purchase.Share += weight
		}
	}
	for i := range purchases {
		purchases[i].Share = rounded(purchases[i].Share / total)
	}
	slices.SortFunc(purchases, func(a, b Purchase) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), strings.Compare(a.ID, b.ID))
	})
	return purchases
}
