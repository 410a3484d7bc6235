package cluster

import (
	"errors"
	"strings"
)

// expensiveQueries is the setting by which a cluster refuses nested queries and patterns.
// Elasticsearch then also refuses any query on a field that has no inverted index.
const expensiveQueries = "search.allow_expensive_queries"

// isTooExpensive goes by the reason, since the refusal has no type or status of its own.
func (e *Error) isTooExpensive() bool {
	return strings.Contains(e.Reason, "'"+expensiveQueries+"'")
}

// IsTooExpensive reports whether a query was refused because the cluster allows no expensive ones.
func IsTooExpensive(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.isTooExpensive()
}
