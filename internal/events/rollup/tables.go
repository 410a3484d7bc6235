package rollup

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// Table is a field whose values are counted among some documents.
type Table struct {
	name      string
	documents func(*storage.Shop) storage.Aggregator
	only      cluster.Query
	field     string
	// totalsDocuments says that the total also counts the documents without a value.
	totalsDocuments bool
	hasOutcomes     bool
}

// The tables that are rolled up.
var (
	ViewedProducts   = Table{name: "products", documents: events, only: storage.Views(), field: storage.EventProduct}
	ViewedCategories = Table{name: "categories", documents: events, only: storage.Views(), field: storage.EventCategory}
	ViewedShops      = Table{name: "shops", documents: events, only: storage.Views(), field: storage.EventShop}
	Searches         = Table{
		name: "searches", documents: searches, field: storage.SummaryText, totalsDocuments: true, hasOutcomes: true,
	}
	Unclicked = Table{
		name:            "unclicked",
		documents:       searches,
		only:            cluster.Not(storage.Clicked()),
		field:           storage.SummaryText,
		totalsDocuments: true,
	}
	// VisitsByQuery counts the visits that have a query, and Converted those in which a purchase followed it.
	VisitsByQuery = Table{name: "visits", documents: visits, field: storage.EventQuery}
	Converted     = Table{
		name:      "converted",
		documents: visits,
		only:      cluster.Exists(storage.SummaryConverted),
		field:     storage.SummaryConverted,
	}
)

var tables = []Table{ViewedProducts, ViewedCategories, ViewedShops, Searches, Unclicked, VisitsByQuery, Converted}

func events(shop *storage.Shop) storage.Aggregator   { return shop.Events.Aggregator() }
func visits(shop *storage.Shop) storage.Aggregator   { return shop.Visits.Aggregator() }
func searches(shop *storage.Shop) storage.Aggregator { return shop.Searches.Aggregator() }

// measures are the aggregations for all of a tally but its count.
func (t Table) measures() cluster.Aggs {
	if !t.hasOutcomes {
		return nil
	}
	aggs := storage.OutcomeAggs()
	aggs["positions"] = cluster.NumberOfValues(storage.EventPosition)
	aggs["position_sum"] = cluster.Sum(storage.EventPosition)
	return aggs
}

// count has the cluster tally the values that top asks for.
func (r Rollups) count(ctx context.Context, t Table, query cluster.Query, top cluster.Top) (Ranking, error) {
	top.Field = t.field
	over := cluster.Over{Query: cluster.All(query, t.only), CountMatches: t.totalsDocuments}
	buckets, total, err := t.documents(r.shop).Top(ctx, over, top)
	counted := Ranking{Total: total, Values: cluster.ValuesAmong(buckets)}
	for _, bucket := range buckets {
		tally := storage.Tally{Key: bucket.Key, Count: bucket.Count}
		if top.Aggs != nil {
			tally.SearchOutcomes = storage.ReadOutcomes(bucket.Answer)
			tally.Positions = bucket.Answer("positions").Int()
			tally.PositionSum = bucket.Answer("position_sum").Int()
		}
		counted.Tallies = append(counted.Tallies, tally)
	}
	return counted, err
}

func (r Rollups) countLeaders(
	ctx context.Context, table Table, query cluster.Query, top cluster.Top,
) (storage.Leaders, error) {
	kept := top.Limit
	// One more gives the cutoff.
	top.Limit++
	counted, err := r.count(ctx, table, query, top)
	leaders := storage.Leaders{Tallies: counted.Tallies, Total: counted.Total}
	if len(counted.Tallies) > kept {
		leaders.Tallies = counted.Tallies[:kept]
		leaders.Cutoff = counted.Tallies[kept].Count
	}
	return leaders, err
}

// countKeys gives the tallies of those of some values that the matches have.
func (r Rollups) countKeys(
	ctx context.Context, table Table, query cluster.Query, keys []string, measures cluster.Aggs,
) ([]storage.Tally, error) {
	var tallies []storage.Tally
	for some := range cluster.TermChunks(keys) {
		having := cluster.All(query, cluster.Terms(table.field, some))
		counted, err := r.count(ctx, table, having, cluster.Top{Limit: len(some), Include: some, Aggs: measures})
		if err != nil {
			return nil, err
		}
		tallies = append(tallies, counted.Tallies...)
	}
	return tallies, nil
}
