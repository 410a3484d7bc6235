package server

import (
	"context"
	"net/http"
	"slices"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/report"
	"recs/internal/base/advice"
	"recs/internal/storage"
)

type facetCounter interface {
	Facets(ctx context.Context, request facet.Request) (facet.Result, error)
}

// facetHandlers serve the commonest values of fields.
type facetHandlers struct {
	facets facetCounter
	names  storage.Names
	// otherIndices are those besides the shop's own that may be asked about.
	otherIndices []string
}

func (h facetHandlers) addRoutes(r *router) {
	addJSON(r, staff, route{
		method:  http.MethodGet,
		path:    "/v1/facets",
		id:      "facets",
		summary: "The commonest values of fields",
	}, h.show)
	addCSV(r, staff, route{
		method:  http.MethodGet,
		path:    "/v1/facets/csv",
		id:      "facets-csv",
		summary: "Facets as CSV",
	}, h.download)
}

type facetParameters struct {
	ScopeParameters
	Fields    []string `query:"field,explode" doc:"A field, or a path such as category/shop"`
	Query     string   `query:"query" doc:"In Lucene's syntax"`
	Index     string   `query:"index" doc:"One of this prefix's indices, or one that the server's facet-indices lists"`
	Exact     bool     `query:"exact"`
	Sample    int      `query:"sample"`
	Limit     int      `query:"limit" default:"10"`
	CountRows bool     `query:"count_rows" doc:"Add row_counts: how many values each field has without the limit"`
}

func (h facetHandlers) show(ctx context.Context, in *facetParameters) (facet.Result, error) {
	if !h.mayRead(in.Index) {
		return facet.Result{}, advice.Errorf("%w: the index %.100q is not this shop's; list it in %s",
			report.ErrBadRequest, in.Index, advice.Named("facet-indices"))
	}
	return h.facets.Facets(ctx, facet.Request{
		Scope:     scopeOf(in.ScopeParameters),
		Fields:    in.Fields,
		Query:     in.Query,
		Index:     in.Index,
		Exact:     in.Exact,
		Sample:    in.Sample,
		Limit:     in.Limit,
		CountRows: in.CountRows,
	})
}

func (h facetHandlers) download(ctx context.Context, in *facetParameters) (download, error) {
	result, err := h.show(ctx, in)
	if err != nil {
		return download{}, err
	}
	return download{name: "facets", grid: result.Grid(in.Fields)}, nil
}

// mayRead keeps one shop's admin out of whatever else recs's credentials can read. No name means the shop's events.
func (h facetHandlers) mayRead(index string) bool {
	own := []string{
		h.names.Events(),
		h.names.OrderItems(),
		h.names.Orders(),
		h.names.Products(),
		h.names.Searches(),
		h.names.Visits(),
	}
	return index == "" || slices.Contains(own, index) || slices.Contains(h.otherIndices, index)
}
