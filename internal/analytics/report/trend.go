package report

import (
	"context"
	"time"

	"recs/internal/analytics/scope"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

var trendReport = Definition{
	Name:   "trend",
	About:  "Events, visits, searches, clicks and views over time",
	Key:    "time",
	Counts: "events",
	Takes:  []Option{OptionInterval, OptionBy},
	split: split{
		choices: []string{"product", "category", "shop"},
		effect:  "add the views of the leading values of",
		subject: "a trend",
	},
	columns:        trendColumns{},
	readsSummaries: true,
	answer:         answerTrend,
}

// maxSeries is the number of values that a trend is split into.
const maxSeries = 5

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

// series is a value whose views a trend shows apart.
type series struct {
	field, id, name string
}

// answerTrend has a row for each interval, empty ones too.
func answerTrend(ctx context.Context, q *query) (Result, error) {
	line, err := q.timeline(ctx)
	if err != nil {
		return Result{}, err
	}
	interval, err := line.interval(period.Interval(q.request.Interval))
	if err != nil {
		return Result{}, err
	}
	if err := q.chooseComparison(interval); err != nil {
		return Result{}, err
	}
	table := &Table{Definition: q.definition, Compared: q.compared(), Note: line.note}
	if line.span.Since.IsZero() {
		return Result{Table: table}, nil
	}

	// Events dated after the timeline would otherwise add rows to it.
	q.selection.Period.Until = line.span.Until
	leaders, err := leadingSeries(ctx, q)
	if err != nil {
		return Result{}, err
	}
	counted, err := countHistograms(ctx, q, line.span, interval, leaders)
	if err != nil {
		return Result{}, err
	}
	table.Rows = counted.rows(interval, q.selection.Zone)
	for _, row := range table.Rows {
		table.Total += row.Count
	}
	if err := addPreviousBySpan(ctx, q, table.Rows, counted.spans()); err != nil {
		return Result{}, err
	}
	return Result{Table: table}, nil
}

// leadingSeries finds the most viewed values of the field that the trend is split by, if it is.
func leadingSeries(ctx context.Context, q *query) ([]series, error) {
	if q.request.By == "" {
		return nil, nil
	}
	field := scope.Field(q.request.By)
	views := cluster.Over{Query: q.selected(storage.Views())}
	buckets, _, err := q.events.Top(ctx, views, cluster.Top{Field: field, Limit: maxSeries})
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, bucket := range buckets {
		ids = append(ids, bucket.Key)
	}
	entries, err := q.names.Of(ctx, field, ids)
	if err != nil {
		return nil, err
	}
	var leaders []series
	for _, id := range ids {
		leaders = append(leaders, series{field: field, id: id, name: entries.NameOrID(id)})
	}
	return leaders, nil
}

// rows has one for each bucket of events.
func (h histograms) rows(interval period.Interval, zone *time.Location) []Row {
	rows := make([]Row, len(h.events))
	for i, events := range h.events {
		key := timeKey(time.UnixMilli(events.start).In(zone), interval)
		searches := h.searches[events.start]
		rows[i] = Row{Key: key, Name: key, Count: events.count, Columns: trendColumns{
			Visits:      h.visits[events.start],
			Searches:    searches.count,
			Clicks:      searches.clicks,
			Views:       events.views,
			Top:         events.seriesViews,
			ZeroResults: searches.zeroResults,
		}}
	}
	return rows
}

// timeKey gives an hour its offset, which tells apart the two that clocks show alike when they are put back.
func timeKey(start time.Time, interval period.Interval) string {
	if interval == period.Hourly {
		return start.Format(time.RFC3339)
	}
	return start.Format(time.DateOnly)
}

// spans are those of the rows, in the same order. The last has no end.
func (h histograms) spans() []period.Period {
	spans := make([]period.Period, len(h.events))
	for i, events := range h.events {
		spans[i].Since = time.UnixMilli(events.start)
		if i+1 < len(h.events) {
			spans[i].Until = time.UnixMilli(h.events[i+1].start)
		}
	}
	return spans
}

// addPreviousBySpan, if the request compares, gives each row the count in its own span, moved back.
// A row that has no counterpart, such as the 31st beside a month of 30 days, gets no count.
func addPreviousBySpan(ctx context.Context, q *query, rows []Row, spans []period.Period) error {
	if q.comparison == nil {
		return nil
	}
	var matched []*Row
	var counterparts []cluster.Span
	for i, span := range spans {
		earlier := q.comparison.Earlier(span)
		if earlier.Empty() {
			continue
		}
		matched = append(matched, &rows[i])
		counterpart := cluster.Span{From: earlier.Since.UnixMilli(), Below: earlier.Until.UnixMilli()}
		counterparts = append(counterparts, counterpart)
	}
	counts, err := q.events.CountInSpans(ctx, q.earlier().selection.Actions(), counterparts)
	if err != nil {
		return err
	}
	for i, row := range matched {
		row.Previous = new(counts[i])
	}
	return nil
}
