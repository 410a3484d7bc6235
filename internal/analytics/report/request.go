package report

import (
	"fmt"
	"slices"
	"strings"

	"recs/internal/base/period"
	"recs/internal/cluster"
)

// DefaultLimit is the number of rows of a report that takes a limit.
const DefaultLimit = 20

// Request asks for a report.
type Request struct {
	Scope
	Name string
	// Compare is "previous" or "year".
	Compare string
	// Limit, Interval and By are the options. Each must be zero for a report that does not take it.
	Limit        int
	Interval, By string
}

// NewRequest asks for a report on all the data, with its defaults.
func NewRequest(name string) Request {
	request := Request{Name: name}
	if slices.Contains(OptionLimit.TakenBy(), name) {
		request.Limit = DefaultLimit
	}
	return request
}

// Option is a part of a request that only some reports take, under the name of its flag and its parameter.
type Option string

// The options.
const (
	OptionLimit    Option = "limit"
	OptionInterval Option = "interval"
	OptionBy       Option = "by"
)

// Options are all of them.
var Options = []Option{OptionLimit, OptionInterval, OptionBy}

var limitOnly = []Option{OptionLimit}

// TakenBy names the reports that take the option.
func (o Option) TakenBy() (names []string) {
	for _, definition := range Definitions {
		if definition.Accepts(o) {
			names = append(names, definition.Name)
		}
	}
	return names
}

// Accepts reports whether the report takes an option.
func (d Definition) Accepts(option Option) bool { return slices.Contains(d.Takes, option) }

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

func (r Request) check(definition Definition) error {
	given := map[Option]bool{OptionLimit: r.Limit != 0, OptionInterval: r.Interval != "", OptionBy: r.By != ""}
	for _, option := range Options {
		if given[option] && !definition.Accepts(option) {
			return fmt.Errorf("%w: %s has no effect on %s; it is for %s",
				ErrBadRequest, option, definition.Name, strings.Join(option.TakenBy(), ", "))
		}
	}
	switch {
	case definition.Accepts(OptionLimit) && (r.Limit < 1 || r.Limit > cluster.MaxTop):
		return fmt.Errorf("%w: the limit must be from 1 to %d", ErrBadRequest, cluster.MaxTop)
	case !slices.Contains([]period.Basis{"", period.PeriodBefore, period.YearBefore}, period.Basis(r.Compare)):
		return fmt.Errorf(`%w: compare is "previous" or "year", not %.50q`, ErrBadRequest, r.Compare)
	case r.Compare != "" && r.Since == "":
		return fmt.Errorf("%w: comparing needs a period; give since", ErrBadRequest)
	case r.Interval != "" && !slices.Contains(period.Intervals, period.Interval(r.Interval)):
		return fmt.Errorf("%w: the interval must be one of %v", ErrBadRequest, period.Intervals)
	case r.By != "" && !slices.Contains(seriesFields, Field(r.By)):
		return fmt.Errorf("%w: a trend can be split by product, category or shop", ErrBadRequest)
	}
	return nil
}
