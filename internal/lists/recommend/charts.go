package recommend

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"recs/internal/lists/assortment"
	"recs/internal/lists/catalog"
	"recs/internal/lists/trend"
)

// The lists that need no product.
const (
	ListBestSellers = "best-sellers"
	ListTrending    = "trending"
	ListNew         = "new"
)

// Trending is the source of the products that sell clearly above their own past.
const Trending = "trending"

var bestSellersPlan = plan{
	name: ListBestSellers,
	sources: []source{pinned, {
		name:       BestSeller,
		always:     true,
		candidates: func(q *query, yield func(Item) bool) { q.charts.bestSellers().offer(q.filters, yield) },
		reason:     bestSeller.reason,
	}},
	whyEmpty: "No product that may be shown has sold.",
}

var trendingPlan = plan{
	name: ListTrending,
	sources: []source{pinned, {
		name:       Trending,
		always:     true,
		candidates: func(q *query, yield func(Item) bool) { q.charts.trending().offer(q.filters, yield) },
		reason:     whyTrending,
	}},
	whyEmpty: "No product that may be shown sells clearly above its own past, which takes orders with dates to tell.",
}

var newPlan = plan{
	name: ListNew,
	sources: []source{pinned, {
		name:       NewProduct,
		always:     true,
		candidates: offerArrivals,
		reason:     whyNew,
	}},
	whyEmpty: "No product that may be shown was first sold lately, or has lately joined the catalogue.",
}

// charts are orders of the whole shop's products. Each is made when it is first asked for.
type charts struct {
	bestSellers, trending func() *chart
	rises                 func() []trend.Rise
	arrivals              func() *arrivals
}

func newCharts(offer *assortment.Offer, fillers func() *fillers) *charts {
	c := &charts{}
	c.bestSellers = sync.OnceValue(func() *chart { return newChart(offer, fillers().bestSellers[group{}]) })
	c.arrivals = sync.OnceValue(func() *arrivals { return newArrivals(offer, time.Now()) })
	c.rises = sync.OnceValue(func() []trend.Rise { return risesIn(offer) })
	c.trending = sync.OnceValue(func() *chart {
		var ids []string
		for _, rise := range c.rises() {
			ids = append(ids, rise.ID)
		}
		return newChart(offer, ids)
	})
	return c
}

func risesIn(offer *assortment.Offer) []trend.Rise {
	var sold []trend.Product
	for id, item := range offer.Items {
		if item.Sold.All > 0 && !offer.Excluded(id) {
			sold = append(sold, trend.Product{ID: id, Sold: item.Sold})
		}
	}
	return trend.Rises(sold, offer.Today)
}

func whyTrending(q *query, item Item) string {
	rises := q.charts.rises()
	rise := rises[slices.IndexFunc(rises, func(rise trend.Rise) bool { return rise.ID == item.ID })]
	lately := fmt.Sprintf("In %d orders in the last %d days", rise.Baskets, rise.Days)
	if rise.Expected == 0 {
		return lately + ", and in none in the weeks before."
	}
	return fmt.Sprintf("%s, where its past and the shop's growth would give %.1f.", lately, rise.Expected)
}

// leadersTried are offered under any filter, since a product may have more categories than the one that is noted.
const leadersTried = 500

// chart is products in some order, among which those of a category or a seller are quickly found.
type chart struct {
	ids []string
	// placesBy gives for a filter's field the places in ids of each value, which is in lower case.
	placesBy map[string]func() map[string][]int32
}

func newChart(offer *assortment.Offer, ids []string) *chart {
	index := func(valueOf func(group) string) func() map[string][]int32 {
		return sync.OnceValue(func() map[string][]int32 {
			places := make(map[string][]int32)
			for place, id := range ids {
				value := strings.ToLower(valueOf(placeOf(offer, id)))
				places[value] = append(places[value], int32(place))
			}
			return places
		})
	}
	return &chart{ids: ids, placesBy: map[string]func() map[string][]int32{
		"category":  index(func(g group) string { return g.category }),
		"seller_id": index(func(g group) string { return g.seller }),
	}}
}

// offer goes from the leaders straight to those that are known to meet a filter.
func (c *chart) offer(filters []catalog.Filter, yield func(Item) bool) {
	leaders := min(len(c.ids), leadersTried)
	if !offerAll(c.ids[:leaders], yield) {
		return
	}
	for _, place := range c.narrowest(filters) {
		if !yield(Item{ID: c.ids[place]}) {
			return
		}
	}
	offerAll(c.ids[leaders:], yield)
}

// narrowest are the places that meet the filter which fewest meet, of those that can be told without the catalogue.
func (c *chart) narrowest(filters []catalog.Filter) []int32 {
	var fewest []int32
	for _, filter := range filters {
		index := c.placesBy[strings.ToLower(filter.Field)]
		if index == nil {
			continue
		}
		var places []int32
		for _, value := range filter.Values {
			own := index()[strings.ToLower(value)]
			places = append(places, own[:min(len(own), maxCandidates)]...)
		}
		if len(places) > 0 && (fewest == nil || len(places) < len(fewest)) {
			fewest = places
		}
	}
	slices.Sort(fewest)
	return slices.Compact(fewest)
}

// bestSellersInstead answers a request whose products are all unknown.
func (r *Recommender) bestSellersInstead(ctx context.Context, request Request) (Response, error) {
	request.List = ListBestSellers
	request.Products = nil
	response, err := r.Recommend(ctx, request)
	if err == nil && request.Explain {
		response.Why = "No product that was named is known, so these are the best sellers."
	}
	return response, err
}
