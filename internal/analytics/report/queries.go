package report

import (
	"context"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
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
	var searches map[string]cluster.Bucket
	var conversion map[string]*float64
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		searches, err = bucketsOf(ctx, q.searches, q.selection.Query(), storage.SummaryText, texts, cluster.Aggs{
			"clicks":   cluster.Sum(storage.SummaryClicks),
			"clicked":  cluster.Filter(hasClick),
			"zero":     cluster.Avg(storage.SummaryZeroResults),
			"position": cluster.Avg(storage.EventPosition),
		})
		return err
	})
	group.Go(func() (err error) {
		conversion, err = conversionRates(ctx, q, texts)
		return err
	})
	if err := group.Wait(); err != nil {
		return ranking{}, err
	}
	for i, text := range texts {
		leaders.rows[i].Columns = readQueryColumns(searches[text], conversion[text])
	}
	return leaders, nil
}

// countQueries gives rows that have no columns.
func countQueries(ctx context.Context, q *query) (ranking, error) {
	over := cluster.Over{Query: q.selection.Query(), CountMatches: true}
	top := cluster.Top{Field: storage.SummaryText, Limit: q.request.Limit, Include: q.onlyKeys}
	top.CountValues = q.request.CountRows
	buckets, searches, err := q.searches.Top(ctx, over, top)
	if err != nil {
		return ranking{}, err
	}
	rows := make([]Row, len(buckets))
	for i, bucket := range buckets {
		rows[i] = Row{Key: bucket.Key, Count: bucket.Count}
	}
	return ranking{rows: rows, total: searches, values: cluster.ValuesAmong(buckets)}, nil
}

func readQueryColumns(searches cluster.Bucket, conversion *float64) queryColumns {
	columns := queryColumns{
		Clicks:           clicksIn(searches),
		ClickThroughRate: rate(searches.Answer("clicked").Count(), searches.Count),
		ConversionRate:   conversion,
	}
	if zero := searches.Answer("zero"); zero.HasValue() {
		columns.ZeroResultRate = new(zero.Float())
	}
	if position := searches.Answer("position"); position.HasValue() {
		columns.MeanPosition = new(roundToHundredths(position.Float()))
	}
	return columns
}

// conversionRates has, for each query, the share of the selected visits with it in which a purchase followed.
func conversionRates(ctx context.Context, q *query, texts []string) (map[string]*float64, error) {
	visits, err := bucketsOf(ctx, q.visits, q.selection.Query(), storage.EventQuery, texts, nil)
	if err != nil {
		return nil, err
	}
	purchasing := q.selected(cluster.Exists(storage.SummaryConverted))
	converted, err := bucketsOf(ctx, q.visits, purchasing, storage.SummaryConverted, texts, nil)
	if err != nil {
		return nil, err
	}
	rates := make(map[string]*float64, len(texts))
	for _, text := range texts {
		rates[text] = rate(converted[text].Count, visits[text].Count)
	}
	return rates, nil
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
