package facet

import (
	"recs/internal/analytics/scope"
	"recs/internal/cluster"
)

const (
	// DefaultLimit is the number of values of a facet.
	DefaultLimit = 10
	maxFields    = 20
)

// Request asks for facets.
type Request struct {
	scope.Scope
	// Fields may each be a path such as "category/shop", for one facet within another.
	Fields []string
	// Index is empty for recs's events.
	Index string
	// Query is in Lucene's syntax.
	Query string
	Exact bool
	// Sample is 0 to choose by the number of matches.
	Sample int
	Limit  int
	// CountRows asks how many values each field has without the limit. Those of a path are not counted.
	CountRows bool
	// Sums, Averages and Distinct name fields. They are never sampled: one large
	// value can be most of a sum, and a count of distinct values does not scale.
	Sums, Averages, Distinct []string
}

func (r Request) check() error {
	named := len(r.Fields) + len(r.Sums) + len(r.Averages) + len(r.Distinct)
	switch {
	case len(r.Fields) == 0 || named > maxFields:
		return scope.BadRequestf("name 1 to %d fields", maxFields)
	case r.Limit < 1 || r.Limit > cluster.MaxTop:
		return scope.BadRequestf("the limit must be from 1 to %d", cluster.MaxTop)
	case r.Sample < 0:
		return scope.BadRequestf("the sample cannot be negative")
	case r.Sample > 0 && r.Exact:
		return scope.BadRequestf("exact counts take no sample; give exact or sample, not both")
	}
	return nil
}
