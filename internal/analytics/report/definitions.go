package report

import (
	"context"
	"errors"
	"fmt"
)

// Definitions are all the reports, in the order in which they are listed.
var Definitions = []Definition{
	overviewReport,
	searchesReport,
	zeroResultsReport,
	noClicksReport,
	fixFirstReport,
	paginationReport,
	positionsReport,
	filtersReport,
	sortingReport,
	productsReport,
	favouritesReport,
	categoriesReport,
	familiesReport,
	shopsReport,
	customerSearchesReport,
	salesReport,
	returnsReport,
	holdoutReport,
	trendReport,
	viewsReport,
	recommendationsReport,
}

// Definition is all that there is to say of a report.
type Definition struct {
	Name  string `json:"name"`
	About string `json:"about"`
	// Key is what a row's key is, and Counts what its count counts.
	Key    string `json:"key"`
	Counts string `json:"counts"`
	// Drill is the field on which a row's key can be a condition. Keys are named as values of that field.
	Drill string `json:"drill,omitempty"`
	// Takes are the options that shape this report. It refuses the others.
	Takes []Option `json:"takes"`

	// split is needed by a report that takes OptionBy.
	split split
	// columns is a zero value of the struct that its rows have in Row.Columns, or nil if they have none.
	columns any
	// readsSummaries says that it counts searches or visits, so that it gets a note while those are behind.
	readsSummaries bool
	// reshaped says that OptionBy and OptionInterval give it rows of another kind.
	reshaped bool
	// answer computes the report. Most get theirs from ranked.
	answer answerFunc
}

type answerFunc func(context.Context, *query) (Result, error)

// ErrUnknownReport marks a name that no report has.
var ErrUnknownReport = errors.New("there is no report")

// Find looks a report up.
func Find(name string) (Definition, error) {
	var known []string
	for _, definition := range Definitions {
		if definition.Name == name {
			return definition, nil
		}
		known = append(known, definition.Name)
	}
	return Definition{}, fmt.Errorf("%w %.50q; the reports are %v", ErrUnknownReport, name, known)
}
