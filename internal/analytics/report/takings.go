package report

import (
	"context"
	"math"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// These queries match order lines.
var (
	isReturn    = cluster.Range(storage.LineQuantity, cluster.Bounds{Below: 0})
	isCancelled = cluster.Term(storage.LineCancelled, true)
	// cameBack is a sale that is marked as returned, and so is cancelled too.
	cameBack = cluster.Term(storage.LineReturned, true)
	isSale   = cluster.All(cluster.Not(isCancelled), cluster.Not(isReturn))
	hasPrice = cluster.Exists(storage.LinePrice)
	// costsNothing is a gift, a correction of stock or a discount.
	costsNothing = cluster.Any(
		cluster.Term(storage.LinePrice, 0), cluster.Range(storage.LinePrice, cluster.Bounds{Below: 0}))
)

// checkpointReader gives what the last sync found, such as the charges.
type checkpointReader interface {
	Load(ctx context.Context) (storage.Checkpoint, error)
}

// takings are what some order lines add up to.
type takings struct {
	// lines, units and revenue leave out cancelled lines. Units and revenue are net of returns.
	lines          int64
	units, revenue float64
	// goodsSold and goodsReturned are units, without charges and what costs nothing.
	goodsSold, goodsReturned float64
	// returns is the number of lines in goodsReturned.
	returns int64
}

func (t takings) plus(other takings) takings {
	return takings{
		lines:         t.lines + other.lines,
		units:         t.units + other.units,
		revenue:       t.revenue + other.revenue,
		goodsSold:     t.goodsSold + other.goodsSold,
		goodsReturned: t.goodsReturned + other.goodsReturned,
		returns:       t.returns + other.returns,
	}
}

// sumTakings adds up the selected lines for each row. Plain sales, which are
// nearly all lines, are summed apart from the rest, since filters within each group are slow.
func sumTakings(ctx context.Context, q *query, lines cluster.Query, split lineSplit) (map[saleKey]takings, error) {
	checkpoint, err := q.checkpoint.Load(ctx)
	if err != nil {
		return nil, err
	}
	isGoods := cluster.Not(cluster.Any(costsNothing, cluster.Terms(storage.LineProduct, checkpoint.Findings.Charges)))
	isPlain := cluster.All(isSale, hasPrice, isGoods)
	isOther := cluster.All(cluster.Not(isPlain), cluster.Any(cluster.Not(isCancelled), cameBack))

	sum := func(
		ctx context.Context, only cluster.Query, aggs cluster.Aggs, read func(cluster.Answer) takings,
	) (map[saleKey]takings, error) {
		grouping := split.grouping(cluster.All(lines, only))
		grouping.Aggs = aggs
		sums := make(map[saleKey]takings)
		err := q.orderLines.Groups(ctx, grouping, func(group cluster.Answer) {
			key := split.rowOf(group)
			sums[key] = sums[key].plus(read(group))
		})
		return sums, err
	}
	var plain, other map[saleKey]takings
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		plain, err = sum(ctx, isPlain, amountAggs(), readPlainSales)
		return err
	})
	group.Go(func() (err error) {
		other, err = sum(ctx, isOther, otherLineAggs(isGoods), readOtherLines)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for key, sum := range other {
		plain[key] = plain[key].plus(sum)
	}
	return plain, nil
}

func unitsAggs() cluster.Aggs {
	return cluster.Aggs{"units": {Sum: &cluster.Field{Field: storage.LineQuantity, Missing: 1}}}
}

// amountAggs are for lines that have a price, and quantities of one sign: a mean is undefined where its weights cancel.
func amountAggs() cluster.Aggs {
	aggs := unitsAggs()
	aggs["price"] = cluster.WeightedAvg(storage.LinePrice, storage.LineQuantity)
	return aggs
}

func unitsIn(lines cluster.Answer) float64 {
	return lines.Answer("units").Float()
}

// amountIn reads amountAggs. The weighted mean times the units is the sum of price times quantity, with no script.
func amountIn(lines cluster.Answer) float64 {
	units := unitsIn(lines)
	if units == 0 {
		// The mean price of no units may be NaN.
		return 0
	}
	return units * lines.Answer("price").Float()
}

func readPlainSales(group cluster.Answer) takings {
	units := unitsIn(group)
	return takings{lines: group.Count(), units: units, revenue: amountIn(group), goodsSold: units}
}

func otherLineAggs(isGoods cluster.Query) cluster.Aggs {
	among := func(aggs cluster.Aggs, filters ...cluster.Query) cluster.Agg {
		agg := cluster.Filter(cluster.All(filters...))
		agg.Aggs = aggs
		return agg
	}
	counts := cluster.Not(isCancelled)
	return cluster.Aggs{
		"counted":        among(unitsAggs(), counts),
		"sold":           among(amountAggs(), isSale, hasPrice),
		"refunded":       among(amountAggs(), counts, isReturn, hasPrice),
		"goods_sold":     among(unitsAggs(), isSale, isGoods),
		"goods_refunded": among(unitsAggs(), counts, isReturn, isGoods),
		"goods_back":     among(unitsAggs(), cameBack, isGoods),
	}
}

func readOtherLines(group cluster.Answer) takings {
	back := unitsIn(group.Answer("goods_back"))
	return takings{
		lines:         group.Answer("counted").Count(),
		units:         unitsIn(group.Answer("counted")),
		revenue:       amountIn(group.Answer("sold")) + amountIn(group.Answer("refunded")),
		goodsSold:     unitsIn(group.Answer("goods_sold")) + back,
		goodsReturned: back - unitsIn(group.Answer("goods_refunded")),
		returns:       group.Answer("goods_back").Count() + group.Answer("goods_refunded").Count(),
	}
}

func (t takings) columns(orders int64) salesColumns {
	columns := salesColumns{Units: roundToThousandths(t.units), Revenue: roundToThousandths(t.revenue)}
	if orders > 0 {
		// The raw sum varies with the order of its lines, which would decide a half cent.
		columns.OrderValue = new(roundToHundredths(columns.Revenue / float64(orders)))
	}
	columns.ReturnRate = t.returnRate()
	return columns
}

func (t takings) returnRate() *float64 {
	if t.goodsSold <= 0 {
		return nil
	}
	return new(t.goodsReturned / t.goodsSold)
}

func roundToThousandths(number float64) float64 {
	rounded := math.Round(number*1000) / 1000
	if rounded == 0 {
		// A sum that cancels may be a negative zero, which would be shown with its sign.
		return 0
	}
	return rounded
}
