package report

import (
	"context"
	"math"

	"recs/internal/cluster"
	"recs/internal/storage"
)

var salesReport = Definition{
	Name:    "sales",
	About:   "Orders, units and revenue, by currency",
	Key:     "currency",
	Counts:  "orders",
	Takes:   limitOnly,
	columns: salesColumns{},
	answer:  ranked(rankSales),
}

// salesColumns are net of returns.
type salesColumns struct {
	Units   float64 `json:"units"`
	Revenue float64 `json:"revenue"`
}

// isReturn matches the order lines that take something back.
var isReturn = cluster.Range(storage.LineQuantity, cluster.Bounds{Below: 0})

// rankSales has a row for each currency. The key of the lines that name none is empty.
func rankSales(ctx context.Context, q *query) (ranking, error) {
	lines, err := q.soldLines(ctx)
	if err != nil {
		return ranking{}, err
	}
	byCurrency := cluster.Grouping{
		Query:  lines,
		Fields: []cluster.Field{{Field: storage.LineCurrency, MissingBucket: true}},
		Aggs:   takingsAggs(),
	}
	var rows []Row
	err = q.orderLines.Groups(ctx, byCurrency, func(group cluster.Answer) {
		rows = append(rows, Row{Key: group.Key(storage.LineCurrency), Columns: readTakings(group).columns()})
	})
	if err != nil {
		return ranking{}, err
	}
	for i, row := range rows {
		sales := cluster.All(lines, inCurrency(row.Key), cluster.Not(isReturn))
		rows[i].Count, err = q.orderLines.CountDistinct(ctx, sales, storage.LineOrder)
		if err != nil {
			return ranking{}, err
		}
	}
	return rankByCount(rows), nil
}

func inCurrency(currency string) cluster.Query {
	if currency == "" {
		return cluster.Not(cluster.Exists(storage.LineCurrency))
	}
	return cluster.Term(storage.LineCurrency, currency)
}

// takings are what some order lines add up to.
type takings struct {
	// units counts the lines that have no price too.
	units float64
	// sold and returned are kept apart, since a mean is undefined where its weights cancel.
	sold, returned pricedUnits
}

// pricedUnits are the units of some lines that have a price. They are negative for returns.
type pricedUnits struct {
	units float64
	// meanPrice is weighted by quantity. Times the units it is the sum of price times quantity, with no script.
	meanPrice float64
}

func takingsAggs() cluster.Aggs {
	units := cluster.Agg{Sum: &cluster.Field{Field: storage.LineQuantity, Missing: 1}}
	priced := func(lines cluster.Query) cluster.Agg {
		agg := cluster.Filter(cluster.All(cluster.Exists(storage.LinePrice), lines))
		agg.Aggs = cluster.Aggs{"units": units, "price": cluster.WeightedAvg(storage.LinePrice, storage.LineQuantity)}
		return agg
	}
	return cluster.Aggs{"units": units, "sold": priced(cluster.Not(isReturn)), "returned": priced(isReturn)}
}

// readTakings reads the answers to takingsAggs.
func readTakings(group cluster.Answer) takings {
	priced := func(lines cluster.Answer) pricedUnits {
		return pricedUnits{units: lines.Answer("units").Float(), meanPrice: lines.Answer("price").Float()}
	}
	return takings{
		units:    group.Answer("units").Float(),
		sold:     priced(group.Answer("sold")),
		returned: priced(group.Answer("returned")),
	}
}

func (t takings) columns() salesColumns {
	return salesColumns{
		Units:   roundToThousandths(t.units),
		Revenue: roundToThousandths(t.sold.amount() + t.returned.amount()),
	}
}

func (p pricedUnits) amount() float64 {
	if p.units == 0 {
		// The mean price of no units may be NaN.
		return 0
	}
	return p.units * p.meanPrice
}

func roundToThousandths(number float64) float64 {
	return math.Round(number*1000) / 1000
}
