package report

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// trendSeries is the number of values that a trend is split into.
const trendSeries = 5

// seriesFields are those that a trend can be split by.
var seriesFields = []string{"product_id", "category", "shop"}

// trend has a row for each interval, empty ones too.
func (q *query) trend(ctx context.Context) (*Table, error) {
	line, err := q.timeline(ctx)
	if err != nil {
		return nil, err
	}
	interval, err := line.interval(period.Interval(q.request.Interval))
	if err != nil {
		return nil, err
	}
	if err := q.chooseComparison(interval); err != nil {
		return nil, err
	}
	table := &Table{Definition: q.Definition, Compared: q.compared(), Note: line.note}
	if line.span.Since.IsZero() {
		return table, nil
	}
	q.Period.Until = line.span.Until
	series, err := q.series(ctx)
	if err != nil {
		return nil, err
	}
	counted, err := q.histograms(ctx, line.span, interval, series)
	if err != nil {
		return nil, err
	}
	for _, bucket := range counted.events {
		row := counted.row(bucket, series)
		row.Key = label(startOf(bucket).In(q.Zone), interval)
		row.Name = row.Key
		table.Rows = append(table.Rows, row)
		table.Total += row.Count
	}
	if q.comparison != nil {
		if err := q.addPreviousBySpan(ctx, table.Rows, counted.spans()); err != nil {
			return nil, err
		}
	}
	return table, nil
}

func label(start time.Time, interval period.Interval) string {
	if interval == period.Hourly {
		return start.Format(time.RFC3339)
	}
	return start.Format(time.DateOnly)
}

// series finds the most viewed values of the field that the trend is split by.
func (q *query) series(ctx context.Context) ([]Part, error) {
	field := Field(q.request.By)
	if field == "" {
		return nil, nil
	}
	over := cluster.Over{Index: q.Events(), Query: cluster.All(q.Query(), storage.Views())}
	buckets, _, err := q.TopTerms(ctx, over, cluster.Top{Field: field, Limit: trendSeries})
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, bucket := range buckets {
		ids = append(ids, bucket.Key)
	}
	names, err := q.Of(ctx, field, ids)
	if err != nil {
		return nil, err
	}
	var series []Part
	for _, id := range ids {
		series = append(series, Part{Key: id, Name: cmp.Or(names[id].Name, id)})
	}
	return series, nil
}

func seriesAgg(i int) string { return "series" + strconv.Itoa(i) }

// histograms are the buckets of a trend: every one for events, in order, and by their start for the rest.
type histograms struct {
	events           []gjson.Result
	searches, visits map[int64]gjson.Result
}

func (q *query) histograms(
	ctx context.Context, span period.Period, interval period.Interval, series []Part,
) (histograms, error) {
	dense := cluster.DateHistogram{Field: "@timestamp", CalendarInterval: string(interval), TimeZone: q.Zone.String()}
	sparse := dense
	sparse.MinDocCount = 1
	dense.Bounds = &cluster.Extent{Min: span.Since.UnixMilli(), Max: span.Until.UnixMilli() - 1}

	eventAggs := cluster.Aggs{"views": cluster.Filter(storage.Views())}
	for i, part := range series {
		isPart := cluster.Term(Field(q.request.By), part.Key)
		eventAggs[seriesAgg(i)] = cluster.Filter(cluster.All(storage.Views(), isPart))
	}
	var events, searches, visits []gjson.Result
	group, ctx := errgroup.WithContext(ctx)
	ask := func(into *[]gjson.Result, index string, histogram cluster.DateHistogram, aggs cluster.Aggs) {
		group.Go(func() error {
			byTime := cluster.Aggs{"time": {DateHistogram: &histogram, Aggs: aggs}}
			result, err := q.Aggregate(ctx, index, q.Query(), byTime)
			*into = result.Agg("time.buckets").Array()
			return err
		})
	}
	ask(&events, q.Events(), dense, eventAggs)
	ask(&searches, q.Searches(), sparse, cluster.Aggs{"clicks": cluster.Sum("clicks")})
	ask(&visits, q.Visits(), sparse, nil)
	if err := group.Wait(); err != nil {
		return histograms{}, err
	}
	return histograms{events: events, searches: byKey(searches), visits: byKey(visits)}, nil
}

func startOf(bucket gjson.Result) time.Time { return time.UnixMilli(bucket.Get("key").Int()) }

func byKey(buckets []gjson.Result) map[int64]gjson.Result {
	keyed := make(map[int64]gjson.Result, len(buckets))
	for _, bucket := range buckets {
		keyed[bucket.Get("key").Int()] = bucket
	}
	return keyed
}

// row is the counts for one of the buckets of events.
func (h histograms) row(events gjson.Result, series []Part) Row {
	key := events.Get("key").Int()
	row := Row{
		Count:    events.Get("doc_count").Int(),
		Views:    new(events.Get("views.doc_count").Int()),
		Searches: new(h.searches[key].Get("doc_count").Int()),
		Clicks:   new(h.searches[key].Get("clicks.value").Int()),
		Visits:   new(h.visits[key].Get("doc_count").Int()),
	}
	for i, part := range series {
		part.Count = events.Get(seriesAgg(i) + ".doc_count").Int()
		row.Top = append(row.Top, part)
	}
	return row
}

// spans are those of the buckets of events. The last has no end.
func (h histograms) spans() []period.Period {
	spans := make([]period.Period, len(h.events))
	for i, bucket := range h.events {
		spans[i].Since = startOf(bucket)
		if i > 0 {
			spans[i-1].Until = spans[i].Since
		}
	}
	return spans
}
