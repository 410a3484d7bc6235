package report

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/storage"
)

var returnsReport = Definition{
	Name:    "returns",
	About:   "The products that come back most often",
	Key:     "product",
	Counts:  "returns",
	Drill:   storage.EventProduct,
	Takes:   limitOnly,
	columns: returnColumns{},
	answer:  answerReturns,
}

type returnColumns struct {
	UnitsReturned float64 `json:"units_returned"`
	UnitsSold     float64 `json:"units_sold"`
	// ReturnRate is null if none was sold in the period.
	ReturnRate *float64 `json:"return_rate"`
}

func answerReturns(ctx context.Context, q *query) (Result, error) {
	if err := q.includeVariants(ctx); err != nil {
		return Result{}, err
	}
	return ranked(rankReturns)(ctx, q)
}

// rankReturns asks just what sales by product does, so that the cluster answers one of the two from its cache.
func rankReturns(ctx context.Context, q *query) (ranking, error) {
	lines, err := q.selectedLines(ctx)
	if err != nil {
		return ranking{}, err
	}
	returned, err := q.orderLines.Count(ctx, cluster.All(lines, cluster.Any(isReturn, cameBack)))
	if err != nil || returned == 0 {
		return ranking{}, err
	}
	split, err := chooseSplit(ctx, q, storage.EventProduct)
	if err != nil {
		return ranking{}, err
	}
	sums, err := sumTakings(ctx, q, lines, split)
	if err != nil {
		return ranking{}, err
	}
	return rankByCount(returnRows(sums)), nil
}

// returnRows adds up each product's currencies, since units have none.
func returnRows(sums map[saleKey]takings) []Row {
	byProduct := make(map[string]takings)
	for key, sum := range sums {
		byProduct[key.key] = byProduct[key.key].plus(sum)
	}
	var rows []Row
	for product, sum := range byProduct {
		if sum.returns == 0 {
			continue
		}
		columns := returnColumns{
			UnitsReturned: roundToThousandths(sum.goodsReturned),
			UnitsSold:     roundToThousandths(sum.goodsSold),
			ReturnRate:    sum.returnRate(),
		}
		rows = append(rows, Row{Key: product, Count: sum.returns, Columns: columns})
	}
	return rows
}
