// Package pivots is the engine that has Elasticsearch group and rank, by two transforms.
package pivots

import (
	"context"
	"crypto/rand"

	"recs/internal/cluster"
	"recs/internal/lists/basket"
	"recs/internal/lists/builtin"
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
	// Grouped are the totals of the lines that the last sync took in, which are stamped below Watermark.
	Grouped   cluster.Totals
	Watermark int64
}

// Engine serves one sync.
type Engine struct {
	config Config
	// regroupedOld says that orders were regrouped which have no new line.
	regroupedOld bool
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
		e.regroupedOld = true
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

// RegroupOrders does so in this process, since a pivot sees no deletion and can only start over.
func (e *Engine) RegroupOrders(ctx context.Context, ids []string) error {
	e.regroupedOld = true
	c := e.config
	config := builtin.Config{Lines: c.Lines, Orders: c.Orders, Parents: c.Parents, NoteSale: c.NoteSale}
	return builtin.RegroupAlone(ctx, config, ids)
}

// Latest implements learn.Engine.
func (e *Engine) Latest(ctx context.Context, request rank.Request, most int) (*basket.Set, []uint32, error) {
	perDay, err := e.perDay(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	latest := storage.CountedBaskets(request.Options, request.Now, 1)
	if start := rank.StartOfLatest(perDay, int64(most)); start > 0 {
		latest = cluster.All(latest, cluster.Between(storage.TimeField, start, 0))
	}
	set := new(basket.Set)
	err = e.config.Orders.Each(ctx, latest, func(order *storage.Order) {
		set.Restore(order.ID, order.Totals, order.Kept, order.Returned)
	})
	return set, request.Options.Counted(set, request.Now), err
}

func (e *Engine) perDay(ctx context.Context, request rank.Request) (map[int64]int64, error) {
	baskets := storage.CountedBaskets(request.Options, request.Now, 1)
	return e.config.Orders.PerDay(ctx, cluster.All(baskets, cluster.Exists(storage.TimeField)))
}

// Rank counts or weighs partners. It ignores the request's ranking.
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
	result := rank.Result{Sold: sold.byProduct, Today: sold.today, Returned: returned}
	if isFew(request.Only, len(sold.byProduct)) {
		result.Only = request.Only
		result.Lists, err = e.rankEach(ctx, request)
		return result, err
	}
	pivot := install.ListsPivot{
		Orders: storage.CountedBaskets(request.Options, request.Now, 2),
		Depth:  depthFor(shape, result.Sales()),
		Page:   pageSize(sold.partners),
	}
	if !request.Weighing.IsPlain() {
		pivot.Scales = new(request.Weighing.Scales())
		// A weight takes as much of the heap as a count.
		pivot.Page = max(pivot.Page/2, minPage)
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
	result.Lists = lists
	return result, nil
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
	byProduct map[string]rank.Sold
	today     int64
	// partners bounds the number of each product's partners, in the order of the products' ids.
	partners []int64
}

func (e *Engine) countSales(ctx context.Context, request rank.Request) (sales, error) {
	perDay, err := e.perDay(ctx, request)
	if err != nil {
		return sales{}, err
	}
	sold := sales{byProduct: make(map[string]rank.Sold), today: rank.TodayOf(perDay)}
	var starts []int64
	for span := range rank.SpanDays {
		starts = append(starts, rank.Since(span, sold.today))
	}
	baskets := storage.CountedBaskets(request.Options, request.Now, 1)
	err = e.config.Orders.EachProductSales(ctx, baskets, starts, func(product storage.ProductSales) {
		own := rank.Sold{All: product.Baskets, First: product.First}
		for span, older := range product.Older {
			own.Within[span] = product.Baskets - older
		}
		sold.byProduct[product.Product] = own
		sold.partners = append(sold.partners, product.Partners)
	})
	return sold, err
}
