// Package pivots is the engine that has Elasticsearch group and rank, by two transforms.
package pivots

import (
	"context"
	"crypto/rand"

	"recs/internal/cluster"
	"recs/internal/lists/basket"
	"recs/internal/lists/live"
	"recs/internal/lists/rank"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// Config is all that the engine sees.
type Config struct {
	Lines      storage.OrderLines
	Orders     storage.Orders
	Staging    storage.Lists
	Transforms install.Pivots
	// Parents maps each variant to the product that it counts as.
	Parents map[string]string
	// NoteSale is told of each product on the lines that are regrouped.
	NoteSale func(id string, sale basket.Sale)
}

// Engine serves one sync.
type Engine struct {
	config Config
}

// New sends no request.
func New(config Config) *Engine {
	return &Engine{config: config}
}

// Close leaves the first pivot running.
func (e *Engine) Close() {}

// Regroup is storage.Audit.Regroup.
func (e *Engine) Regroup(ctx context.Context, from, below int64) (covered int64, err error) {
	generation := rand.Text()
	if from == 0 {
		if err := e.config.Transforms.ResetBaskets(ctx, e.config.Parents, generation); err != nil {
			return 0, err
		}
	}
	// Lines younger than the delay wait for a later checkpoint, and an idle source makes none.
	// So the wait is for the bound to pass the newest stamp, and never for the next checkpoint.
	stats, err := await(ctx, e.config.Transforms.Baskets, func(stats cluster.TransformStats) bool {
		return stats.Checkpoint > 0 && stats.CoveredUntil >= below
	})
	if err != nil {
		return 0, err
	}
	if from == 0 {
		if err := e.config.Orders.KeepOnly(ctx, generation); err != nil {
			return 0, err
		}
	}
	return stats.CoveredUntil, e.config.Lines.EachLastSale(ctx, storage.Stamped(from, 0), e.config.NoteSale)
}

// Rank counts partners. It ignores the request's ranking.
func (e *Engine) Rank(ctx context.Context, request rank.Request) (rank.Result, error) {
	sold, err := e.countSales(ctx, request)
	if err != nil {
		return rank.Result{}, err
	}
	returned, err := e.config.Orders.ReturnedPairs(ctx, storage.CountedOrders(request.Options, request.Now))
	if err != nil {
		return rank.Result{}, err
	}
	shape := request.Shape(returned)
	pivot := install.ListsPivot{
		Orders: storage.CountedBaskets(request.Options, request.Now, 2),
		Depth:  depthFor(shape, sold.weighted),
		Page:   pageSize(sold.partners),
	}
	lists, err := e.countPartners(ctx, pivot)
	if err != nil {
		return rank.Result{}, err
	}
	for product, partners := range lists {
		list, complete := shape.Trim(product, partners, pivot.Depth, request.Options)
		if !complete {
			list, err = live.List(ctx, e.config.Orders, request, product)
			if err != nil {
				return rank.Result{}, err
			}
		}
		lists[product] = list
		if len(list) == 0 || request.Visibility.Excluded(product) {
			delete(lists, product)
		}
	}
	return rank.Result{Lists: lists, Sales: sold.weighted, Returned: returned}, nil
}

func (e *Engine) countPartners(ctx context.Context, pivot install.ListsPivot) (rank.Table, error) {
	if err := e.config.Transforms.RecreateLists(ctx, pivot); err != nil {
		return nil, err
	}
	_, err := await(ctx, e.config.Transforms.Lists, func(stats cluster.TransformStats) bool {
		return stats.Checkpoint > 0 && stats.State == cluster.TransformStopped
	})
	if err != nil {
		return nil, err
	}
	// A transform only logs a refresh that failed.
	if err := e.config.Staging.Refresh(ctx); err != nil {
		return nil, err
	}
	return e.config.Staging.AllPartners(ctx)
}

// sales is what the baskets that count hold of each product.
type sales struct {
	// weighted is rank.Sales.
	weighted map[string]int64
	// partners bounds the number of each product's partners, in the order of the products' ids.
	partners []int64
}

func (e *Engine) countSales(ctx context.Context, request rank.Request) (sales, error) {
	baskets := storage.CountedBaskets(request.Options, request.Now, 1)
	perDay, err := e.config.Orders.PerDay(ctx, cluster.All(baskets, cluster.Exists(storage.TimeField)))
	if err != nil {
		return sales{}, err
	}
	today := rank.TodayOf(perDay)
	var steps []int64
	for _, step := range rank.Recencies {
		steps = append(steps, step.Since(today))
	}
	sold := sales{weighted: make(map[string]int64)}
	err = e.config.Orders.EachProductSales(ctx, baskets, steps, func(product storage.ProductSales) {
		weighted := product.Baskets
		for i, step := range rank.Recencies {
			weighted += step.Weight * (product.Baskets - product.Older[i])
		}
		sold.weighted[product.Product] = weighted
		sold.partners = append(sold.partners, product.Partners)
	})
	return sold, err
}
