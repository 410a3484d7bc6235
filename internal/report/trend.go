package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/events/event"
)

const (
	// fittingPoints is the most that an interval is chosen for, and maxPoints the most that can be asked for.
	fittingPoints = 190
	maxPoints     = 5000
	trendSeries   = 5
)

var (
	intervalNames   = []string{"hour", "day", "week", "month", "year"}
	intervalLengths = []time.Duration{time.Hour, day, 7 * day, 30 * day, 365 * day}
)

// trendRows has a row for each interval, empty ones too.
func trendRows(ctx context.Context, q *query) (rows []Row, total int64, err error) {
	histogram, err := q.histogram(ctx)
	if err != nil || histogram == nil {
		return nil, 0, err
	}
	eventAggs := cluster.Aggs{"views": cluster.Filter(event.Views())}
	series, err := q.series(ctx, eventAggs)
	if err != nil {
		return nil, 0, err
	}
	var events, searches, visits []gjson.Result
	group, ctx := errgroup.WithContext(ctx)
	ask := func(index string, aggs cluster.Aggs, into *[]gjson.Result) {
		group.Go(func() error {
			result, err := q.Aggregate(ctx, index, q.Query(), cluster.Aggs{"time": {DateHistogram: histogram, Aggs: aggs}})
			*into = result.Agg("time.buckets").Array()
			return err
		})
	}
	ask(q.Events(), eventAggs, &events)
	ask(q.Searches(), cluster.Aggs{"clicks": cluster.Sum("clicks")}, &searches)
	ask(q.Visits(), nil, &visits)
	if err := group.Wait(); err != nil {
		return nil, 0, err
	}
	searchesAt, visitsAt := byKey(searches), byKey(visits)
	for _, bucket := range events {
		at := bucket.Get("key").Int()
		row := Row{
			Key: q.label(at), Count: bucket.Get("doc_count").Int(), Views: new(bucket.Get("views.doc_count").Int()), Top: slices.Clone(series),
			Searches: new(searchesAt[at].Get("doc_count").Int()), Clicks: new(searchesAt[at].Get("clicks.value").Int()), Visits: new(visitsAt[at].Get("doc_count").Int()),
		}
		for i := range row.Top {
			row.Top[i].Count = bucket.Get("series" + strconv.Itoa(i) + ".doc_count").Int()
		}
		rows, total = append(rows, row), total+row.Count
	}
	return rows, total, nil
}

func byKey(buckets []gjson.Result) map[int64]gjson.Result {
	keyed := make(map[int64]gjson.Result, len(buckets))
	for _, bucket := range buckets {
		keyed[bucket.Get("key").Int()] = bucket
	}
	return keyed
}

func (q *query) label(millis int64) string {
	if q.request.Interval == "hour" {
		return time.UnixMilli(millis).In(q.Zone).Format(time.RFC3339)
	}
	return time.UnixMilli(millis).In(q.Zone).Format(time.DateOnly)
}

// histogram spans the period, or the events where it is open. It is nil if there are none.
func (q *query) histogram(ctx context.Context) (*cluster.DateHistogram, error) {
	first, last := q.Period.Since, q.Period.Until.Add(-time.Millisecond)
	if q.Period.Since.IsZero() || q.Period.Until.IsZero() {
		result, err := q.Aggregate(ctx, q.Events(), q.Query(), cluster.Aggs{"first": cluster.Min("@timestamp"), "last": cluster.Max("@timestamp")})
		if err != nil || result.Agg("first.value").Int() == 0 {
			return nil, err
		}
		if first = cmp.Or(first, time.UnixMilli(result.Agg("first.value").Int())); q.Period.Until.IsZero() {
			last = time.UnixMilli(result.Agg("last.value").Int())
		}
	}
	for i, length := range intervalLengths {
		points := last.Sub(first) / length
		if q.request.Interval == "" && (points <= fittingPoints && (i > 0 || points <= 72) || i == len(intervalLengths)-1) {
			q.request.Interval = intervalNames[i]
		}
		if q.request.Interval == intervalNames[i] && points > maxPoints {
			return nil, fmt.Errorf("%w: that is more than %d rows; take a longer interval or a shorter period", ErrBadRequest, maxPoints)
		}
	}
	return &cluster.DateHistogram{
		Field: "@timestamp", CalendarInterval: q.request.Interval, TimeZone: q.Zone.String(),
		Bounds: &cluster.Extent{Min: first.UnixMilli(), Max: last.UnixMilli()},
	}, nil
}

// series finds the most viewed values of the field that the trend is split by, and adds an aggregation for each.
func (q *query) series(ctx context.Context, aggs cluster.Aggs) (series []Part, err error) {
	field := Field(q.request.By)
	if field == "" || q.keys != nil {
		return nil, nil
	}
	if !slices.Contains([]string{"product_id", "category", "shop"}, field) {
		return nil, fmt.Errorf("%w: a trend can be split by product, category or shop", ErrBadRequest)
	}
	buckets, _, err := q.TopTerms(ctx, cluster.Over{Index: q.Events(), Query: cluster.All(q.Query(), event.Views())}, cluster.Top{Field: field, Limit: trendSeries})
	if err != nil {
		return nil, err
	}
	var ids []string
	for i, bucket := range buckets {
		ids, aggs["series"+strconv.Itoa(i)] = append(ids, bucket.Key), cluster.Filter(cluster.All(event.Views(), cluster.Term(field, bucket.Key)))
	}
	names, err := q.Of(ctx, field, ids)
	for _, id := range ids {
		series = append(series, Part{Key: id, Name: cmp.Or(names[id].Name, id)})
	}
	return series, err
}
