package report

import (
	"context"

	"recs/internal/analytics/names"
	"recs/internal/analytics/scope"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/rollup"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

// query is a request that has been checked, with everything that a report may read to answer it.
type query struct {
	definition Definition
	request    Request
	// selection.Query() matches the events, searches and visits to count. For order lines, use selectedLines.
	selection scope.Selection

	events, searches, visits, orderLines aggregator
	summaries                            backlogReader
	rollups                              rollupReader
	audience                             customerCounter
	names                                directory
	trails                               trailReader
	checkpoint                           checkpointReader

	// visitors have no field that a condition can be on.
	visitors      aggregator
	holdoutShares sharesReader

	credits      aggregator
	creditKeeper creditsChecker

	// comparison is nil until chooseComparison finds that the request compares.
	comparison *period.Comparison
	// onlyKeys is set only in the query for a ranking's earlier period. Nothing is
	// read from that ranking but the counts of these keys, so it may skip all else.
	onlyKeys []string
}

// aggregator is the part of storage.Aggregator that reports use.
type aggregator interface {
	Count(ctx context.Context, query cluster.Query) (int64, error)
	CountDistinct(ctx context.Context, query cluster.Query, field string) (int64, error)
	CountInSpans(ctx context.Context, query cluster.Query, spans []cluster.Span) ([]int64, error)
	TimeSpan(ctx context.Context, query cluster.Query) (period.Period, error)
	Aggregate(ctx context.Context, query cluster.Query, aggs cluster.Aggs) (cluster.Result, error)
	Groups(ctx context.Context, grouping cluster.Grouping, visit func(group cluster.Answer)) error
	Top(ctx context.Context, over cluster.Over, top cluster.Top) (buckets []cluster.Bucket, total int64, err error)
}

// rollupReader is the part of rollup.Reader that reports use.
type rollupReader interface {
	Total(ctx context.Context, scope rollup.Scope) (storage.Traffic, error)
	Timeline(ctx context.Context, scope rollup.Scope, axis *cluster.DateHistogram) ([]storage.Interval, error)
	EventTimeline(ctx context.Context, scope rollup.Scope, axis *cluster.DateHistogram) ([]storage.Interval, error)
	Top(ctx context.Context, table rollup.Table, scope rollup.Scope, limit int, countAll bool) (rollup.Ranking, error)
	Tallies(ctx context.Context, table rollup.Table, scope rollup.Scope, ids []string) (map[string]storage.Tally, error)
}

// directory is the part of names.Directory that reports use.
type directory interface {
	Of(ctx context.Context, field string, ids []string) (names.Entries, error)
	All(ctx context.Context, kind storage.LabelKind) (names.Entries, error)
	Catalogue(ctx context.Context) (map[string]catalog.Product, error)
	ProductsIn(ctx context.Context, categories []string) ([]string, error)
	ProductsSoldBy(ctx context.Context, shops []string) ([]string, error)
}

// selected matches those of the selected events, searches or visits that also match only.
func (q *query) selected(only cluster.Query) cluster.Query {
	return cluster.All(q.selection.Query(), only)
}

// scope is the selection, as rollups take it.
func (q *query) scope() rollup.Scope {
	return rollup.Scope{
		Query:    q.selection.Query(),
		Actions:  q.selection.Actions(),
		Period:   q.selection.Period,
		Narrowed: len(q.selection.Conditions) > 0,
	}
}

// keyRowsBy is for a report whose Key and Drill depend on the request.
func (q *query) keyRowsBy(key, drill string) {
	q.definition.Key = key
	q.definition.Drill = drill
}
