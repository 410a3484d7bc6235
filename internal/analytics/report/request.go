package report

import (
	"slices"
	"strings"

	"recs/internal/analytics/scope"
	"recs/internal/base/period"
	"recs/internal/cluster"
)

// DefaultLimit is the number of rows of a report that takes a limit.
const DefaultLimit = 20

// autoInterval asks for the shortest interval whose rows fit a screen.
const autoInterval = "auto"

// Scope is here so that asking for a report takes one import.
type Scope = scope.Scope

// ErrBadRequest marks a request for a report, or for facets, that cannot be answered as it was asked.
var ErrBadRequest = scope.ErrBadRequest

// Request asks for a report.
type Request struct {
	Scope
	Name string
	// Compare is "previous" or "year".
	Compare string
	// Limit, Interval and By are the options. Each must be zero for a report that does not take it.
	Limit        int
	Interval, By string
	// CountRows asks a ranking how many rows it has without the limit.
	CountRows bool
}

// NewRequest asks for a report on all the data, with its defaults.
func NewRequest(name string) Request {
	request := Request{Name: name}
	if slices.Contains(OptionLimit.TakenBy(), name) {
		request.Limit = DefaultLimit
	}
	return request
}

// KeepOptionsOf clears the options that a report does not take.
func (r Request) KeepOptionsOf(definition Definition) Request {
	if !definition.Accepts(OptionLimit) {
		r.Limit = 0
	}
	if !definition.Accepts(OptionInterval) {
		r.Interval = ""
	}
	if !definition.Accepts(OptionBy) {
		r.By = ""
	}
	return r
}

// Check refuses, without asking the cluster, a request that is mistaken whatever the shop holds.
func (r Request) Check() error {
	definition, err := Find(r.Name)
	if err != nil {
		return err
	}
	if err := r.check(definition); err != nil {
		return err
	}
	return r.Scope.Check()
}

// interval is empty if it is left to the report.
func (r Request) interval() period.Interval {
	if r.Interval == autoInterval {
		return noInterval
	}
	return period.Interval(r.Interval)
}

func (r Request) check(definition Definition) error {
	given := map[Option]bool{OptionLimit: r.Limit != 0, OptionInterval: r.Interval != "", OptionBy: r.By != ""}
	for _, option := range Options {
		if given[option] && !definition.Accepts(option) {
			return scope.BadRequestf("%s has no effect on %s; it is for %s",
				option, definition.Name, strings.Join(option.TakenBy(), ", "))
		}
	}
	basis := period.Basis(r.Compare)
	switch {
	case definition.Accepts(OptionLimit) && (r.Limit < 1 || r.Limit > cluster.MaxTop):
		return scope.BadRequestf("the limit must be from 1 to %d", cluster.MaxTop)
	case r.Compare != "" && basis != period.PeriodBefore && basis != period.YearBefore:
		return scope.BadRequestf(`compare is "previous" or "year", not %.50q`, r.Compare)
	case r.Compare != "" && r.Since == "":
		return scope.BadRequestf("comparing needs a period; give since")
	case r.interval() != noInterval && !slices.Contains(period.Intervals, r.interval()):
		return scope.BadRequestf("the interval must be one of %v, or %s", period.Intervals, autoInterval)
	case r.By != "" && !definition.split.allows(r.By):
		return scope.BadRequestf("%s can be split by %s", definition.split.subject, eitherOf(definition.split.choices))
	}
	return nil
}
