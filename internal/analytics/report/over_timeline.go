package report

import (
	"context"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
)

// timedRow is a row for the interval that begins at start.
type timedRow struct {
	start time.Time
	row   Row
}

// timedRowsFunc gives a row for every interval of an axis, in order.
type timedRowsFunc func(context.Context, *query, timeAxis) ([]timedRow, error)

// overTimeline answers with a row for each interval, empty ones too. counted matches the events that a row counts.
func overTimeline(counted func(*query) cluster.Query, rowsOf timedRowsFunc) answerFunc {
	return func(ctx context.Context, q *query) (Result, error) {
		line, err := q.timeline(ctx)
		if err != nil {
			return Result{}, err
		}
		interval, err := line.interval(q.request.interval())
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
		rows, err := rowsOf(ctx, q, timeAxis{span: line.span, interval: interval, zone: q.selection.Zone})
		if err != nil {
			return Result{}, err
		}
		for _, timed := range rows {
			table.Rows = append(table.Rows, timed.row)
			table.Total += timed.row.Count
		}
		if q.comparison == nil {
			return Result{Table: table}, nil
		}
		if err := addPreviousBySpan(ctx, q, counted(q.earlier()), table.Rows, spansOf(rows)); err != nil {
			return Result{}, err
		}
		return Result{Table: table}, nil
	}
}

// spansOf are those of the rows, in the same order. The last has no end.
func spansOf(rows []timedRow) []period.Period {
	spans := make([]period.Period, len(rows))
	for i, timed := range rows {
		spans[i].Since = timed.start
		if i+1 < len(rows) {
			spans[i].Until = rows[i+1].start
		}
	}
	return spans
}

// addPreviousBySpan gives each row the count of the earlier events in its own span, moved back.
// A row that has no counterpart, such as the 31st beside a month of 30 days, gets no count.
func addPreviousBySpan(ctx context.Context, q *query, earlier cluster.Query, rows []Row, spans []period.Period) error {
	var matched []*Row
	var counterparts []cluster.Span
	for i, span := range spans {
		movedBack := q.comparison.Earlier(span)
		if movedBack.Empty() {
			continue
		}
		matched = append(matched, &rows[i])
		counterpart := cluster.Span{From: movedBack.Since.UnixMilli(), Below: movedBack.Until.UnixMilli()}
		counterparts = append(counterparts, counterpart)
	}
	counts, err := q.events.CountInSpans(ctx, earlier, counterparts)
	if err != nil {
		return err
	}
	for i, row := range matched {
		row.Previous = new(counts[i])
	}
	return nil
}
