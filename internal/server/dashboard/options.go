package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/report"
	"recs/internal/analytics/scope"
	"recs/internal/cluster"
)

// optionsByKind are what each kind of panel reads. A kind that is not here takes none.
var optionsByKind = map[string][]string{
	"figures": {"where"},
	"trend":   {"where", "series", "by"},
	"ranking": {"where", "report", "limit"},
	"facet":   {"where", "field", "limit"},

	"earnings":      {"where", "limit"},
	"sales-figures": {"where"},
	"sales-trend":   {"where"},
	"sales-ranking": {"where", "by", "limit"},
	"returns":       {"where", "limit"},
	"fix-first":     {"where", "limit"},
	"query":         {"where"},
}

// trendSeries are the columns of a trend that can be drawn.
var trendSeries = []string{"count", "visits", "searches", "clicks", "views", "zero_results"}

// maxSeries is the number of colours that the style sheet has for lines.
const maxSeries = 5

// checkOptions refuses what the panel could not draw, or would silently ignore.
func (p Panel) checkOptions() error {
	for _, option := range p.givenOptions() {
		if !slices.Contains(optionsByKind[p.Kind], option) {
			return fmt.Errorf("the kind %s takes no %s", p.Kind, option)
		}
	}
	if p.Limit < 0 || p.Limit > cluster.MaxTop {
		return fmt.Errorf("the limit must be from 1 to %d", cluster.MaxTop)
	}
	if err := (scope.Scope{Where: p.Where}).Check(); err != nil {
		return err
	}
	switch p.Kind {
	case "trend":
		return p.checkTrend()
	case "ranking":
		return p.checkRanking()
	case "sales-ranking":
		return report.Request{Name: "sales", By: p.By, Limit: report.DefaultLimit}.Check()
	case "facet":
		return facet.CheckPath(cmp.Or(p.Field, "category"))
	}
	return nil
}

func (p Panel) givenOptions() []string {
	var given []string
	add := func(option string, isGiven bool) {
		if isGiven {
			given = append(given, option)
		}
	}
	add("report", p.Report != "")
	add("field", p.Field != "")
	add("series", len(p.Series) > 0)
	add("by", p.By != "")
	add("where", len(p.Where) > 0)
	add("limit", p.Limit != 0)
	return given
}

func (p Panel) checkTrend() error {
	if p.By != "" && len(p.Series) > 0 {
		return errors.New("a trend takes series or by, not both")
	}
	if len(p.Series) > maxSeries {
		return fmt.Errorf("a trend draws up to %d series", maxSeries)
	}
	for _, series := range p.Series {
		if !slices.Contains(trendSeries, series) {
			return fmt.Errorf("there is no series %.50q; the series are %s", series, strings.Join(trendSeries, ", "))
		}
	}
	return report.Request{Name: "trend", By: p.By}.Check()
}

func (p Panel) checkRanking() error {
	if p.Report == "overview" {
		return errors.New("the report overview has no rows; take the kind figures")
	}
	request := report.NewRequest(p.Report)
	request.Limit = cmp.Or(p.Limit, request.Limit)
	return request.Check()
}
