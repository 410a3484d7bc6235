package report

import (
	"context"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/storage"
)

var trendReport = Definition{
	Name:           "trend",
	About:          "Events, visits, searches, clicks and views over time",
	Key:            "time",
	Counts:         "events",
	Takes:          []Option{OptionInterval, OptionBy},
	split:          splitByLeaders,
	columns:        trendColumns{},
	readsSummaries: true,
	answer:         overTimeline(selectedActions, trendRows),
}

type trendColumns struct {
	Visits   int64 `json:"visits"`
	Searches int64 `json:"searches"`
	Clicks   int64 `json:"clicks"`
	Views    int64 `json:"views"`
	// Top has the views of each series, in the same order in every row.
	Top parts `json:"top,omitempty"`
	// ZeroResults stands last, since programs may read the earlier columns of a CSV by their places.
	ZeroResults int64 `json:"zero_results"`
}

// trendCounts are the answers to a trend's questions.
type trendCounts struct {
	events        []intervalCount
	visits, views countsByStart
	searches      map[int64]searchBucket
	leaders       []series
}

type searchBucket struct {
	count, clicks, zeroResults int64
}

func selectedActions(q *query) cluster.Query {
	return q.selection.Actions()
}

// trendRows asks its questions at once.
func trendRows(ctx context.Context, q *query, axis timeAxis) ([]timedRow, error) {
	var counted trendCounts
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		counted.events, err = axis.countEach(ctx, q.events, selectedActions(q))
		return err
	})
	group.Go(func() (err error) {
		counted.views, err = axis.count(ctx, q.events, selectedViews(q))
		return err
	})
	group.Go(func() (err error) {
		counted.visits, err = axis.count(ctx, q.visits, q.selection.Query())
		return err
	})
	group.Go(func() (err error) {
		counted.searches, err = searchesOverTime(ctx, q, axis)
		return err
	})
	group.Go(func() (err error) {
		counted.leaders, err = leadingSeries(ctx, q, axis)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return counted.rows(axis), nil
}

func searchesOverTime(ctx context.Context, q *query, axis timeAxis) (map[int64]searchBucket, error) {
	aggs := cluster.Aggs{"clicks": cluster.Sum(storage.SummaryClicks), "zero": cluster.Sum(storage.SummaryZeroResults)}
	answers, err := axis.aggregate(ctx, q.searches, q.selection.Query(), aggs)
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

func (c trendCounts) rows(axis timeAxis) []timedRow {
	var rows []timedRow
	for _, events := range c.events {
		searches := c.searches[events.start]
		rows = append(rows, axis.row(events, trendColumns{
			Visits:      c.visits[events.start],
			Searches:    searches.count,
			Clicks:      searches.clicks,
			Views:       c.views[events.start],
			Top:         viewsOfEach(c.leaders, events.start),
			ZeroResults: searches.zeroResults,
		}))
	}
	return rows
}
