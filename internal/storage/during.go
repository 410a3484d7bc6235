package storage

import (
	"slices"

	"recs/internal/base/period"
	"recs/internal/cluster"
)

// During matches the documents whose TimeField is within a period. A period with
// no ends matches every document, also those that have no time.
func During(span period.Period) cluster.Query {
	if span.Since.IsZero() && span.Until.IsZero() {
		return cluster.Query{}
	}
	// cluster.Between would take an end at the very start of 1970 for an open one.
	bounds := cluster.Bounds{Format: "epoch_millis"}
	if !span.Since.IsZero() {
		bounds.From = span.Since.UnixMilli()
	}
	if !span.Until.IsZero() {
		bounds.Below = span.Until.UnixMilli()
	}
	return cluster.Range(TimeField, bounds)
}

// DuringBut is During less some parts that do not overlap. It names the gaps, which is far quicker than negating.
func DuringBut(span period.Period, parts ...period.Period) cluster.Query {
	var gaps []cluster.Query
	since := span.Since
	for _, run := range joined(parts) {
		gaps = append(gaps, During(period.Period{Since: since, Until: run.Since}))
		since = run.Until
	}
	gaps = append(gaps, During(period.Period{Since: since, Until: span.Until}))
	if During(span).IsZero() {
		gaps = append(gaps, cluster.Not(cluster.Exists(TimeField)))
	}
	return cluster.Any(gaps...)
}

// joined sorts spans, and makes one of those that follow one another.
func joined(spans []period.Period) []period.Period {
	byStart := func(a, b period.Period) int { return a.Since.Compare(b.Since) }
	var runs []period.Period
	for _, span := range slices.SortedFunc(slices.Values(spans), byStart) {
		if last := len(runs) - 1; last >= 0 && runs[last].Until.Equal(span.Since) {
			runs[last].Until = span.Until
			continue
		}
		runs = append(runs, span)
	}
	return runs
}
