package report

import (
	"context"

	"recs/internal/analytics/scope"
)

var salesReport = Definition{
	Name:   "sales",
	About:  "Orders, revenue and returns, by currency, product, category or seller, or over time",
	Key:    "currency",
	Counts: "orders",
	Takes:  []Option{OptionLimit, OptionInterval, OptionBy},
	split: split{
		choices: []string{"product", "category", "seller"},
		effect:  "give a row for each",
		subject: "sales",
	},
	columns:  salesColumns{},
	reshaped: true,
	answer:   answerSales,
}

// salesColumns are net of returns. One with nothing to divide by is null.
type salesColumns struct {
	Units      float64  `json:"units"`
	Revenue    float64  `json:"revenue"`
	OrderValue *float64 `json:"order_value"`
	ReturnRate *float64 `json:"return_rate"`
	// Currency is empty where it is the key, and for the lines that name none.
	Currency string `json:"currency,omitempty"`
}

func answerSales(ctx context.Context, q *query) (Result, error) {
	if q.request.By != "" && q.request.Interval != "" {
		return Result{}, scope.BadRequestf(
			"sales takes by or interval, not both; to follow one product, category or seller over time, give where")
	}
	if err := q.includeVariants(ctx); err != nil {
		return Result{}, err
	}
	switch {
	case q.request.By != "":
		return answerSalesBy(ctx, q)
	case q.request.Interval != "":
		return answerSalesOverTime(ctx, q)
	}
	return ranked(rankCurrencies)(ctx, q)
}

// rankCurrencies gives the lines that name none an empty key.
func rankCurrencies(ctx context.Context, q *query) (ranking, error) {
	lines, err := q.selectedLines(ctx)
	if err != nil {
		return ranking{}, err
	}
	sums, err := sumTakings(ctx, q, lines, unsplit)
	if err != nil {
		return ranking{}, err
	}
	var keys []saleKey
	for key, sum := range sums {
		if sum.lines > 0 {
			keys = append(keys, key)
		}
	}
	orders, err := countOrders(ctx, q, lines, unsplit, keys)
	if err != nil {
		return ranking{}, err
	}
	rows := make([]Row, len(keys))
	for i, key := range keys {
		rows[i] = Row{Key: key.currency, Count: orders[i], Columns: sums[key].columns(orders[i])}
	}
	return rankByCount(rows), nil
}

// salesTable has a row for each key, with the orders at the same place.
func salesTable(q *query, keys []saleKey, sums map[saleKey]takings, orders []int64) *Table {
	table := &Table{Definition: q.definition, Compared: q.compared()}
	for i, key := range keys {
		columns := sums[key].columns(orders[i])
		columns.Currency = key.currency
		table.Rows = append(table.Rows, Row{Key: key.key, Count: orders[i], Columns: columns})
		table.Total += orders[i]
	}
	return table
}
