package report

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/events/rollup"
	"recs/internal/storage"
)

var searchesReport = Definition{
	Name:           "searches",
	About:          "The commonest queries, and how well each does",
	Key:            "query",
	Counts:         "searches",
	Drill:          storage.EventQuery,
	Takes:          limitOnly,
	columns:        queryColumns{},
	readsSummaries: true,
	answer:         ranked(rankQueries),
}

var zeroResultsReport = Definition{
	Name:           "zero-results",
	About:          "Queries that found nothing",
	Key:            "query",
	Counts:         "searches",
	Drill:          storage.EventQuery,
	Takes:          limitOnly,
	columns:        searchColumns{},
	readsSummaries: true,
	answer:         ranked(commonestInSearches(storage.SummaryText, foundNothing)),
}

var noClicksReport = Definition{
	Name:           "no-clicks",
	About:          "Queries after which nothing was clicked",
	Key:            "query",
	Counts:         "searches",
	Drill:          storage.EventQuery,
	Takes:          limitOnly,
	columns:        searchColumns{},
	readsSummaries: true,
	answer:         ranked(rankUnclicked),
}

var filtersReport = Definition{
	Name:           "filters",
	About:          "The filters that searches used",
	Key:            "filter",
	Counts:         "searches",
	Drill:          storage.EventFilters,
	Takes:          limitOnly,
	columns:        searchColumns{},
	readsSummaries: true,
	answer:         ranked(commonestInSearches(storage.EventFilters, everySearch)),
}

var sortingReport = Definition{
	Name:           "sorting",
	About:          "The sort orders that searches used",
	Key:            "sort",
	Counts:         "searches",
	Drill:          storage.EventSort,
	Takes:          limitOnly,
	columns:        searchColumns{},
	readsSummaries: true,
	answer:         ranked(commonestInSearches(storage.EventSort, everySearch)),
}

// These queries match searches.
var (
	everySearch  = cluster.Query{}
	foundNothing = storage.FoundNothing()
)

type searchColumns struct {
	Clicks int64 `json:"clicks"`
}

func rankUnclicked(ctx context.Context, q *query) (ranking, error) {
	unclicked, err := commonestOf(rollup.Unclicked)(ctx, q)
	for i := range unclicked.rows {
		unclicked.rows[i].Columns = searchColumns{}
	}
	return unclicked, err
}

// commonestInSearches ranks the values of a field among the selected searches that match only.
func commonestInSearches(field string, only cluster.Query) rankFunc {
	return func(ctx context.Context, q *query) (ranking, error) {
		return q.rankSearches(ctx, only, cluster.Top{Field: field, Limit: q.request.Limit})
	}
}

// rankSearches gives rows that have searchColumns.
func (q *query) rankSearches(ctx context.Context, only cluster.Query, top cluster.Top) (ranking, error) {
	top.Include = q.onlyKeys
	top.CountValues = q.request.CountRows
	buckets, searches, err := q.topOfSearches(ctx, only, top)
	if err != nil {
		return ranking{}, err
	}
	rows := make([]Row, len(buckets))
	for i, bucket := range buckets {
		rows[i] = Row{Key: bucket.Key, Count: bucket.Count, Columns: searchColumns{Clicks: clicksIn(bucket)}}
	}
	return ranking{rows: rows, total: searches, values: cluster.ValuesAmong(buckets)}, nil
}

// topOfSearches also counts the searches, of which one may be in several buckets or in none.
func (q *query) topOfSearches(
	ctx context.Context, only cluster.Query, top cluster.Top,
) (buckets []cluster.Bucket, searches int64, err error) {
	top.Aggs = cluster.Aggs{"clicks": cluster.Sum(storage.SummaryClicks)}
	return q.searches.Top(ctx, cluster.Over{Query: q.selected(only), CountMatches: true}, top)
}

// clicksIn reads a bucket of topOfSearches.
func clicksIn(bucket cluster.Bucket) int64 {
	return bucket.Answer("clicks").Int()
}
