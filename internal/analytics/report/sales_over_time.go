package report

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

var hasTime = cluster.Exists(storage.TimeField)

// answerSalesOverTime has a row for each interval and currency, empty ones too.
func answerSalesOverTime(ctx context.Context, q *query) (Result, error) {
	q.keyRowsBy("time", "")
	selected, err := q.selectedLines(ctx)
	if err != nil {
		return Result{}, err
	}
	line, err := salesTimeline(ctx, q, selected)
	if err != nil {
		return Result{}, err
	}
	if line.span.Since.IsZero() {
		return Result{Table: &Table{Definition: q.definition, Note: line.note}}, nil
	}
	interval, err := line.interval(q.request.interval())
	if err != nil {
		return Result{}, err
	}
	if err := q.chooseComparison(interval); err != nil {
		return Result{}, err
	}
	if q.comparison != nil {
		line.span = q.comparison.Current
		selected = cluster.All(selected, storage.During(line.span))
	}
	intervals, err := intervalsIn(ctx, q, line.span, interval)
	if err != nil {
		return Result{}, err
	}

	lines := cluster.All(selected, hasTime)
	split := intervals.split()
	sums, err := sumTakings(ctx, q, lines, split)
	if err != nil {
		return Result{}, err
	}
	keys := intervals.keys(currenciesOf(sums))
	orders, err := countOrders(ctx, q, lines, split, keys)
	if err != nil {
		return Result{}, err
	}
	table := salesTable(q, keys, sums, orders)
	table.Note = line.note
	if err := addPreviousIntervals(ctx, q, intervals, keys, table.Rows); err != nil {
		return Result{}, err
	}
	for i, key := range keys {
		start := intervals.spanOf(key.key).Since.In(q.selection.Zone)
		table.Rows[i].Key = timeKey(start, interval)
		table.Rows[i].Name = table.Rows[i].Key
	}
	return Result{Table: table}, nil
}

// salesTimeline is the period that was asked for, with the lines' own ends where it has none.
func salesTimeline(ctx context.Context, q *query, lines cluster.Query) (timeline, error) {
	line := timeline{span: q.selection.Period}
	if !line.span.Since.IsZero() {
		return line, nil
	}
	result, err := q.orderLines.Aggregate(ctx, lines, cluster.Aggs{
		"first":   cluster.Min(storage.TimeField),
		"last":    cluster.Max(storage.TimeField),
		"undated": cluster.Filter(cluster.Not(hasTime)),
	})
	if err != nil {
		return timeline{}, err
	}
	undated := result.Answer("undated").Count()
	if undated > 0 {
		line.note = fmt.Sprintf("Order lines without a date are left out: %d.", undated)
	}
	if !result.Answer("first").HasValue() {
		return line, nil
	}
	line.span.Since = time.UnixMilli(result.Answer("first").Int())
	if line.span.Until.IsZero() {
		line.span.Until = time.UnixMilli(result.Answer("last").Int() + 1)
	}
	return line, nil
}

// intervalGrid is a run of calendar intervals. The key of one is its start, in epoch milliseconds.
type intervalGrid struct {
	calendar cluster.Calendar
	starts   []int64
}

// intervalsIn has the cluster lay them out, so that they are the very ones by which it groups.
func intervalsIn(ctx context.Context, q *query, span period.Period, interval period.Interval) (intervalGrid, error) {
	calendar := cluster.Calendar{
		Field:    storage.TimeField,
		Interval: string(interval),
		TimeZone: q.selection.Zone.String(),
	}
	histogram := &cluster.DateHistogram{
		Field:            calendar.Field,
		CalendarInterval: calendar.Interval,
		TimeZone:         calendar.TimeZone,
		Bounds:           &cluster.Extent{Min: span.Since.UnixMilli(), Max: span.Until.UnixMilli() - 1},
	}
	noLine := cluster.Term(storage.LineOrder, "")
	result, err := q.orderLines.Aggregate(ctx, noLine, cluster.Aggs{"time": {DateHistogram: histogram}})
	if err != nil {
		return intervalGrid{}, err
	}
	grid := intervalGrid{calendar: calendar}
	for _, bucket := range result.Answer("time").Buckets() {
		grid.starts = append(grid.starts, bucket.Start())
	}
	return grid, nil
}

func (g intervalGrid) split() lineSplit {
	return lineSplit{
		calendar: &g.calendar,
		keyOf:    func(group cluster.Answer) string { return group.Key(storage.TimeField) },
		linesOf:  func(key string) cluster.Query { return storage.During(g.spanOf(key)) },
		spanOf:   g.spanOfRows,
	}
}

func (g intervalGrid) spanOfRows(rows []saleKey) period.Period {
	byTime := func(a, b saleKey) int { return g.spanOf(a.key).Since.Compare(g.spanOf(b.key).Since) }
	first, last := slices.MinFunc(rows, byTime), slices.MaxFunc(rows, byTime)
	return period.Period{Since: g.spanOf(first.key).Since, Until: g.spanOf(last.key).Until}
}

func (g intervalGrid) keys(currencies []string) []saleKey {
	if len(currencies) == 0 {
		currencies = []string{""}
	}
	var keys []saleKey
	for _, start := range g.starts {
		for _, currency := range currencies {
			keys = append(keys, saleKey{key: strconv.FormatInt(start, 10), currency: currency})
		}
	}
	return keys
}

// spanOf has no end for the last interval.
func (g intervalGrid) spanOf(key string) period.Period {
	// The key is one that this grid made of a number.
	start, _ := strconv.ParseInt(key, 10, 64)
	span := period.Period{Since: time.UnixMilli(start)}
	next, _ := slices.BinarySearch(g.starts, start+1)
	if next < len(g.starts) {
		span.Until = time.UnixMilli(g.starts[next])
	}
	return span
}

// keyAt is that of the interval which holds a time.
func (g intervalGrid) keyAt(moment time.Time) string {
	next, _ := slices.BinarySearch(g.starts, moment.UnixMilli()+1)
	return strconv.FormatInt(g.starts[max(next-1, 0)], 10)
}

// addPreviousIntervals, if the request compares, gives each row that has a counterpart the orders in it.
func addPreviousIntervals(ctx context.Context, q *query, current intervalGrid, keys []saleKey, rows []Row) error {
	if q.comparison == nil || q.comparison.Previous.Empty() {
		return nil
	}
	previous, err := intervalsIn(ctx, q, q.comparison.Previous, period.Interval(current.calendar.Interval))
	if err != nil {
		return err
	}
	var matched []*Row
	var counterparts []saleKey
	for i, key := range keys {
		earlier := q.comparison.Earlier(current.spanOf(key.key))
		if earlier.Empty() {
			continue
		}
		matched = append(matched, &rows[i])
		counterparts = append(counterparts, saleKey{key: previous.keyAt(earlier.Since), currency: key.currency})
	}
	lines, err := q.earlier().selectedLines(ctx)
	if err != nil {
		return err
	}
	orders, err := countOrders(ctx, q, lines, previous.split(), counterparts)
	if err != nil {
		return err
	}
	for i, row := range matched {
		row.Previous = new(orders[i])
	}
	return nil
}
