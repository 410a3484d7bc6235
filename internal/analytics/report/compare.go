package report

import (
	"context"
	"fmt"

	"recs/internal/base/period"
	"recs/internal/cluster"
)

// chooseComparison, if the request compares, picks the earlier period and cuts q's own to what has elapsed.
func (q *query) chooseComparison(interval period.Interval) error {
	if q.request.Compare == "" {
		return nil
	}
	comparison, err := period.Compare(q.Period, period.Basis(q.request.Compare), interval, q.Zone, q.now)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadRequest, err)
	}
	q.comparison = &comparison
	q.Period = comparison.Current
	return nil
}

func (q *query) compared() Compared {
	if q.comparison == nil {
		return Compared{}
	}
	return Compared{Period: q.comparison.Current, PreviousPeriod: q.comparison.Previous}
}

// before is the query for the period compared with.
func (q *query) before() *query {
	earlier := *q
	earlier.Period = q.comparison.Previous
	return &earlier
}

// addPrevious gives each row its key's count in the period compared with.
func (q *query) addPrevious(ctx context.Context, rows []Row) error {
	earlier := q.before()
	earlier.keys = keysOf(rows)
	// A key that leads now need not have been among the leaders then.
	earlier.request.Limit = cluster.MaxTop
	earlierRows, _, err := earlier.rows(ctx, earlier)
	if err != nil {
		return err
	}
	counts := make(map[string]int64)
	for _, row := range earlierRows {
		counts[row.Key] = row.Count
	}
	for i, row := range rows {
		rows[i].Previous = new(counts[row.Key])
	}
	return nil
}

// addPreviousBySpan gives each row of a trend the count in its own span, moved back. spans are in the order of
// rows. A row that has no counterpart, such as the 31st beside a month of 30 days, gets no count.
func (q *query) addPreviousBySpan(ctx context.Context, rows []Row, spans []period.Period) error {
	var matched []*Row
	var earlierSpans []cluster.Span
	for i, span := range spans {
		earlier := q.comparison.Earlier(span)
		if earlier.Empty() {
			continue
		}
		matched = append(matched, &rows[i])
		from, below := earlier.Since.UnixMilli(), earlier.Until.UnixMilli()
		earlierSpans = append(earlierSpans, cluster.Span{From: from, Below: below})
	}
	over := cluster.Over{Index: q.Events(), Query: q.before().Query()}
	counts, err := q.CountInSpans(ctx, over, "@timestamp", earlierSpans)
	if err != nil {
		return err
	}
	for i, row := range matched {
		row.Previous = new(counts[i])
	}
	return nil
}
