// Package builtin is the engine that groups and ranks in this process.
package builtin

import (
	"context"
	"maps"
	"slices"
	"sync"

	"recs/internal/cluster"
	"recs/internal/lists/basket"
	"recs/internal/lists/diskcache"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// earlyRefresh is the number of orders from which a refresh takes long enough to matter.
const earlyRefresh = 20_000

// Lines is the repository of order lines.
type Lines interface {
	Each(ctx context.Context, query cluster.Query, visit func(*storage.StoredLine)) error
}

// Orders is the repository of orders.
type Orders interface {
	Each(ctx context.Context, query cluster.Query, visit func(*storage.Order)) error
	Write(ctx context.Context, orders func(yield func(*storage.Order) bool)) error
	Refresh(ctx context.Context) error
	FreshFingerprint(ctx context.Context) (storage.Fingerprint, error)
}

// Config is all that the engine sees.
type Config struct {
	Lines  Lines
	Orders Orders
	// Parents maps each variant to the product that it counts as.
	Parents map[string]string
	// NoteSale is told of each product on the lines that are regrouped.
	NoteSale func(id string, sale basket.Sale)

	Cache diskcache.File
	// Generation is that of the stored orders, and NextGeneration theirs once any are regrouped.
	Generation, NextGeneration string
}

// Engine serves one sync.
type Engine struct {
	config Config
	// set mirrors the orders index once it is loaded.
	set        *basket.Set
	generation string
	// cached is the key of the copy that is on disk.
	cached diskcache.Key
	// touched has the products of the orders that were regrouped. It is nil where other orders may differ too.
	touched    map[string]bool
	background sync.WaitGroup
}

// New reads nothing yet.
func New(config Config) *Engine {
	return &Engine{config: config, generation: config.Generation}
}

// Close waits for the cache to be saved.
func (e *Engine) Close() {
	e.background.Wait()
}

func partsOf(set *basket.Set) []diskcache.Part {
	return []diskcache.Part{
		diskcache.Chunked(&set.OrderIDs.Text),
		diskcache.Chunked(&set.OrderIDs.Ends),
		diskcache.Whole(&set.Products),
		diskcache.Chunked(&set.Orders),
		diskcache.Chunked(&set.Items),
		diskcache.Whole(&set.Returned),
	}
}

func (e *Engine) currentKey(ctx context.Context) (diskcache.Key, error) {
	fingerprint, err := e.config.Orders.FreshFingerprint(ctx)
	return diskcache.Key{Index: fingerprint, Generation: e.generation}, err
}

func (e *Engine) load(ctx context.Context) error {
	if e.set != nil {
		return nil
	}
	key, err := e.currentKey(ctx)
	if err != nil {
		return err
	}
	e.set = new(basket.Set)
	if e.config.Cache.Load(key, partsOf(e.set)...) {
		e.cached = key
		e.touched = make(map[string]bool)
		return nil
	}
	e.set = new(basket.Set)
	return e.restore(ctx, cluster.Query{})
}

func (e *Engine) restore(ctx context.Context, query cluster.Query) error {
	return e.config.Orders.Each(ctx, query, func(order *storage.Order) {
		e.set.Restore(order.ID, order.Totals, order.Kept, order.Returned)
	})
}

// Regroup is storage.Audit.Regroup.
func (e *Engine) Regroup(ctx context.Context, from, below int64) (covered int64, err error) {
	read := func(builder *basket.Builder) error { return e.readLines(ctx, builder, from) }
	return below, e.regroup(ctx, read, from == 0)
}

// RegroupAll takes every line from a reader of the caller's.
func (e *Engine) RegroupAll(ctx context.Context, readAll func(visit func(*storage.StoredLine)) error) error {
	read := func(builder *basket.Builder) error {
		return readAll(func(line *storage.StoredLine) { builder.Add(&line.Line) })
	}
	return e.regroup(ctx, read, true)
}

// RegroupOrders rebuilds some orders from their lines, and deletes those that have none.
func (e *Engine) RegroupOrders(ctx context.Context, ids []string) error {
	read := func(builder *basket.Builder) error {
		for _, id := range ids {
			builder.Expect(id)
		}
		return e.readOrders(ctx, builder, ids)
	}
	return e.regroup(ctx, read, false)
}

// RegroupAlone is RegroupOrders for another engine. It reads no other order.
func RegroupAlone(ctx context.Context, config Config, ids []string) error {
	e := &Engine{config: config, set: new(basket.Set)}
	defer e.Close()
	for some := range cluster.TermChunks(ids) {
		if err := e.restore(ctx, cluster.Terms(storage.OrderID, some)); err != nil {
			return err
		}
	}
	return e.RegroupOrders(ctx, ids)
}

func (e *Engine) regroup(ctx context.Context, read func(*basket.Builder) error, readsAll bool) error {
	if err := e.load(ctx); err != nil {
		return err
	}
	e.generation = e.config.NextGeneration
	builder := basket.NewBuilder(e.set)
	if err := read(builder); err != nil {
		return err
	}
	for id, sale := range builder.Sales() {
		e.config.NoteSale(id, sale)
	}
	before := basket.Set{Orders: e.set.Orders, Items: e.set.Items, Returned: maps.Clone(e.set.Returned)}
	changed := builder.Finish(e.config.Parents, readsAll)
	if readsAll {
		e.touched = nil
	}
	e.touch(&before, changed)
	e.touch(e.set, changed)
	return e.writeOrders(ctx, builder, changed)
}

// touch notes the products that some orders have in a set, which may lack the newer orders.
func (e *Engine) touch(in *basket.Set, orders []uint32) {
	if e.touched == nil {
		return
	}
	for _, number := range orders {
		if int(number) >= len(in.Orders) {
			continue
		}
		for _, product := range slices.Concat(in.Basket(number), in.Returned[number]) {
			e.touched[e.set.Products.At(product)] = true
		}
	}
}

// Touched has the only products whose orders differ from those that were last ranked, or is nil if that is unknown.
func (e *Engine) Touched(context.Context) (map[string]bool, error) {
	return e.touched, nil
}

// readLines gives the builder all lines of each order that has one stamped since from.
func (e *Engine) readLines(ctx context.Context, builder *basket.Builder, from int64) error {
	// An order that is known may have older lines, so all of its lines are read afterwards.
	known := make(map[string]bool)
	err := e.config.Lines.Each(ctx, storage.Stamped(max(from, 1), 0), func(line *storage.StoredLine) {
		if from != 0 {
			if number, found := e.set.OrderIDs.Find(line.Order); found && int(number) < len(e.set.Orders) {
				known[e.set.OrderIDs.At(number)] = true
				return
			}
		}
		builder.Add(&line.Line)
	})
	if err != nil {
		return err
	}
	return e.readOrders(ctx, builder, slices.Collect(maps.Keys(known)))
}

func (e *Engine) readOrders(ctx context.Context, builder *basket.Builder, ids []string) error {
	for some := range cluster.TermChunks(ids) {
		ofOrders := cluster.All(cluster.Terms(storage.LineOrder, some), storage.StampedLines())
		err := e.config.Lines.Each(ctx, ofOrders, func(line *storage.StoredLine) { builder.Add(&line.Line) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) writeOrders(ctx context.Context, builder *basket.Builder, changed []uint32) error {
	return e.config.Orders.Write(ctx, func(yield func(*storage.Order) bool) {
		var order storage.Order
		for i, number := range changed {
			if i == len(changed)*7/8 && i > earlyRefresh {
				// A refresh uses one core.
				// Doing most of it beside the last writes leaves little for the one that counts.
				e.background.Go(func() { _ = e.config.Orders.Refresh(ctx) })
			}
			order = storage.Order{
				ID:         e.set.OrderIDs.At(number),
				Totals:     e.set.Orders[number],
				CustomerID: builder.CustomerID(number),
				Kept:       e.set.AppendIDs(order.Kept[:0], e.set.Basket(number)),
				Returned:   e.set.AppendIDs(order.Returned[:0], e.set.Returned[number]),
			}
			slices.Sort(order.Kept)
			slices.Sort(order.Returned)
			if !yield(&order) {
				return
			}
		}
	})
}

// Latest implements learn.Engine. It may be called after the last Regroup.
func (e *Engine) Latest(ctx context.Context, request rank.Request, _ int) (*basket.Set, []uint32, error) {
	if err := e.load(ctx); err != nil {
		return nil, nil, err
	}
	return e.set, request.Options.Counted(e.set, request.Now), nil
}

// Rank may be called once, after the last Regroup.
func (e *Engine) Rank(ctx context.Context, request rank.Request) (rank.Result, error) {
	if err := e.load(ctx); err != nil {
		return rank.Result{}, err
	}
	key, err := e.currentKey(ctx)
	if err != nil {
		return rank.Result{}, err
	}
	if key != e.cached {
		e.background.Go(func() { e.config.Cache.Save(ctx, key, partsOf(e.set)...) })
	}
	return rank.All(e.set, request), nil
}
