package syncer

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"recs/internal/basket"
	"recs/internal/cluster"
	"recs/internal/rank"
	"recs/internal/rawjson"
	"recs/internal/shelf"
	"recs/internal/store"
)

// builtin is the engine that computes in this process.
type builtin struct {
	*run
	// set mirrors the orders index once it is loaded.
	set *basket.Set
	// cached is the fingerprint of the index that the cache holds.
	cached store.Fingerprint
}

func (b *builtin) ordersFingerprint(ctx context.Context) (store.Fingerprint, error) {
	if err := b.Refresh(ctx, b.Orders()); err != nil {
		return store.Fingerprint{}, err
	}
	return b.Fingerprint(ctx, b.Orders(), cluster.Query{})
}

func (b *builtin) load(ctx context.Context) error {
	if b.set != nil {
		return nil
	}
	current, err := b.ordersFingerprint(ctx)
	if err != nil {
		return err
	}
	if b.set = new(basket.Set); b.cache("orders").load(current, partsOf(b.set)...) {
		b.cached = current
		return nil
	}
	b.set = new(basket.Set)
	return b.Scan(ctx, b.Orders(), cluster.Search{}, func(hit *cluster.Hit) error {
		var order basket.Order
		var products gjson.Result
		for key, value := range gjson.Parse(hit.Source).ForEach {
			switch key.Str {
			case "products":
				products, order.Size = value.Get("ids"), uint32(value.Get("length").Int())
			case "customer_id":
				order.Customer = basket.CustomerOf(value.Str)
			case "@timestamp":
				order.Time = rawjson.Millis(value)
			case "lines":
				order.Lines = uint32(value.Int())
			case "checksum":
				order.Checksum = value.Int()
			}
		}
		b.set.Restore(hit.ID, order, func(yield func(string) bool) {
			products.ForEach(func(_, id gjson.Result) bool { return yield(id.String()) })
		})
		return nil
	})
}

func (b *builtin) regroup(ctx context.Context, from, below int64) (int64, error) {
	if err := b.load(ctx); err != nil {
		return 0, err
	}
	builder := basket.NewBuilder(b.set)
	// An order that is known may have older lines, so all of its lines are read afterwards.
	known := make(map[string]bool)
	err := b.EachLine(ctx, cluster.Between(cluster.StampField, max(from, 1), 0), func(line *basket.Line) {
		if from != 0 {
			if number, ok := b.set.OrderIDs.Find(line.Order); ok && int(number) < len(b.set.Orders) {
				known[b.set.OrderIDs.At(number)] = true
				return
			}
		}
		builder.Add(line)
	})
	for some := range slices.Chunk(slices.Collect(maps.Keys(known)), cluster.MaxTerms) {
		if err == nil {
			err = b.EachLine(ctx, cluster.All(cluster.Terms("order_id", some), cluster.Exists(cluster.StampField)), builder.Add)
		}
	}
	if err != nil {
		return 0, err
	}
	for id, sale := range builder.Sales() {
		b.shelf.NoteSale(id, sale)
	}
	return below, b.writeOrders(ctx, builder, builder.Finish(b.parents, from == 0))
}

// earlyRefresh is the number of orders from which a refresh takes long enough to matter.
const earlyRefresh = 20_000

func (b *builtin) writeOrders(ctx context.Context, builder *basket.Builder, changed []uint32) error {
	var source []byte
	var ids []string
	return b.Write(ctx, cluster.BulkOptions{Index: b.Orders()}, func(bulk *cluster.Bulk) error {
		for i, number := range changed {
			if i == len(changed)*7/8 && i > earlyRefresh {
				// A refresh uses one core. Doing most of it beside the last writes leaves little for the one that counts.
				b.background.Go(func() { _ = b.Refresh(ctx, b.Orders()) })
			}
			order, item := b.set.Orders[number], cluster.Item{Op: cluster.OpDelete, ID: b.set.OrderIDs.At(number)}
			if order.Lines > 0 {
				ids = ids[:0]
				for _, product := range b.set.Basket(number) {
					ids = append(ids, b.set.Products.At(product))
				}
				slices.Sort(ids)
				source = appendOrder(source[:0], item.ID, order, ids, builder.CustomerID(number))
				item.Op, item.Source = cluster.OpIndex, source
			}
			if err := bulk.Add(item); err != nil {
				return err
			}
		}
		return nil
	})
}

func appendOrder(dst []byte, id string, order basket.Order, products []string, customer string) []byte {
	dst = append(cluster.AppendString(append(dst, `{"order_id":`...), id), `,"products":{"ids":[`...)
	for i, product := range products {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = cluster.AppendString(dst, product)
	}
	dst = append(strconv.AppendInt(append(dst, `],"length":`...), int64(order.Size), 10), '}')
	dst = cluster.AppendField(dst, "customer_id", customer)
	if order.Time != 0 {
		dst = rawjson.AppendDate(cluster.AppendKey(dst, "@timestamp"), order.Time)
	}
	dst = strconv.AppendInt(cluster.AppendKey(dst, "lines"), int64(order.Lines), 10)
	return append(strconv.AppendInt(cluster.AppendKey(dst, "checksum"), order.Checksum, 10), '}')
}

func (b *builtin) rank(ctx context.Context, hidden []string) (rank.Table, map[string]int64, error) {
	if err := b.load(ctx); err != nil {
		return nil, nil, err
	}
	current, err := b.ordersFingerprint(ctx)
	if err != nil {
		return nil, nil, err
	}
	if current != b.cached {
		b.background.Go(func() { b.cache("orders").save(ctx, current, partsOf(b.set)...) })
	}
	counted := b.settings.Counted(b.set, b.now)
	return rank.Lists(b.set, counted, b.settings.Options, hidden), shelf.SalesOf(b.set, rank.Sales(b.set, counted)), nil
}
