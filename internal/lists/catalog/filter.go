package catalog

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Filter is a field, and either the values of which it must have one, or the bounds within which one must lie.
type Filter struct {
	Field  string
	Values []string
	Bounds []Bound
}

// Bound is one end of a range.
type Bound struct {
	Limit              float64
	IsUpper, Inclusive bool
}

func (b Bound) admits(number float64) bool {
	if number == b.Limit {
		return b.Inclusive
	}
	return number < b.Limit == b.IsUpper
}

// ParseFilters reads texts such as colour=red and price<10. Values of one field
// are alternatives, and all of its bounds must hold.
func ParseFilters(texts []string) ([]Filter, error) {
	var filters []Filter
	for _, text := range texts {
		filter, err := parseFilter(text)
		if err != nil {
			return nil, err
		}
		place := slices.IndexFunc(filters, func(other Filter) bool {
			return other.Field == filter.Field && other.isRange() == filter.isRange()
		})
		if place < 0 {
			filters = append(filters, filter)
			continue
		}
		filters[place].Values = append(filters[place].Values, filter.Values...)
		filters[place].Bounds = append(filters[place].Bounds, filter.Bounds...)
	}
	return filters, nil
}

func parseFilter(text string) (Filter, error) {
	sign := strings.IndexAny(text, "=<>")
	if sign < 1 {
		return Filter{}, fmt.Errorf("the filter %.100q is neither FIELD=VALUE nor a range such as price<10", text)
	}
	field, rest := text[:sign], text[sign+1:]
	if text[sign] == '=' {
		return Filter{Field: field, Values: []string{rest}}, nil
	}
	rest, inclusive := strings.CutPrefix(rest, "=")
	limit, ok := plainNumber(strings.TrimSpace(rest))
	if !ok {
		return Filter{}, fmt.Errorf("the range %.100q must end in a number such as 10 or 9.99", text)
	}
	bound := Bound{Limit: limit, IsUpper: text[sign] == '<', Inclusive: inclusive}
	return Filter{Field: strings.TrimSpace(field), Bounds: []Bound{bound}}, nil
}

func (f Filter) isRange() bool {
	return len(f.Bounds) > 0
}

func (f Filter) admits(value string) bool {
	if !f.isRange() {
		return slices.ContainsFunc(f.Values, func(wanted string) bool { return strings.EqualFold(wanted, value) })
	}
	number, ok := numberIn(value)
	return ok && !slices.ContainsFunc(f.Bounds, func(bound Bound) bool { return !bound.admits(number) })
}

func plainNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

var (
	// oneNumber may have a currency or a unit beside it.
	oneNumber = regexp.MustCompile(`^[^\d-]*(-?\d(?:[\d.,' \x{a0}\x{202f}]*\d)?)\D*$`)
	// The commas or points in these can only be meant to group thousands.
	groupedOnly = regexp.MustCompile(`^-?[1-9]\d{0,2}((,\d{2,3})*,\d{3}|(\.\d{3}){2,})$`)
	groupMarks  = strings.NewReplacer(",", "", ".", "", "'", "", " ", "", "\u00a0", "", "\u202f", "")
)

// numberIn reads a number as catalogues write it: 12.5, "12,50 €", "$1,299" or "250 ml".
func numberIn(text string) (float64, bool) {
	if number, ok := plainNumber(text); ok {
		return number, true
	}
	match := oneNumber.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	digits := match[1]
	decimal := strings.LastIndexAny(digits, ".,")
	if decimal < 0 || groupedOnly.MatchString(digits) {
		return plainNumber(groupMarks.Replace(digits))
	}
	return plainNumber(groupMarks.Replace(digits[:decimal]) + "." + digits[decimal+1:])
}
