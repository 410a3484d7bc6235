package cluster

import "strings"

type nestedAgg struct {
	Path string `json:"path"`
}

// WithinNested computes aggs over the objects under a nested field.
func WithinNested(path string, aggs Aggs) Agg {
	return Agg{Nested: &nestedAgg{Path: path}, Aggs: aggs}
}

// Where computes aggs over the matches of q, and counts them.
func Where(q Query, aggs Aggs) Agg {
	return Agg{Filter: &q, Aggs: aggs}
}

// ForEachValue computes aggs for each value of a field. It is exact if there are no more values than most.
func ForEachValue(field string, most int, aggs Aggs) Agg {
	return Agg{Terms: &termsAgg{Field: field, Size: most, ShardSize: most}, Aggs: aggs}
}

// Value is a copy of the text that a bucket of ForEachValue is for.
func (a Answer) Value() string {
	return strings.Clone(a.raw.Get("key").Str)
}
