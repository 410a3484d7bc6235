package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/rs/zerolog"

	"recs/internal/analytics/report"
	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/events/collector"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
	"recs/internal/storage"
)

// router is the only way to add a route, so each one is guarded and measured.
type router struct {
	server  *Server
	mux     *http.ServeMux
	api     huma.API
	metrics *metrics
	// next is who may call the route that huma is about to add.
	next access
}

func marshal(w io.Writer, value any) error {
	return json.MarshalWrite(w, value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

func newRouter(s *Server) *router {
	r := &router{server: s, mux: http.NewServeMux(), metrics: newMetrics(s)}
	format := huma.Format{Marshal: marshal, Unmarshal: func(data []byte, into any) error { return json.Unmarshal(data, into) }}
	r.api = humago.New(r, huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info:    &huma.Info{Title: "recs", Version: s.options.Version, Description: "Recommendations and search analytics for one shop."},
			Components: &huma.Components{
				Schemas: huma.NewMapRegistry("#/components/schemas/", schemaName),
				SecuritySchemes: map[string]*huma.SecurityScheme{
					"adminToken":    {Type: "http", Scheme: "bearer"},
					"ingestKey":     {Type: "http", Scheme: "bearer"},
					"storefrontKey": {Type: "apiKey", In: "query", Name: "key"},
					"signature":     {Type: "apiKey", In: "query", Name: "signature", Description: "Hex HMAC-SHA256 of the customer's id, a line feed, and expires."},
				},
			},
		},
		Formats: map[string]huma.Format{"application/json": format, "json": format}, DefaultFormat: "application/json",
	})
	r.handle("/", anyone, func(w http.ResponseWriter, request *http.Request) {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
			if _, pattern := r.mux.Handler(&http.Request{Method: method, URL: request.URL}); pattern != "/" {
				w.Header().Set("Allow", method)
				writeProblem(w, huma.Error405MethodNotAllowed("this route takes "+method))
				return
			}
		}
		writeProblem(w, huma.Error404NotFound("there is no such route; /openapi.json lists them"))
	})
	return r
}

// schemaName tells apart the types that several packages call Result.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if owner := path.Base(t.PkgPath()); strings.HasPrefix(t.PkgPath(), "recs/") && !strings.EqualFold(owner, name) {
		return strings.ToUpper(owner[:1]) + owner[1:] + name
	}
	return name
}

func (r *router) ServeHTTP(w http.ResponseWriter, request *http.Request) { r.mux.ServeHTTP(w, request) }

// HandleFunc is how huma adds a route.
func (r *router) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	r.handle(pattern, r.next, handler)
}

// The values are shared between replies, which spares the hottest route their allocation.
var (
	noSniff  = []string{"nosniff"}
	noStore  = []string{"no-store"}
	jsonType = []string{"application/json"}
)

func (r *router) handle(pattern string, who access, handler http.HandlerFunc) {
	r.mux.Handle(pattern, r.metrics.measure(pattern, func(w http.ResponseWriter, request *http.Request) {
		header := w.Header()
		if header["X-Content-Type-Options"] = noSniff; who != storefront {
			header["Cache-Control"] = noStore
		}
		if !r.server.allows(who, request) {
			header.Set("WWW-Authenticate", "Bearer")
			writeProblem(w, huma.Error401Unauthorized(who.refusal()))
			return
		}
		handler(w, request)
	}))
}

type reply[T any] struct{ Body T }

// route is what there is to say of a route besides its parameters and its reply.
type route struct {
	method, path string
	access       access
	id, summary  string
	// status is that of a success, if it is not 200.
	status int
}

// add adds a route whose parameters and reply are described by their types.
func add[In, Out any](r *router, about route, answer func(context.Context, *In) (Out, error)) {
	r.next = about.access
	operation := huma.Operation{
		Method:        about.method,
		Path:          about.path,
		OperationID:   about.id,
		Summary:       about.summary,
		Security:      about.access.security(),
		DefaultStatus: about.status,
	}
	huma.Register(r.api, operation, func(ctx context.Context, in *In) (*reply[Out], error) {
		out, err := answer(ctx, in)
		if err != nil {
			return nil, problemOf(ctx, err, about.access)
		}
		return &reply[Out]{out}, nil
	})
}

// get adds a route that reads.
func get[In, Out any](r *router, path string, who access, id, summary string, answer func(context.Context, *In) (Out, error)) {
	add(r, route{method: http.MethodGet, path: path, access: who, id: id, summary: summary}, answer)
}

type csvReply struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

// getCSV adds a download for the admin. The name that answer gives must be one of recs's own.
func getCSV[In any](r *router, route, id, summary string, answer func(context.Context, *In) (name string, grid [][]string, err error)) {
	r.next = adminOnly
	operation := huma.Operation{Method: http.MethodGet, Path: route, OperationID: id, Summary: summary, Security: adminOnly.security()}
	huma.Register(r.api, operation, func(ctx context.Context, in *In) (*csvReply, error) {
		name, grid, err := answer(ctx, in)
		if err != nil {
			return nil, problemOf(ctx, err, adminOnly)
		}
		return &csvReply{"text/csv; charset=utf-8", `attachment; filename="` + name + `.csv"`, report.CSV(grid)}, nil
	})
}

// plain adds a route that writes its own reply. body is a value of the reply's type, or nil if that is not JSON.
func (r *router) plain(operation *huma.Operation, who access, body any, handler http.HandlerFunc) {
	operation.Security, operation.Responses = who.security(), map[string]*huma.Response{"200": {Description: "OK"}, "default": {
		Description: "Error", Content: map[string]*huma.MediaType{"application/problem+json": {Schema: r.schemaOf(huma.ErrorModel{})}},
	}}
	if body != nil {
		operation.Responses["200"].Content = map[string]*huma.MediaType{"application/json": {Schema: r.schemaOf(body)}}
	}
	r.api.OpenAPI().AddOperation(operation)
	r.handle(operation.Method+" "+operation.Path, who, handler)
}

func (r *router) schemaOf(value any) *huma.Schema {
	return r.api.OpenAPI().Components.Schemas.Schema(reflect.TypeOf(value), true, "")
}

var statuses = []struct {
	status int
	errors []error
}{
	{http.StatusBadRequest, []error{recommend.ErrBadRequest, report.ErrBadRequest, rules.ErrInvalid, collector.ErrMalformed}},
	{http.StatusNotFound, []error{recommend.ErrUnknownProduct, report.ErrUnknownReport, rules.ErrUnknown}},
	{http.StatusRequestEntityTooLarge, []error{collector.ErrTooMany}},
	{http.StatusTooManyRequests, []error{collector.ErrTooFast, errTooManyReports}},
	{http.StatusServiceUnavailable, []error{collector.ErrUnavailable, storage.ErrNotInstalled, context.DeadlineExceeded, context.Canceled}},
}

// problemOf gives the cause of a failure on our side only on the admin's routes: it names hosts and paths.
func problemOf(ctx context.Context, err error, who access) huma.StatusError {
	status := http.StatusInternalServerError
	if cluster.Passing(err) {
		status = http.StatusServiceUnavailable
	}
	for _, known := range statuses {
		for _, target := range known.errors {
			if errors.Is(err, target) {
				status = known.status
			}
		}
	}
	if status == http.StatusInternalServerError {
		zerolog.Ctx(ctx).Error().Err(err).Msg("a request failed")
	}
	if status >= http.StatusInternalServerError && who != adminOnly {
		return huma.NewError(status, "recs cannot do this just now; try again later")
	}
	return huma.NewError(status, advice.Word(err, advice.AsFlag))
}

func writeProblem(w http.ResponseWriter, problem huma.StatusError) {
	status := problem.GetStatus()
	if status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = marshal(w, problem)
}
