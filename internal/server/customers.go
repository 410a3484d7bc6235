package server

import (
	"context"
	"net/http"

	"recs/internal/analytics/report"
)

type customerHistory interface {
	RecentlyViewed(ctx context.Context, request report.RecentRequest) (report.Recent, error)
}

// customerHandlers answer a customer's own page with their history.
type customerHandlers struct {
	history customerHistory
	reports reporter
}

func (h customerHandlers) addRoutes(r *router) {
	addJSON(r, customer, route{
		method:  http.MethodGet,
		path:    "/v1/customers/{id}/recently-viewed",
		id:      "recently-viewed",
		summary: "A customer's recent views and favourites",
	}, h.recentlyViewed)
	addJSON(r, customer, route{
		method:  http.MethodGet,
		path:    "/v1/customers/{id}/searches",
		id:      "customer-searches",
		summary: "A customer's commonest queries",
	}, h.searches)
}

// CustomerParameters are those of every route about one customer. The type is exported so that huma can fill it.
type CustomerParameters struct {
	ID      string `path:"id"`
	Expires int64  `query:"expires" doc:"The end of the signature's life, in Unix seconds"`
	Limit   int    `query:"limit" default:"10"`
}

type recentlyViewedParameters struct {
	CustomerParameters
	Until  string `query:"until" doc:"Moves now"`
	Within string `query:"within" default:"5d"`
}

func (h customerHandlers) recentlyViewed(ctx context.Context, in *recentlyViewedParameters) (report.Recent, error) {
	ctx, cancel := context.WithTimeout(ctx, reportTimeout)
	defer cancel()
	return h.history.RecentlyViewed(ctx, report.RecentRequest{
		Customer: in.ID,
		Until:    in.Until,
		Window:   in.Within,
		Limit:    in.Limit,
	})
}

type customerSearchesParameters struct {
	CustomerParameters
	Since string `query:"since"`
}

func (h customerHandlers) searches(ctx context.Context, in *customerSearchesParameters) (*report.Table, error) {
	result, err := h.reports.Report(ctx, report.Request{
		Name:  "customer-searches",
		Scope: report.Scope{Since: in.Since, Where: []string{"customer=" + in.ID}},
		Limit: in.Limit,
	})
	if err != nil {
		return nil, err
	}
	// The note is about the whole shop's traffic. It is taken from a copy, since the cache shares the table.
	table := *result.Table
	table.Note = ""
	return &table, nil
}
