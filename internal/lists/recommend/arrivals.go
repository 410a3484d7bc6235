package recommend

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"recs/internal/lists/assortment"
	"recs/internal/lists/rank"
)

const (
	// newDays is how long a product is new.
	newDays = 30
	// A first sale tells of an arrival only in the last of so many parts of the shop's history.
	partsOfHistory = 3
	// warmUpDays keep one sale yesterday from outdoing fifty since last week.
	warmUpDays = 7
)

// arrival is a product that is new, or that has never been ordered.
type arrival struct {
	id string
	// daysAgo is when it came, and newDays if that was not lately.
	daysAgo int64
	baskets int64
	// seenToJoin says that a sync saw it come lately. A first sale may be that of an old, slow product.
	seenToJoin bool
	// lot breaks ties, since ids would put one range of products first.
	lot uint64
}

// arrivals are the new products that were seen to join the catalogue and then the others, each by their pace.
type arrivals struct {
	// filled has the other products that were never ordered after those of lately.
	lately, filled *chart
}

func newArrivals(offer *assortment.Offer, now time.Time) *arrivals {
	all := slices.Concat(firstSoldLately(offer, now), neverOrdered(offer, now))
	all = slices.DeleteFunc(all, func(a arrival) bool { return offer.Hidden(a.id) })
	slices.SortFunc(all, compareArrivals)
	ids := make([]string, len(all))
	lately := 0
	for i, a := range all {
		ids[i] = a.id
		if a.daysAgo < newDays {
			lately++
		}
	}
	return &arrivals{lately: newChart(offer, ids[:lately]), filled: newChart(offer, ids)}
}

// pace is higher for a product that came later, or has sold more.
func (a arrival) pace() float64 {
	return float64(a.baskets+1) / float64(a.daysAgo+warmUpDays)
}

func compareArrivals(a, b arrival) int {
	switch {
	case a.seenToJoin && !b.seenToJoin:
		return -1
	case b.seenToJoin && !a.seenToJoin:
		return 1
	}
	order := cmp.Or(
		cmp.Compare(b.pace(), a.pace()),
		cmp.Compare(a.lot, b.lot),
	)
	if order != 0 {
		return order
	}
	return strings.Compare(a.id, b.id)
}

func firstSoldLately(offer *assortment.Offer, now time.Time) []arrival {
	start := offer.Today
	for _, item := range offer.Items {
		if item.Sold.First != 0 {
			start = min(start, rank.DayOf(item.Sold.First))
		}
	}
	lately := min(newDays, (offer.Today-start)/rank.Day/partsOfHistory)
	var found []arrival
	for id, item := range offer.Items {
		daysAgo := max(0, offer.Today-rank.DayOf(item.Sold.First)) / rank.Day
		if item.Sold.First != 0 && daysAgo < lately {
			found = append(found, arrival{
				id:         id,
				daysAgo:    daysAgo,
				baskets:    item.Sold.All,
				seenToJoin: daysListed(item.Joined, now) < newDays,
				lot:        xxh3.HashString(id),
			})
		}
	}
	return found
}

// daysListed ends at newDays.
func daysListed(joined int64, now time.Time) int64 {
	return min(max(0, now.UnixMilli()-joined)/rank.Day, newDays)
}

// neverOrdered takes a product with variants to be as old as the oldest, since one more size is no new product.
func neverOrdered(offer *assortment.Offer, now time.Time) []arrival {
	type history struct {
		joined  int64
		ordered bool
	}
	parents := make(map[string]history)
	var found []arrival
	add := func(id string, h history) {
		if !h.ordered {
			days := daysListed(h.joined, now)
			found = append(found, arrival{id: id, daysAgo: days, seenToJoin: days < newDays, lot: xxh3.HashString(id)})
		}
	}
	for id, item := range offer.Items {
		own := history{joined: item.Joined, ordered: item.Ordered || item.Sales > 0}
		if !item.Listed && !own.ordered {
			continue
		}
		if item.Parent == "" && len(offer.Variants(id)) == 0 {
			add(id, own)
			continue
		}
		parent := offer.CountedAs(id)
		if others, seen := parents[parent]; seen {
			own = history{joined: min(own.joined, others.joined), ordered: own.ordered || others.ordered}
		}
		parents[parent] = own
	}
	for id, h := range parents {
		add(id, h)
	}
	return found
}

func offerArrivals(q *query, yield func(Item) bool) {
	if q.request.NoFallback {
		q.charts.arrivals().lately.offer(q.filters, yield)
		return
	}
	q.charts.arrivals().filled.offer(q.filters, yield)
}

func whyNew(q *query, item Item) string {
	day := func(millis int64) string { return time.UnixMilli(millis).UTC().Format(time.DateOnly) }
	product := q.offer.Items[item.ID]
	switch {
	case product != nil && product.Sold.First != 0:
		return fmt.Sprintf("First sold on %s.", day(product.Sold.First))
	case product != nil && product.Joined > assortment.FromTheStart:
		return fmt.Sprintf("In the catalogue since %s, and not sold yet.", day(product.Joined))
	}
	return newProduct.reason(q, item)
}
