package storage

import (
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
