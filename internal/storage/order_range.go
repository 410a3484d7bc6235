package storage

import (
	"context"
	"strconv"

	"recs/internal/cluster"
)

// OrderRange is the order ids in [From, Below), in byte order. An empty end is open.
type OrderRange struct {
	From, Below string
}

// query matches lines and orders alike.
func (r OrderRange) query() cluster.Query {
	if r == (OrderRange{}) {
		return cluster.Exists(OrderID)
	}
	var bounds cluster.Bounds
	if r.From != "" {
		bounds.From = r.From
	}
	if r.Below != "" {
		bounds.Below = r.Below
	}
	return cluster.Range(OrderID, bounds)
}

// byOrderRange runs aggs over the matches in each of some ranges, which follow one another.
func (x index) byOrderRange(
	ctx context.Context, query cluster.Query, ranges []OrderRange, aggs cluster.Aggs,
) ([]cluster.Answer, error) {
	filters := make(cluster.Aggs)
	for i, ids := range ranges {
		filters[strconv.Itoa(i)] = cluster.Agg{Filter: new(ids.query()), Aggs: aggs}
	}
	whole := OrderRange{From: ranges[0].From, Below: ranges[len(ranges)-1].Below}
	result, err := x.client.Aggregate(ctx, x.name, cluster.All(query, whole.query()), filters)
	answers := make([]cluster.Answer, len(ranges))
	for i := range answers {
		answers[i] = result.Answer(strconv.Itoa(i))
	}
	return answers, err
}

// TotalsIn are those of the stamped lines in each of some ranges, which follow one another.
func (r OrderLines) TotalsIn(ctx context.Context, ranges []OrderRange) ([]cluster.Totals, error) {
	answers, err := r.byOrderRange(ctx, StampedLines(), ranges, cluster.Aggs{checksumField: cluster.Checksum()})
	var totals []cluster.Totals
	for _, answer := range answers {
		totals = append(totals, cluster.Totals{Count: answer.Count(), Checksum: answer.Answer(checksumField).Float()})
	}
	return totals, err
}

// OrdersIn lists the orders that the stamped lines in a range are of.
func (r OrderLines) OrdersIn(ctx context.Context, ids OrderRange) ([]string, error) {
	return r.Values(ctx, LineOrder, cluster.All(StampedLines(), ids.query()))
}

// TotalsIn are those of the lines that the orders in each of some ranges account for.
func (r Orders) TotalsIn(ctx context.Context, ranges []OrderRange) ([]cluster.Totals, error) {
	answers, err := r.byOrderRange(ctx, cluster.Query{}, ranges, orderLedger.aggs())
	var totals []cluster.Totals
	for _, answer := range answers {
		totals = append(totals, orderLedger.read(answer.Answer))
	}
	return totals, err
}

// OrdersIn lists the orders in a range.
func (r Orders) OrdersIn(ctx context.Context, ids OrderRange) ([]string, error) {
	return r.Values(ctx, OrderID, ids.query())
}

// Sample picks about so many of the orders in a range, at random.
func (r Orders) Sample(ctx context.Context, ids OrderRange, about int) ([]string, error) {
	count, err := r.Count(ctx, ids.query())
	if err != nil || count == 0 {
		return nil, err
	}
	probability := min(float64(about)/float64(count), 1)
	var picked []string
	err = r.Each(ctx, cluster.RandomShare(ids.query(), probability), func(order *Order) {
		picked = append(picked, order.ID)
	})
	return cloneAll(picked), err
}
