package server

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"recs/internal/analytics/report"
	"recs/internal/events/collector"
	"recs/internal/lists/recommend"
)

// CustomerParameters identify a customer, and carry the shop's signature of them.
type CustomerParameters struct {
	ID      string `path:"id"`
	Expires int64  `query:"expires" doc:"The end of the signature's life, in Unix seconds"`
	Limit   int    `query:"limit" default:"10"`
}

func (s *Server) storefrontRoutes(r *router) {
	parameter := func(name, about string, example any) *huma.Param {
		return &huma.Param{Name: name, In: "query", Description: about, Schema: r.schemaOf(example), Required: name == "product"}
	}
	r.plain(&huma.Operation{
		Method: http.MethodGet, Path: "/v1/recommendations", OperationID: "recommend", Summary: "One list for a product or a cart",
		Description: "Only the admin gets count, score and why.",
		Parameters: []*huma.Param{
			parameter("product", "A product's id; repeat it for a cart", []string{}), parameter("limit", "The list's length, 10 by default", 0),
			parameter("exclude", "A product to leave out", []string{}), parameter("filter", "FIELD=VALUE on the catalogue", []string{}),
			parameter("no_fallback", "Do not fill a short list", false), parameter("explain", "Say why each entry is there", false),
		},
	}, storefront, recommend.Response{}, s.recommendations)
	r.plain(&huma.Operation{
		Method: http.MethodPost, Path: "/v1/events", OperationID: "collect", Summary: "Collect one event or a batch",
		Description: "Success means that the accepted events are on disk. The reply names each rejected one.",
		Parameters: []*huma.Param{
			parameter("expires", "The end of the signature's life, in Unix seconds", 0),
			parameter("signature", "The signature of the customer whom the events name", ""),
		},
		RequestBody: &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/json": {}, "application/x-ndjson": {}, "text/plain": {}}},
	}, eventSender, collector.Receipt{}, s.events)

	get(r, "/v1/customers/{id}/recently-viewed", customer, "recently-viewed", "A customer's recent views and favourites", func(ctx context.Context, in *struct {
		CustomerParameters
		Until  string `query:"until" doc:"Moves now"`
		Within string `query:"within" default:"5d"`
	}) (report.Recent, error) {
		ctx, cancel := context.WithTimeout(ctx, reportLimit)
		defer cancel()
		return report.RecentlyViewed(ctx, s.store, report.RecentRequest{Customer: in.ID, Until: in.Until, Window: in.Within, Limit: in.Limit})
	})
	get(r, "/v1/customers/{id}/searches", customer, "customer-searches", "A customer's commonest queries", func(ctx context.Context, in *struct {
		CustomerParameters
		Since string `query:"since"`
	}) (*report.Table, error) {
		scope := report.Scope{Since: in.Since, Where: []string{"customer=" + in.ID}}
		result, err := s.reports.report(ctx, report.Request{Name: "customer-searches", Scope: scope, Limit: in.Limit})
		if err != nil {
			return nil, err
		}
		// The note is about the whole shop's traffic.
		table := *result.Table
		table.Note = ""
		return &table, nil
	})
}

func (s *Server) recommendations(w http.ResponseWriter, r *http.Request) {
	who, key := storefront, r.URL.RawQuery
	if w.Header()["Content-Type"] = jsonType; s.isAdmin(r) {
		// No query holds a space.
		who, key, w.Header()["Cache-Control"] = adminOnly, "admin "+key, noStore
	}
	reply, err := s.lists.Reply(key, func() ([]byte, error) { return s.recommend(r, who == adminOnly) })
	if err != nil {
		writeProblem(w, problemOf(r.Context(), err, who))
		return
	}
	_, _ = w.Write(reply)
}

func (s *Server) recommend(r *http.Request, admin bool) ([]byte, error) {
	request, err := s.recommendRequest(r.URL.Query(), admin)
	if err != nil {
		return nil, err
	}
	view, err := s.lists.Current(r.Context())
	if err != nil {
		return nil, err
	}
	response, err := view.Recommender.Recommend(r.Context(), request)
	return recommend.AppendResponse(make([]byte, 0, 2048), response, recommend.Audience(admin)), err
}

func (s *Server) recommendRequest(query url.Values, admin bool) (request recommend.Request, err error) {
	flag := func(name string) bool { return query.Has(name) && query.Get(name) != "false" && query.Get(name) != "0" }
	request = recommend.Request{
		Products: query["product"], Limit: recommend.DefaultLimit, Exclude: query["exclude"], Filters: query["filter"],
		NoFallback: flag("no_fallback") || flag("no-fallback"), Explain: admin && flag("explain"),
	}
	if query.Has("limit") {
		request.Limit, _ = strconv.Atoi(query.Get("limit"))
	}
	if query.Get("product") == "" {
		return request, fmt.Errorf("%w: name a product with ?product=ID", recommend.ErrBadRequest)
	}
	for _, filter := range request.Filters {
		if field, _, _ := strings.Cut(filter, "="); !admin && !slices.Contains(s.options.StorefrontFilters, field) {
			return request, fmt.Errorf("%w: the storefront may filter on %v, as set by --storefront-filters", recommend.ErrBadRequest, s.options.StorefrontFilters)
		}
	}
	return request, nil
}
