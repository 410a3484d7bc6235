package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"recs/internal/analytics/report"
)

type reporter interface {
	Report(ctx context.Context, request report.Request) (report.Result, error)
}

// reportHandlers serve every report that package report defines, so a new report needs no new route.
type reportHandlers struct {
	reports reporter
}

func (h reportHandlers) addRoutes(r *router) {
	addJSON(r, staff, route{
		method:  http.MethodGet,
		path:    "/v1/reports",
		id:      "reports",
		summary: "The reports that there are",
	}, h.list)
	addJSON(r, staff, route{
		method:  http.MethodGet,
		path:    "/v1/reports/{name}",
		id:      "report",
		summary: "A report",
		replies: []any{report.Table{}, report.Figures{}},
	}, h.show)
	addCSV(r, staff, route{
		method:  http.MethodGet,
		path:    "/v1/reports/{name}/csv",
		id:      "report-csv",
		summary: "A report as CSV",
	}, h.download)
	describeReports(r.api.OpenAPI())
}

// ScopeParameters say which events to look at. The type is exported so that huma can fill it.
type ScopeParameters struct {
	Since    string   `query:"since" doc:"A date, a time, or a length such as 7d"`
	Until    string   `query:"until" doc:"Not included; now, if only since is given"`
	Timezone string   `query:"timezone"`
	Where    []string `query:"where,explode" doc:"FIELD=VALUE"`
	Within   []string `query:"within,explode" doc:"Like where, and must hold as well, even on the same field"`
}

func scopeOf(in ScopeParameters) report.Scope {
	return report.Scope{Since: in.Since, Until: in.Until, Timezone: in.Timezone, Where: in.Where, Within: in.Within}
}

type reportParameters struct {
	ScopeParameters
	Name      string `path:"name"`
	Limit     int    `query:"limit"`
	Compare   string `query:"compare" doc:"previous or year"`
	Interval  string `query:"interval"`
	By        string `query:"by"`
	CountRows bool   `query:"count_rows" doc:"Add row_count to a ranking: how many rows it has without the limit"`
}

// Resolve implements huma.Resolver. The default limit depends on the report, so no tag can give it.
func (p *reportParameters) Resolve(ctx huma.Context) []error {
	if ctx.Query("limit") == "" {
		p.Limit = report.NewRequest(p.Name).Limit
	}
	return nil
}

func (p *reportParameters) request() report.Request {
	return report.Request{
		Scope:     scopeOf(p.ScopeParameters),
		Name:      p.Name,
		Limit:     p.Limit,
		Compare:   p.Compare,
		Interval:  p.Interval,
		By:        p.By,
		CountRows: p.CountRows,
	}
}

func (reportHandlers) list(context.Context, *noParameters) ([]report.Definition, error) {
	return report.Definitions, nil
}

func (h reportHandlers) show(ctx context.Context, in *reportParameters) (any, error) {
	result, err := h.reports.Report(ctx, in.request())
	if err != nil {
		return nil, err
	}
	return result.Body(), nil
}

func (h reportHandlers) download(ctx context.Context, in *reportParameters) (download, error) {
	result, err := h.reports.Report(ctx, in.request())
	if err != nil {
		return download{}, err
	}
	// The report has run, so its name is one of recs's own.
	return download{name: in.Name, grid: result.Grid()}, nil
}
