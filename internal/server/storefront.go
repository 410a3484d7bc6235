package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"recs/internal/cluster"
	"recs/internal/events/collector"
	"recs/internal/recommend"
	"recs/internal/report"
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
		RequestBody: &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/json": {}, "application/x-ndjson": {}, "text/plain": {}}},
	}, storefront, collector.Receipt{}, s.events)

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
	recommender, _, err := s.lists.Current(r.Context())
	if err != nil {
		return nil, err
	}
	response, err := recommender.Recommend(r.Context(), request)
	reply := recommend.AppendItems(append(make([]byte, 0, 2048), `{"recommendations":`...), response.Recommendations, !admin)
	return append(cluster.AppendField(reply, "why", response.Why), '}'), err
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

// budget is memory for request bodies, which slow senders hold for long.
type budget struct {
	*semaphore.Weighted
	// complain keeps a full disk from filling the log too.
	complain rate.Sometimes
}

func newBudget() *budget {
	const bytes = 32 * collector.MaxBodyBytes
	return &budget{Weighted: semaphore.NewWeighted(bytes), complain: rate.Sometimes{Interval: time.Minute}}
}

// claim takes from the budget as bytes arrive, so that a mere promise of a large body costs nothing.
type claim struct {
	io.Reader
	budget *budget
	taken  int64
}

func (c *claim) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if !c.budget.TryAcquire(int64(n)) {
		return 0, collector.ErrTooFast
	}
	c.taken += int64(n)
	return n, err
}

func (s *Server) events(w http.ResponseWriter, r *http.Request) {
	held := &claim{budget: s.posting}
	defer func() { s.posting.Release(held.taken) }()
	body, err := readBody(w, r, held)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		writeProblem(w, huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("a body may be up to %d MiB; send smaller batches", collector.MaxBodyBytes>>20)))
		return
	}
	var receipt collector.Receipt
	if err == nil {
		receipt, err = s.collector.Accept(body, r.UserAgent())
	}
	if errors.Is(err, collector.ErrUnavailable) {
		s.posting.complain.Do(func() { zerolog.Ctx(r.Context()).Error().Err(err).Msg("refusing events") })
	}
	switch {
	case err != nil:
		writeProblem(w, problemOf(r.Context(), err, storefront))
	case receipt.Accepted == 0 && receipt.Rejected > 0:
		w.Header().Set("Content-Type", "application/problem+json")
		w.WriteHeader(http.StatusBadRequest)
		_ = marshal(w, struct {
			Title  string `json:"title"`
			Status int    `json:"status"`
			Detail string `json:"detail"`
			collector.Receipt
		}{"Bad Request", http.StatusBadRequest, receipt.Errors[0].Reason, receipt})
	default:
		w.Header()["Content-Type"] = jsonType
		_ = marshal(w, receipt)
	}
}

var copyBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func readBody(w http.ResponseWriter, r *http.Request, held *claim) (string, error) {
	if r.ContentLength > collector.MaxBodyBytes {
		return "", &http.MaxBytesError{Limit: collector.MaxBodyBytes}
	}
	held.Reader = http.MaxBytesReader(w, r.Body, collector.MaxBodyBytes)
	if r.Header.Get("Content-Encoding") == "gzip" {
		inflated, err := gzip.NewReader(held.Reader)
		if err != nil {
			return "", fmt.Errorf("%w: %w", collector.ErrMalformed, err)
		}
		held.Reader = http.MaxBytesReader(w, inflated, collector.MaxBodyBytes)
	}
	buffer, _ := copyBuffers.Get().(*[32 << 10]byte)
	defer copyBuffers.Put(buffer)
	var body strings.Builder
	body.Grow(int(min(max(r.ContentLength, 0), 64<<10)))
	if _, err := io.CopyBuffer(&body, held, buffer[:]); err != nil {
		return "", fmt.Errorf("%w: %w", collector.ErrMalformed, err)
	}
	return body.String(), nil
}
