package report

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

// saleKey is a row of sales. Amounts in different currencies are never added up.
type saleKey struct {
	key, currency string
}

// lineSplit says which row of sales an order line belongs to, besides by its currency.
type lineSplit struct {
	// fields and calendar are what keyOf needs to know of a line.
	fields   []string
	calendar *cluster.Calendar
	keyOf    func(group cluster.Answer) string
	// linesOf matches the lines that have a key.
	linesOf func(key string) cluster.Query
}

// grouping is by the leading fields first.
func (s lineSplit) grouping(lines cluster.Query, leading ...string) cluster.Grouping {
	grouping := cluster.Grouping{Query: lines, Calendar: s.calendar}
	for _, field := range slices.Concat(leading, s.fields, []string{storage.LineCurrency}) {
		grouping.Fields = append(grouping.Fields, cluster.Field{Field: field, MissingBucket: true})
	}
	return grouping
}

func (s lineSplit) rowOf(group cluster.Answer) saleKey {
	return saleKey{key: s.keyOf(group), currency: group.Key(storage.LineCurrency)}
}

var unsplit = lineSplit{
	keyOf:   func(cluster.Answer) string { return "" },
	linesOf: func(string) cluster.Query { return cluster.Query{} },
}

// catalogue has products by their ids.
type catalogue map[string]catalog.Product

// byProduct counts a variant as its parent.
func (c catalogue) byProduct() lineSplit {
	parentOf := func(id string) string { return cmp.Or(c[id].Parent, id) }
	variants := c.idsBy(func(product catalog.Product) string { return product.Parent })
	return lineSplit{
		fields: []string{storage.LineProduct},
		keyOf:  func(group cluster.Answer) string { return parentOf(group.Key(storage.LineProduct)) },
		linesOf: func(key string) cluster.Query {
			ids := slices.Clone(variants[key])
			if parentOf(key) == key {
				ids = append(ids, key)
			}
			return cluster.AnyOf(storage.LineProduct, ids)
		},
	}
}

// byAttribute gives an empty key to the products that lack it, or that the catalogue lacks.
func (c catalogue) byAttribute(attribute func(catalog.Product) string) lineSplit {
	ids := c.idsBy(attribute)
	return lineSplit{
		fields: []string{storage.LineProduct},
		keyOf:  func(group cluster.Answer) string { return attribute(c[group.Key(storage.LineProduct)]) },
		linesOf: func(key string) cluster.Query {
			if key == "" {
				others := c.idsWhere(func(product catalog.Product) bool { return attribute(product) != "" })
				if len(others) == 0 {
					return cluster.Query{}
				}
				return cluster.Not(cluster.AnyOf(storage.LineProduct, others))
			}
			return cluster.AnyOf(storage.LineProduct, ids[key])
		},
	}
}

// bySeller goes by a line's own seller, and by the catalogue only for a line that names none.
func (c catalogue) bySeller() lineSplit {
	listed := c.byAttribute(func(product catalog.Product) string { return product.Seller })
	split := lineSplit{
		fields: []string{storage.LineSeller},
		keyOf:  func(group cluster.Answer) string { return cmp.Or(group.Key(storage.LineSeller), listed.keyOf(group)) },
		linesOf: func(key string) cluster.Query {
			return cluster.Any(cluster.Term(storage.LineSeller, key), cluster.All(lacksSeller, listed.linesOf(key)))
		},
	}
	if len(c) > 0 {
		split.fields = append(split.fields, storage.LineProduct)
	}
	return split
}

var lacksSeller = cluster.Not(cluster.Exists(storage.LineSeller))

// idsBy lists the products that have each value of an attribute, sorted as by idsWhere.
func (c catalogue) idsBy(attribute func(catalog.Product) string) map[string][]string {
	ids := make(map[string][]string)
	for id, product := range c {
		if value := attribute(product); value != "" {
			ids[value] = append(ids[value], id)
		}
	}
	for _, some := range ids {
		slices.Sort(some)
	}
	return ids
}

func (c catalogue) idsWhere(wanted func(catalog.Product) bool) []string {
	var ids []string
	for id, product := range c {
		if wanted(product) {
			ids = append(ids, id)
		}
	}
	// The cluster caches an answer by the bytes of its request.
	slices.Sort(ids)
	return ids
}

const (
	// fewRows is the most whose orders are counted row by row, which is quicker than reading every order.
	fewRows      = 100
	countsAtOnce = 4
	// rowsPerPage is how many rows can be counted in the time that reading a page of orders takes.
	rowsPerPage = 15
)

// readsEveryOrder chooses the quicker way to count. Lines are not indexed by time or product, so each row that is
// counted alone costs a pass over them all. By time, an order is one group, and a few passes may read every one.
func readsEveryOrder(ctx context.Context, q *query, sales cluster.Query, split lineSplit, rows int) (bool, error) {
	if rows > fewRows {
		return true, nil
	}
	if split.calendar == nil || rows <= rowsPerPage {
		return false, nil
	}
	result, err := q.orderLines.Aggregate(ctx, sales, cluster.Aggs{"orders": cluster.Cardinality(storage.LineOrder)})
	if err != nil {
		return false, err
	}
	return int64(rows) > rowsPerPage*cluster.GroupPages(result.Answer("orders").Int()), nil
}

// countOrders gives, for each of some rows, the number of orders that have a sale among its lines.
func countOrders(ctx context.Context, q *query, lines cluster.Query, split lineSplit, rows []saleKey) ([]int64, error) {
	sales := cluster.All(lines, isSale)
	atOnce, err := readsEveryOrder(ctx, q, sales, split, len(rows))
	if err != nil {
		return nil, err
	}
	if atOnce {
		return countEveryOrder(ctx, q, sales, split, rows)
	}
	counts := make([]int64, len(rows))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(countsAtOnce)
	for i, row := range rows {
		group.Go(func() (err error) {
			ofRow := cluster.All(sales, inCurrency(row.currency), split.linesOf(row.key))
			counts[i], err = q.orderLines.CountDistinct(ctx, ofRow, storage.LineOrder)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return counts, nil
}

func countEveryOrder(
	ctx context.Context, q *query, sales cluster.Query, split lineSplit, rows []saleKey,
) ([]int64, error) {
	orders := make(map[saleKey]int64)
	// The groups of one order come together, and several may belong to one row.
	lastOrder := make(map[saleKey]string)
	err := q.orderLines.Groups(ctx, split.grouping(sales, storage.LineOrder), func(group cluster.Answer) {
		row := split.rowOf(group)
		order := group.Key(storage.LineOrder)
		if lastOrder[row] != order {
			lastOrder[row] = order
			orders[row]++
		}
	})
	if err != nil {
		return nil, err
	}
	counts := make([]int64, len(rows))
	for i, row := range rows {
		counts[i] = orders[row]
	}
	return counts, nil
}

func inCurrency(currency string) cluster.Query {
	if currency == "" {
		return cluster.Not(cluster.Exists(storage.LineCurrency))
	}
	return cluster.Term(storage.LineCurrency, currency)
}
