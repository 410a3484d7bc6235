package report

import (
	"recs/internal/analytics/scope"
	"recs/internal/base/period"
)

// noInterval is the interval of a report whose rows are not times.
const noInterval period.Interval = ""

// Compared is the two periods of a report that compares. Both are zero in any other.
type Compared struct {
	Period         period.Period `json:"period,omitzero"`
	PreviousPeriod period.Period `json:"previous_period,omitzero"`
}

// chooseComparison, if the request compares, picks the earlier period and cuts q's own to what has elapsed.
// Call it before counting anything.
func (q *query) chooseComparison(interval period.Interval) error {
	if q.request.Compare == "" {
		return nil
	}
	basis := period.Basis(q.request.Compare)
	comparison, err := period.Compare(q.selection.Period, basis, interval, q.selection.Zone, q.selection.Now)
	if err != nil {
		return scope.BadRequestf("%w", err)
	}
	q.comparison = &comparison
	q.selection.Period = comparison.Current
	return nil
}

func (q *query) compared() Compared {
	if q.comparison == nil {
		return Compared{}
	}
	return Compared{Period: q.comparison.Current, PreviousPeriod: q.comparison.Previous}
}

// earlier is a copy of a query that compares, for the period that it compares with.
func (q *query) earlier() *query {
	earlier := *q
	earlier.selection.Period = q.comparison.Previous
	return &earlier
}
