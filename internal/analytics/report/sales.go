package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// salesRows sets returns against sales, and leaves out cancelled lines and voided orders.
func salesRows(ctx context.Context, q *query) (rows []Row, total int64, err error) {
	lines, err := q.countedLines(ctx)
	if err != nil {
		return nil, 0, err
	}
	// A weighted mean times its weights is a sum of products, with no script. Returns go apart so that no weights cancel.
	returns, priced := cluster.Range("quantity", cluster.Bounds{Below: 0}), cluster.Exists("price")
	units := cluster.Agg{Sum: &cluster.Field{Field: "quantity", Missing: 1}}
	money := cluster.Aggs{"units": units, "price": cluster.WeightedAvg("price", "quantity")}
	aggs := cluster.Aggs{
		"units":    units,
		"sold":     {Filter: new(cluster.All(priced, cluster.Not(returns))), Aggs: money},
		"returned": {Filter: new(cluster.All(priced, returns)), Aggs: money},
	}
	grouping := cluster.Grouping{Index: q.OrderItems(), Query: lines, Fields: []cluster.Field{{Field: "currency", MissingBucket: true}}, Aggs: aggs}
	err = q.EachGroup(ctx, grouping, func(keys []gjson.Result, bucket gjson.Result) {
		var revenue float64
		for _, part := range []gjson.Result{bucket.Get("sold"), bucket.Get("returned")} {
			if weight := part.Get("units.value").Float(); weight != 0 {
				revenue += weight * part.Get("price.value").Float()
			}
		}
		rows = append(rows, Row{Key: keys[0].Str, Units: new(round(bucket.Get("units.value").Float())), Revenue: new(round(revenue))})
	})
	for i := 0; i < len(rows) && err == nil; i++ {
		currency := cluster.Term("currency", rows[i].Key)
		if rows[i].Key == "" {
			currency = cluster.Not(cluster.Exists("currency"))
		}
		rows[i].Count, err = q.CountDistinct(ctx, q.OrderItems(), cluster.All(lines, currency, cluster.Not(returns)), "order_id")
		total += rows[i].Count
	}
	slices.SortFunc(rows, byCount)
	return rows[:min(len(rows), q.request.Limit)], total, err
}

func round(amount float64) float64 { return math.Round(amount*1000) / 1000 }

func anyOf(field string, values []string) cluster.Query {
	queries := []cluster.Query{cluster.Terms(field, values[:0])}
	for some := range slices.Chunk(values, cluster.MaxTerms) {
		queries = append(queries, cluster.Terms(field, some))
	}
	return cluster.Any(queries...)
}

func (q *query) countedLines(ctx context.Context) (cluster.Query, error) {
	filters := []cluster.Query{storage.During(q.Period), cluster.Not(cluster.Term("cancelled", true))}
	for _, c := range q.conditions {
		switch c.field {
		case "product_id", "customer_id", "currency":
			filters = append(filters, cluster.Terms(c.field, c.values))
		case "category", "shop":
			filter, err := q.linesOf(ctx, c)
			if filters = append(filters, filter); err != nil {
				return cluster.Query{}, err
			}
		default:
			return cluster.Query{}, fmt.Errorf("%w: orders have no %s; sales can be narrowed by product, category, family, shop, customer or currency", ErrBadRequest, c.field)
		}
	}
	var voided []string
	err := q.EachGroup(ctx, cluster.Grouping{Index: q.OrderItems(), Query: cluster.Term("order_cancelled", true), Fields: []cluster.Field{{Field: "order_id"}}},
		func(keys []gjson.Result, _ gjson.Result) { voided = append(voided, strings.Clone(keys[0].Str)) })
	return cluster.All(append(filters, cluster.Not(anyOf("order_id", voided)))...), err
}

// linesOf finds a category's or a shop's lines through the catalogue.
func (q *query) linesOf(ctx context.Context, c condition) (cluster.Query, error) {
	products, err := q.products.Read(ctx, storage.ProductRequest{})
	var ids []string
	for id, product := range products {
		if c.field == "category" && slices.Contains(c.values, product.Category) || c.field == "shop" && slices.Contains(c.values, product.Seller) {
			ids = append(ids, id)
		}
	}
	if c.field == "category" {
		return anyOf("product_id", ids), err
	}
	return cluster.Any(cluster.Terms("seller_id", c.values), cluster.All(cluster.Not(cluster.Exists("seller_id")), anyOf("product_id", ids))), err
}
