package report

import (
	"context"
	"maps"
	"slices"
	"time"

	"recs/internal/analytics/lift"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// mostCurrencies is more than there are.
const mostCurrencies = 300

// visitorGroups are those who first met a list's place within a period, as things stood at its end.
type visitorGroups struct {
	withLists, heldOut visitorGroup
	// inBoth are in neither group.
	inBoth int64
}

type visitorGroup struct {
	visitors, buyers int64
	// first and last are when its visitors first met a list's place, in epoch milliseconds, or 0.
	first, last int64
	// revenue is by currency, and lacks Visitors.
	revenue map[string]lift.Group
}

// byTheEnd matches what has a time in a field, before the end of the period if it has one.
func (q *query) byTheEnd(field string) cluster.Query {
	until := q.selection.Period.Until
	if until.IsZero() {
		return cluster.Exists(field)
	}
	return cluster.Range(field, cluster.Bounds{Below: until.UnixMilli()})
}

// onlyInGroup matches the visitors who were seen in one group, and not in the other.
func (q *query) onlyInGroup(heldOut bool) cluster.Query {
	return cluster.All(cluster.Term(storage.VisitorHeldOut, heldOut), cluster.Not(q.byTheEnd(storage.VisitorMixedAt)))
}

func countGroups(ctx context.Context, q *query) (visitorGroups, error) {
	byCurrency := cluster.ForEachValue(storage.StepCurrency, mostCurrencies, cluster.Aggs{
		"buyers":  cluster.Sum(storage.StepBuyers),
		"revenue": cluster.Sum(storage.StepRevenue),
		"squares": cluster.Sum(storage.StepSquares),
	})
	steps := cluster.WithinNested(storage.VisitorSteps, cluster.Aggs{
		"taken": cluster.Where(q.byTheEnd(storage.StepAt), cluster.Aggs{"currencies": byCurrency}),
	})
	ofGroup := cluster.Aggs{
		"first":  cluster.Min(storage.TimeField),
		"last":   cluster.Max(storage.TimeField),
		"buyers": cluster.Where(q.byTheEnd(storage.VisitorBoughtAt), cluster.Aggs{"steps": steps}),
	}
	result, err := q.visitors.Aggregate(ctx, q.selection.Query(), cluster.Aggs{
		"with_lists": cluster.Where(q.onlyInGroup(false), ofGroup),
		"held_out":   cluster.Where(q.onlyInGroup(true), ofGroup),
		"in_both":    cluster.Filter(q.byTheEnd(storage.VisitorMixedAt)),
	})
	if err != nil {
		return visitorGroups{}, err
	}
	return visitorGroups{
		withLists: readGroup(result.Answer("with_lists")),
		heldOut:   readGroup(result.Answer("held_out")),
		inBoth:    result.Answer("in_both").Count(),
	}, nil
}

func readGroup(answer cluster.Answer) visitorGroup {
	buyers := answer.Answer("buyers")
	group := visitorGroup{
		visitors: answer.Count(),
		buyers:   buyers.Count(),
		first:    answer.Answer("first").Int(),
		last:     answer.Answer("last").Int(),
		revenue:  make(map[string]lift.Group),
	}
	for _, currency := range buyers.Answer("steps").Answer("taken").Answer("currencies").Buckets() {
		group.revenue[currency.Value()] = lift.Group{
			Buyers:  currency.Answer("buyers").Int(),
			Sum:     currency.Answer("revenue").Float(),
			Squares: currency.Answer("squares").Float(),
		}
	}
	return group
}

func (g visitorGroup) revenueIn(currency string) lift.Group {
	sums := g.revenue[currency]
	sums.Visitors = g.visitors
	return sums
}

// span is from when the first visitor of either group came to when the last did.
func (g visitorGroups) span() (first, last time.Time) {
	earliest := g.withLists.first
	if earliest == 0 || g.heldOut.first != 0 && g.heldOut.first < earliest {
		earliest = g.heldOut.first
	}
	return time.UnixMilli(earliest), time.UnixMilli(max(g.withLists.last, g.heldOut.last))
}

// currencies are those of either group, sorted.
func (g visitorGroups) currencies() []string {
	currencies := slices.Collect(maps.Keys(g.withLists.revenue))
	currencies = slices.AppendSeq(currencies, maps.Keys(g.heldOut.revenue))
	slices.Sort(currencies)
	return slices.Compact(currencies)
}
