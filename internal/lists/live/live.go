// Package live ranks one product's partners by counts or weights, straight from the orders index.
// It checks the engines, stands in where the pivots kept too few partners, and serves `recommend` when asked to.
package live

import (
	"context"
	"slices"
	"strings"

	"recs/internal/cluster"
	"recs/internal/lists/rank"
	"recs/internal/lists/returns"
	"recs/internal/storage"
)

// firstLook is how many times a list's length is asked for at first, to make up for partners that may not be shown.
const firstLook = 8

// Orders is the repository of orders.
type Orders interface {
	Each(ctx context.Context, query cluster.Query, visit func(*storage.Order)) error
	ReturnedPairs(ctx context.Context, query cluster.Query) (returns.Pairs, error)
	CommonestProducts(ctx context.Context, query cluster.Query, limit int) ([]rank.Entry, error)
	AllProducts(ctx context.Context, query cluster.Query) ([]rank.Entry, error)
	CountsOf(ctx context.Context, query cluster.Query, products []string) ([]int64, error)
}

// List is as of the orders' last refresh. It follows the request's weighing, and ignores its ranking.
func List(ctx context.Context, orders Orders, request rank.Request, product string) ([]rank.Entry, error) {
	if request.Visibility.Excluded(product) {
		return nil, nil
	}
	counted := storage.CountedOrders(request.Options, request.Now)
	returned, err := orders.ReturnedPairs(ctx, cluster.All(storage.HoldingOrReturning(product), counted))
	if err != nil {
		return nil, err
	}
	shape := request.Shape(returned)
	baskets := basketsOf(request, product)
	if !request.Weighing.IsPlain() {
		partners, err := weighAll(ctx, orders, baskets, request.Weighing.Scales())
		list, _ := shape.Trim(product, partners, len(partners), request.Options)
		return list, err
	}
	depth := firstLook * request.Length
	partners, err := orders.CommonestProducts(ctx, baskets, depth)
	if err != nil {
		return nil, err
	}
	list, complete := shape.Trim(product, partners, depth, request.Options)
	if complete {
		return list, nil
	}
	partners, err = orders.AllProducts(ctx, baskets)
	list, _ = shape.Trim(product, partners, len(partners), request.Options)
	return list, err
}

// weighAll ranks every product of some baskets.
func weighAll(ctx context.Context, orders Orders, baskets cluster.Query, scales rank.Scales) ([]rank.Entry, error) {
	type sum struct{ count, weight int64 }
	sums := make(map[string]*sum)
	err := orders.Each(ctx, baskets, func(order *storage.Order) {
		weight := scales.Of(order.Totals)
		for _, id := range order.Kept {
			if sums[id] == nil {
				sums[strings.Clone(id)] = new(sum)
			}
			sums[id].count++
			sums[id].weight += weight
		}
	})
	var partners []rank.Entry
	for id, own := range sums {
		partners = append(partners, rank.Weighed(id, own.count, own.weight))
	}
	slices.SortFunc(partners, rank.Compare)
	return partners, err
}

// Recount is a list with its counts read again.
func Recount(
	ctx context.Context, orders Orders, request rank.Request, product string, list []rank.Entry,
) ([]rank.Entry, error) {
	ids := make([]string, len(list))
	for i, entry := range list {
		ids[i] = entry.ID
	}
	counts, err := orders.CountsOf(ctx, basketsOf(request, product), ids)
	recounted := slices.Clone(list)
	for i, count := range counts {
		recounted[i].Count = count
	}
	return recounted, err
}

func basketsOf(request rank.Request, product string) cluster.Query {
	return cluster.All(storage.Holding(product), storage.CountedBaskets(request.Options, request.Now, 2))
}
