package storage

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"recs/internal/base/pause"
	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/lists/basket"
	"recs/internal/lists/rank"
	"recs/internal/lists/returns"
)

// The fields of an order's document, besides TimeField. The transform engine's scripts write the same.
const (
	OrderID       = LineOrder
	OrderCustomer = LineCustomer
	OrderKept     = orderProducts + "." + keptKey
	OrderReturned = orderProducts + "." + returnedKey
	OrderSize     = orderProducts + "." + sizeKey

	orderLineCount = "lines"
	orderProducts  = "products"
	keptKey        = "ids"
	returnedKey    = "returned"
	sizeKey        = "length"
)

var orderLedger = ledger{count: orderLineCount, checksum: checksumField}

// Order is an order's document.
type Order struct {
	ID string
	// Totals are all but its products. Its Customer is the hash of CustomerID.
	Totals     basket.Order
	CustomerID string
	// Kept and Returned are sorted.
	Kept, Returned []string
}

// AppendOrder appends an order's document.
func AppendOrder(dst []byte, order *Order) []byte {
	source := rawjson.NewObject(dst)
	source.String(OrderID, order.ID)
	source.Append(orderProducts, func(dst []byte) []byte {
		products := rawjson.NewObject(dst)
		products.Strings(keptKey, order.Kept)
		products.Int(sizeKey, int64(order.Totals.Size))
		if len(order.Returned) > 0 {
			products.Strings(returnedKey, order.Returned)
		}
		return products.Close()
	})
	source.OptionalString(OrderCustomer, order.CustomerID)
	source.OptionalDate(TimeField, order.Totals.Time)
	source.Int(orderLineCount, int64(order.Totals.Lines))
	source.Int(checksumField, order.Totals.Checksum)
	return source.Close()
}

func (o *Order) decode(id, source string) {
	*o = Order{ID: id, Kept: o.Kept[:0], Returned: o.Returned[:0]}
	for key, value := range gjson.Parse(source).ForEach {
		switch key.Str {
		case orderProducts:
			o.decodeProducts(value)
		case OrderCustomer:
			o.CustomerID = value.Str
			o.Totals.Customer = basket.CustomerOf(value.Str)
		case TimeField:
			o.Totals.Time = rawjson.Millis(value)
		case orderLineCount:
			o.Totals.Lines = uint32(value.Int())
		case checksumField:
			o.Totals.Checksum = value.Int()
		}
	}
}

func (o *Order) decodeProducts(products gjson.Result) {
	for key, value := range products.ForEach {
		switch key.Str {
		case keptKey:
			o.Kept = appendTexts(o.Kept, value)
		case returnedKey:
			o.Returned = appendTexts(o.Returned, value)
		case sizeKey:
			o.Totals.Size = uint32(value.Int())
		}
	}
}

func appendTexts(texts []string, array gjson.Result) []string {
	for _, value := range array.ForEach {
		texts = append(texts, value.String())
	}
	return texts
}

// CountedOrders matches the orders that count under some options, whatever their size.
func CountedOrders(options rank.Options, now time.Time) cluster.Query {
	var filters []cluster.Query
	for _, span := range options.LeftOut(now) {
		filters = append(filters, cluster.Not(cluster.Between(TimeField, span.From, span.Below)))
	}
	excluded := append([]string{basket.ExcludedCustomer}, options.ExcludeCustomers...)
	return cluster.All(append(filters, cluster.Not(cluster.AnyOf(OrderCustomer, excluded)))...)
}

// CountedBaskets matches the orders that count and kept at least minSize products.
func CountedBaskets(options rank.Options, now time.Time, minSize int) cluster.Query {
	sized := cluster.Range(OrderSize, cluster.Bounds{From: minSize, Below: basket.MaxProducts + 1})
	return cluster.All(sized, CountedOrders(options, now))
}

// Oversize matches the orders that are left out for their size.
func Oversize() cluster.Query {
	return cluster.Range(OrderSize, cluster.Bounds{From: basket.MaxProducts + 1})
}

// WithSale matches the orders that are neither credit notes nor cancelled.
func WithSale() cluster.Query {
	return cluster.Any(cluster.Range(OrderSize, cluster.Bounds{From: 1}), cluster.Exists(OrderReturned))
}

// Orders is the repository of orders, which a sync groups from their lines.
type Orders struct {
	index
	transform    string
	installation Document[Installation]
}

// Each visits the matches, as of the last refresh. The order is reused, and its strings pin a large buffer.
func (r Orders) Each(ctx context.Context, query cluster.Query, visit func(*Order)) error {
	var order Order
	return r.client.Scan(ctx, r.name, cluster.Search{Query: query}, func(hit *cluster.Hit) error {
		order.decode(hit.ID, hit.Source)
		visit(&order)
		return nil
	})
}

// Write stores orders, and deletes those that have no lines.
func (r Orders) Write(ctx context.Context, orders func(yield func(*Order) bool)) error {
	return r.client.Write(ctx, cluster.BulkOptions{Index: r.name}, func(bulk *cluster.Bulk) error {
		var source []byte
		for order := range orders {
			item := cluster.Item{Op: cluster.OpDelete, ID: order.ID}
			if order.Totals.Lines > 0 {
				source = AppendOrder(source[:0], order)
				item = cluster.Item{ID: order.ID, Source: source}
			}
			if err := bulk.Add(item); err != nil {
				return err
			}
		}
		return nil
	})
}

// Accounted reads the totals of the lines that the orders account for.
func (r Orders) Accounted(ctx context.Context) (cluster.Totals, error) {
	if err := r.Refresh(ctx); err != nil {
		return cluster.Totals{}, err
	}
	return r.accounted(ctx, cluster.Query{}, orderLedger)
}

// ReturnedPairs counts those of the matches.
func (r Orders) ReturnedPairs(ctx context.Context, query cluster.Query) (returns.Pairs, error) {
	var orders []returns.Order
	err := r.Each(ctx, cluster.All(query, cluster.Exists(OrderReturned)), func(order *Order) {
		orders = append(orders, returns.Order{Kept: cloneAll(order.Kept), Returned: cloneAll(order.Returned)})
	})
	return returns.CountPairs(orders), err
}

func cloneAll(texts []string) []string {
	clones := make([]string, len(texts))
	for i, text := range texts {
		clones[i] = strings.Clone(text)
	}
	return clones
}

// Holding matches the orders that kept a product.
func Holding(product string) cluster.Query {
	return cluster.Term(OrderKept, product)
}

// HoldingOrReturning also matches those from which it was returned.
func HoldingOrReturning(product string) cluster.Query {
	return cluster.Any(Holding(product), cluster.Term(OrderReturned, product))
}

// CommonestProducts are those that most of the matches kept, with their counts, ties by id.
func (r Orders) CommonestProducts(ctx context.Context, query cluster.Query, limit int) ([]rank.Entry, error) {
	over := cluster.Over{Index: r.name, Query: query}
	buckets, _, err := r.client.TopTerms(ctx, over, cluster.Top{Field: OrderKept, Limit: limit})
	products := make([]rank.Entry, len(buckets))
	for i, bucket := range buckets {
		products[i] = rank.Counted(strings.Clone(bucket.Key), bucket.Count)
	}
	return products, err
}

// AllProducts is CommonestProducts with no limit.
func (r Orders) AllProducts(ctx context.Context, query cluster.Query) ([]rank.Entry, error) {
	var products []rank.Entry
	grouping := cluster.Grouping{Index: r.name, Query: query, Fields: []cluster.Field{{Field: OrderKept}}}
	err := r.client.Groups(ctx, grouping, func(group cluster.Answer) {
		products = append(products, rank.Counted(group.Key(OrderKept), group.Count()))
	})
	slices.SortFunc(products, rank.Compare)
	return products, err
}

// CountsOf is how many of the matches kept each of some products.
func (r Orders) CountsOf(ctx context.Context, query cluster.Query, products []string) ([]int64, error) {
	aggs := make(cluster.Aggs)
	for i, product := range products {
		aggs[fmt.Sprint("with", i)] = cluster.Filter(Holding(product))
	}
	result, err := r.client.Aggregate(ctx, r.name, query, aggs)
	counts := make([]int64, len(products))
	for i := range counts {
		counts[i] = result.Answer(fmt.Sprint("with", i)).Count()
	}
	return counts, err
}

// PerDay counts the matches of each UTC day, by its start in epoch milliseconds.
func (r Orders) PerDay(ctx context.Context, query cluster.Query) (map[int64]int64, error) {
	days := cluster.DateHistogram{Field: TimeField, FixedInterval: "1d", MinDocCount: 1}
	result, err := r.client.Aggregate(ctx, r.name, query, cluster.Aggs{"days": {DateHistogram: &days}})
	perDay := make(map[int64]int64)
	for _, day := range result.Answer("days").Buckets() {
		perDay[day.Start()] = day.Count()
	}
	return perDay, err
}

// ProductSales is what the matches hold of one product.
type ProductSales struct {
	Product string
	Baskets int64
	// Older has the number of its baskets before each of the times that were asked about.
	Older []int64
	// First is the time of its earliest basket, or 0.
	First int64
	// Partners adds up the sizes of its baskets.
	Partners int64
}

// EachProductSales visits the products of the matches in the byte order of their ids.
func (r Orders) EachProductSales(
	ctx context.Context, query cluster.Query, times []int64, visit func(ProductSales),
) error {
	aggs := cluster.Aggs{"partners": cluster.Sum(OrderSize), "first": cluster.Min(TimeField)}
	for i, before := range times {
		older := cluster.Range(TimeField, cluster.Bounds{Below: before, Format: "epoch_millis"})
		aggs[fmt.Sprint("older", i)] = cluster.Filter(older)
	}
	grouping := cluster.Grouping{Index: r.name, Query: query, Fields: []cluster.Field{{Field: OrderKept}}, Aggs: aggs}
	return r.client.Groups(ctx, grouping, func(group cluster.Answer) {
		sales := ProductSales{
			Product:  group.Key(OrderKept),
			Baskets:  group.Count(),
			First:    group.Answer("first").Int(),
			Partners: group.Answer("partners").Int(),
		}
		for i := range times {
			sales.Older = append(sales.Older, group.Answer(fmt.Sprint("older", i)).Count())
		}
		visit(sales)
	})
}

// RenameCustomers gives each order the customer that rename gives for its own, or none.
func (r Orders) RenameCustomers(ctx context.Context, rename func(string) string) error {
	return r.renameCustomers(ctx, cluster.BulkOptions{}, rename)
}

// Anonymize gives the matches another customer, or none.
func (r Orders) Anonymize(ctx context.Context, query cluster.Query, customer string) error {
	_, err := r.rewrite(ctx, query, cluster.BulkOptions{}, func(hit *cluster.Hit) []byte {
		return withCustomer(hit.Source, customer, everyField)
	})
	return err
}

// AwaitTransform returns once the first pivot is between checkpoints, so that all it writes from
// then on comes from the lines as they are now. A user who may not see transforms does not wait.
func (r Orders) AwaitTransform(ctx context.Context) error {
	const pollEvery = 200 * time.Millisecond
	installed, err := r.installation.Load(ctx)
	if err != nil || installed.NoTransforms != "" {
		return err
	}
	first, err := r.client.Transform(r.transform).Stats(ctx)
	stats := first
	for err == nil && stats.State == cluster.TransformIndexing && stats.Checkpoint == first.Checkpoint {
		if err := pause.For(ctx, pollEvery); err != nil {
			return err
		}
		stats, err = r.client.Transform(r.transform).Stats(ctx)
	}
	if cluster.IsDenied(err) {
		return nil
	}
	return err
}
