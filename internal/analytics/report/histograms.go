package report

import (
	"context"
	"strconv"

	"golang.org/x/sync/errgroup"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// histograms are what a trend counts. A bucket is known by its start, in epoch milliseconds.
type histograms struct {
	// events has a bucket for every interval, in order.
	events []eventBucket
	// searches and visits have only the buckets that are not empty.
	searches map[int64]searchBucket
	visits   map[int64]int64
}

type eventBucket struct {
	start, count, views int64
	seriesViews         parts
}

type searchBucket struct {
	count, clicks, zeroResults int64
}

// countHistograms asks its three questions at once.
func countHistograms(
	ctx context.Context, q *query, span period.Period, interval period.Interval, leaders []series,
) (histograms, error) {
	everyInterval := cluster.DateHistogram{
		Field:            storage.TimeField,
		CalendarInterval: string(interval),
		TimeZone:         q.selection.Zone.String(),
		Bounds:           &cluster.Extent{Min: span.Since.UnixMilli(), Max: span.Until.UnixMilli() - 1},
	}
	unlessEmpty := everyInterval
	unlessEmpty.Bounds = nil
	unlessEmpty.MinDocCount = 1

	var counted histograms
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		counted.events, err = eventsOverTime(ctx, q, everyInterval, leaders)
		return err
	})
	group.Go(func() (err error) {
		counted.searches, err = searchesOverTime(ctx, q, unlessEmpty)
		return err
	})
	group.Go(func() (err error) {
		counted.visits, err = visitsOverTime(ctx, q, unlessEmpty)
		return err
	})
	if err := group.Wait(); err != nil {
		return histograms{}, err
	}
	return counted, nil
}

func eventsOverTime(
	ctx context.Context, q *query, histogram cluster.DateHistogram, leaders []series,
) ([]eventBucket, error) {
	// An id may hold characters that the name of an aggregation may not.
	seriesAgg := func(i int) string { return "series" + strconv.Itoa(i) }
	aggs := cluster.Aggs{"views": cluster.Filter(storage.Views())}
	for i, leader := range leaders {
		aggs[seriesAgg(i)] = cluster.Filter(cluster.All(storage.Views(), cluster.Term(leader.field, leader.id)))
	}
	answers, err := q.overTime(ctx, q.events, histogram, aggs)
	if err != nil {
		return nil, err
	}
	var buckets []eventBucket
	for _, answer := range answers {
		bucket := eventBucket{start: answer.Start(), count: answer.Count(), views: answer.Answer("views").Count()}
		for i, leader := range leaders {
			views := answer.Answer(seriesAgg(i)).Count()
			bucket.seriesViews = append(bucket.seriesViews, Part{Key: leader.id, Name: leader.name, Count: views})
		}
		buckets = append(buckets, bucket)
	}
	return buckets, nil
}

func searchesOverTime(ctx context.Context, q *query, histogram cluster.DateHistogram) (map[int64]searchBucket, error) {
	aggs := cluster.Aggs{"clicks": cluster.Sum(storage.SummaryClicks), "zero": cluster.Sum(storage.SummaryZeroResults)}
	answers, err := q.overTime(ctx, q.searches, histogram, aggs)
	if err != nil {
		return nil, err
	}
	buckets := make(map[int64]searchBucket, len(answers))
	for _, answer := range answers {
		buckets[answer.Start()] = searchBucket{
			count:       answer.Count(),
			clicks:      answer.Answer("clicks").Int(),
			zeroResults: answer.Answer("zero").Int(),
		}
	}
	return buckets, nil
}

func visitsOverTime(ctx context.Context, q *query, histogram cluster.DateHistogram) (map[int64]int64, error) {
	answers, err := q.overTime(ctx, q.visits, histogram, nil)
	if err != nil {
		return nil, err
	}
	counts := make(map[int64]int64, len(answers))
	for _, answer := range answers {
		counts[answer.Start()] = answer.Count()
	}
	return counts, nil
}

// overTime puts the selected events, searches or visits into buckets of time, and runs aggs in each.
func (q *query) overTime(
	ctx context.Context, documents aggregator, histogram cluster.DateHistogram, aggs cluster.Aggs,
) ([]cluster.Answer, error) {
	byTime := cluster.Aggs{"time": {DateHistogram: &histogram, Aggs: aggs}}
	result, err := documents.Aggregate(ctx, q.selection.Actions(), byTime)
	if err != nil {
		return nil, err
	}
	return result.Answer("time").Buckets(), nil
}
