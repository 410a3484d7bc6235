package report

import (
	"context"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/events/rollup"
	"recs/internal/storage"
)

// queryColumns say how well a query does. One with nothing to divide by is null.
type queryColumns struct {
	Clicks           int64    `json:"clicks"`
	ClickThroughRate *float64 `json:"click_through_rate"`
	ConversionRate   *float64 `json:"conversion_rate"`
	ZeroResultRate   *float64 `json:"zero_result_rate"`
	MeanPosition     *float64 `json:"mean_position"`
}

// rankQueries finds the commonest queries, and then measures only those.
func rankQueries(ctx context.Context, q *query) (ranking, error) {
	leaders, err := countQueries(ctx, q)
	if err != nil {
		return ranking{}, err
	}
	if len(leaders.rows) == 0 || q.onlyKeys != nil {
		return leaders, nil
	}
	texts := keysOf(leaders.rows)
	var searches, visits, converted map[string]storage.Tally
	group, ctx := errgroup.WithContext(ctx)
	tally := func(table rollup.Table, into *map[string]storage.Tally) {
		group.Go(func() (err error) {
			*into, err = q.rollups.Tallies(ctx, table, q.scope(), texts)
			return err
		})
	}
	tally(rollup.Searches, &searches)
	tally(rollup.VisitsByQuery, &visits)
	tally(rollup.Converted, &converted)
	if err := group.Wait(); err != nil {
		return ranking{}, err
	}
	for i, text := range texts {
		conversion := rate(converted[text].Count, visits[text].Count)
		leaders.rows[i].Columns = readQueryColumns(searches[text], conversion)
	}
	return leaders, nil
}

var countQueries = commonestOf(rollup.Searches)

func readQueryColumns(searches storage.Tally, conversion *float64) queryColumns {
	columns := queryColumns{
		Clicks:           searches.Clicks,
		ClickThroughRate: rate(searches.Clicked, searches.Count),
		ConversionRate:   conversion,
		ZeroResultRate:   rate(searches.ZeroResults, searches.ReportingHits),
	}
	if mean := rate(searches.PositionSum, searches.Positions); mean != nil {
		columns.MeanPosition = new(roundToHundredths(*mean))
	}
	return columns
}

// bucketsOf counts the matches that have each of some values in a field, and runs aggs over them.
func bucketsOf(
	ctx context.Context, documents aggregator, query cluster.Query, field string, values []string, aggs cluster.Aggs,
) (map[string]cluster.Bucket, error) {
	byValue := make(map[string]cluster.Bucket, len(values))
	for some := range cluster.TermChunks(values) {
		top := cluster.Top{Field: field, Limit: len(some), Include: some, Aggs: aggs}
		buckets, _, err := documents.Top(ctx, cluster.Over{Query: query}, top)
		if err != nil {
			return nil, err
		}
		for _, bucket := range buckets {
			byValue[bucket.Key] = bucket
		}
	}
	return byValue, nil
}
