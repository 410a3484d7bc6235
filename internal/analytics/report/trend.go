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
	intervals []storage.Interval
	leaders   []series
}

func selectedActions(q *query) cluster.Query {
	return q.selection.Actions()
}

// trendRows asks its questions at once.
func trendRows(ctx context.Context, q *query, axis timeAxis) ([]timedRow, error) {
	var counted trendCounts
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		counted.intervals, err = q.rollups.Timeline(ctx, q.scope(), axis.whole())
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

func (c trendCounts) rows(axis timeAxis) []timedRow {
	var rows []timedRow
	for _, interval := range c.intervals {
		rows = append(rows, axis.row(intervalCount{start: interval.Start, count: interval.Events}, trendColumns{
			Visits:      interval.Visits,
			Searches:    interval.Searches,
			Clicks:      interval.Clicks,
			Views:       interval.Views,
			Top:         viewsOfEach(c.leaders, interval.Start),
			ZeroResults: interval.ZeroResults,
		}))
	}
	return rows
}
