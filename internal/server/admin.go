package server

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/report"
	"recs/internal/events/collector"
	"recs/internal/lists/listcache"
	"recs/internal/ops/status"
)

// ScopeParameters say which events to look at.
type ScopeParameters struct {
	Since    string   `query:"since" doc:"A date, a time, or a length such as 7d"`
	Until    string   `query:"until" doc:"Not included; now, if only since is given"`
	Timezone string   `query:"timezone"`
	Where    []string `query:"where,explode" doc:"FIELD=VALUE"`
}

// ReportParameters ask for a report.
type ReportParameters struct {
	ScopeParameters
	Name     string `path:"name"`
	Limit    int    `query:"limit"`
	Compare  string `query:"compare" doc:"previous or year"`
	Interval string `query:"interval"`
	By       string `query:"by"`
}

// Resolve implements huma.Resolver. The default limit depends on the report, so no tag can give it.
func (p *ReportParameters) Resolve(ctx huma.Context) []error {
	if ctx.Query("limit") == "" {
		p.Limit = report.NewRequest(p.Name).Limit
	}
	return nil
}

func (p *ReportParameters) request() report.Request {
	return report.Request{
		Scope:    report.Scope(p.ScopeParameters),
		Name:     p.Name,
		Limit:    p.Limit,
		Compare:  p.Compare,
		Interval: p.Interval,
		By:       p.By,
	}
}

// FacetParameters ask for facets.
type FacetParameters struct {
	ScopeParameters
	Fields []string `query:"field,explode" doc:"A field, or a path such as category/shop"`
	Query  string   `query:"query" doc:"In Lucene's syntax"`
	Index  string   `query:"index" doc:"One of this prefix's indices, or one that --facet-indices lists"`
	Exact  bool     `query:"exact"`
	Sample int      `query:"sample"`
	Limit  int      `query:"limit" default:"10"`
}

// Health is the reply of the probes.
type Health struct {
	// Status is "ok", or "degraded" while some events are set aside.
	Status string `json:"status"`
	// SetAside is the number of events that an index refuses for now.
	SetAside int64 `json:"set_aside,omitzero"`
}

// errNotReady is all that anyone is told, since the cause names hosts and paths.
var errNotReady = fmt.Errorf("%w: see `recs status`", collector.ErrUnavailable)

func (s *Server) ready(ctx context.Context, _ *struct{}) (Health, error) {
	_, err := s.lists.Current(ctx)
	events := s.collector.Health()
	switch {
	case err != nil || s.lists.Outage() != nil || events.Full || events.Wait() > collector.MaxWait:
		return Health{}, errNotReady
	case events.SetAside > 0:
		return Health{Status: "degraded", SetAside: events.SetAside}, nil
	}
	return Health{Status: "ok"}, nil
}

// Found is products that match a search, and how many products there are in all.
type Found struct {
	Products []FoundProduct `json:"products"`
	Total    int            `json:"total"`
}

// FoundProduct is one of them.
type FoundProduct struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func (s *Server) adminRoutes(r *router) {
	get(r, "/v1/reports", adminOnly, "reports", "The reports that there are", func(context.Context, *struct{}) ([]report.Definition, error) {
		return report.Definitions, nil
	})
	get(r, "/v1/reports/{name}", adminOnly, "report", "A report", func(ctx context.Context, in *ReportParameters) (any, error) {
		result, err := s.reports.report(ctx, in.request())
		return result.Body(), err
	})
	r.api.OpenAPI().Paths["/v1/reports/{name}"].Get.Responses["200"].Content["application/json"].Schema = &huma.Schema{
		OneOf: []*huma.Schema{r.schemaOf(report.Table{}), r.schemaOf(report.Figures{})},
	}
	getCSV(r, "/v1/reports/{name}/csv", "report-csv", "A report as CSV", func(ctx context.Context, in *ReportParameters) (string, [][]string, error) {
		result, err := s.reports.report(ctx, in.request())
		if err != nil {
			return "", nil, err
		}
		return in.Name, result.Grid(), nil
	})
	describeReports(r.api.OpenAPI())
	get(r, "/v1/facets", adminOnly, "facets", "The commonest values of fields", s.facets)
	getCSV(r, "/v1/facets/csv", "facets-csv", "Facets as CSV", func(ctx context.Context, in *FacetParameters) (string, [][]string, error) {
		result, err := s.facets(ctx, in)
		return "facets", result.Grid(in.Fields), err
	})
	get(r, "/v1/status", adminOnly, "status", "Counts, freshness and recent runs", func(ctx context.Context, _ *struct{}) (status.Status, error) {
		return s.reports.status(ctx)
	})
	get(r, "/v1/products", adminOnly, "products", "Find products by name or id; with no text, the best sellers", func(ctx context.Context, in *struct {
		Text string `query:"q" maxLength:"200"`
	}) (Found, error) {
		return s.findProducts(ctx, in.Text)
	})
	r.plain(&huma.Operation{Method: http.MethodGet, Path: "/metrics", OperationID: "metrics", Summary: "Prometheus metrics"}, adminOnly, nil, r.metrics.handler().ServeHTTP)

	get(r, "/healthz", anyone, "health", "The process is serving", func(context.Context, *struct{}) (Health, error) { return Health{Status: "ok"}, nil })
	get(r, "/readyz", anyone, "ready", "The cluster answers, the backlog has room, and no event has waited long", s.ready)
	r.handle("GET /openapi.json", anyone, func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = jsonType
		_ = marshal(w, r.api.OpenAPI())
	})
}

// facets keeps one shop's admin out of whatever else recs's credentials can read.
func (s *Server) facets(ctx context.Context, in *FacetParameters) (facet.Result, error) {
	own := []string{"", s.store.Names.Events(), s.store.Names.OrderItems(), s.store.Names.Orders(), s.store.Names.Products(), s.store.Names.Searches(), s.store.Names.Visits()}
	if !slices.Contains(own, in.Index) && !slices.Contains(s.options.FacetIndices, in.Index) {
		return facet.Result{}, fmt.Errorf("%w: the index %.100q is not this shop's; list it in --facet-indices", report.ErrBadRequest, in.Index)
	}
	return s.reports.facets(ctx, facet.Request{
		Scope: report.Scope(in.ScopeParameters), Fields: in.Fields, Query: in.Query, Index: in.Index, Exact: in.Exact, Sample: in.Sample, Limit: in.Limit,
	})
}

func (s *Server) findProducts(ctx context.Context, text string) (Found, error) {
	view, err := s.lists.Current(ctx)
	if err != nil {
		return Found{}, err
	}
	ids, err := matchingProducts(ctx, view, strings.TrimSpace(text))
	if err != nil {
		return Found{}, err
	}
	found := Found{Total: view.Stored.Offer.Count()}
	products, err := s.lists.Products(ctx, ids, false)
	for i, product := range products {
		found.Products = append(found.Products, FoundProduct{ID: ids[i], Name: product.Name})
	}
	return found, err
}

func matchingProducts(ctx context.Context, view *listcache.View, text string) ([]string, error) {
	const shown = 12
	if text == "" {
		return view.Recommender.BestSellers(shown), nil
	}
	var ids []string
	if view.Stored.Offer.Knows(text) {
		ids = append(ids, text)
	}
	products, err := view.Stored.Catalog.Find(ctx, text, shown)
	for _, product := range products {
		if !slices.Contains(ids, product.ID) {
			ids = append(ids, product.ID)
		}
	}
	return ids, err
}
