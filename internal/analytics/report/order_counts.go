package report

import (
	"context"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/storage"
)

const (
	// fewRows is the most whose orders are counted row by row, which is quicker than reading every order.
	fewRows      = 100
	countsAtOnce = 4
)

// countOrders gives, for each of some rows, the number of orders that have a sale among its lines.
func countOrders(ctx context.Context, q *query, lines cluster.Query, split lineSplit, rows []saleKey) ([]int64, error) {
	counter := orderCounter{query: q, sales: cluster.All(lines, isSale), split: split}
	together, err := counter.rowsTogether(ctx, len(rows))
	if err != nil {
		return nil, err
	}
	counts := make([]int64, len(rows))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(countsAtOnce)
	for start := 0; start < len(rows); start += together {
		end := min(start+together, len(rows))
		group.Go(func() error { return counter.count(ctx, rows[start:end], counts[start:end]) })
	}
	return counts, group.Wait()
}

type orderCounter struct {
	query *query
	sales cluster.Query
	split lineSplit
}

// rowsTogether is how many rows to count in one reading. Lines are not indexed by time or product, so
// each page of a reading passes over them all. By time, a run of rows is made to fit in about one page.
func (c orderCounter) rowsTogether(ctx context.Context, rows int) (int, error) {
	if rows <= fewRows {
		return 1, nil
	}
	if c.split.calendar == nil {
		return rows, nil
	}
	aggs := cluster.Aggs{"orders": cluster.Cardinality(storage.LineOrder)}
	result, err := c.query.orderLines.Aggregate(ctx, c.sales, aggs)
	if err != nil {
		return 0, err
	}
	pages := cluster.GroupPages(result.Answer("orders").Int())
	// Some runs have more orders than others.
	spare := 1 + pages/2
	runs := pages + spare
	return max(rows/int(runs), 1), nil
}

// count fills in the counts of some rows.
func (c orderCounter) count(ctx context.Context, rows []saleKey, counts []int64) (err error) {
	if len(rows) == 1 {
		ofRow := cluster.All(c.sales, inCurrency(rows[0].currency), c.split.linesOf(rows[0].key))
		counts[0], err = c.query.orderLines.CountDistinct(ctx, ofRow, storage.LineOrder)
		return err
	}
	sales := c.sales
	if c.split.calendar != nil {
		sales = cluster.All(sales, storage.During(c.split.spanOf(rows)))
	}
	orders, err := c.countEveryRow(ctx, sales)
	for i, row := range rows {
		counts[i] = orders[row]
	}
	return err
}

func (c orderCounter) countEveryRow(ctx context.Context, sales cluster.Query) (map[saleKey]int64, error) {
	orders := make(map[saleKey]int64)
	// The groups of one order come together, and several may belong to one row.
	lastOrder := make(map[saleKey]string)
	err := c.query.orderLines.Groups(ctx, c.split.grouping(sales, storage.LineOrder), func(group cluster.Answer) {
		row := c.split.rowOf(group)
		order := group.Key(storage.LineOrder)
		if lastOrder[row] != order {
			lastOrder[row] = order
			orders[row]++
		}
	})
	return orders, err
}

func inCurrency(currency string) cluster.Query {
	if currency == "" {
		return cluster.Not(cluster.Exists(storage.LineCurrency))
	}
	return cluster.Term(storage.LineCurrency, currency)
}
