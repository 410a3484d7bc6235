package server

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"recs/internal/analytics/report"
)

// router guards and measures every route. There is one function to add each sort:
//   - addJSON, for a handler that takes parameters and returns a value;
//   - addCSV, for one that returns a table to download;
//   - addRaw, for one that reads the request and writes the reply itself;
//   - mount, for such a handler that is no part of the API, and so is not in /openapi.json.
type router struct {
	keys    *credentials
	metrics *metrics
	mux     *http.ServeMux
	api     huma.API
	// parameters has the name of every query parameter that some route takes.
	parameters parameterNames
}

// route is what /openapi.json says of a route, besides what follows from its handler's types.
type route struct {
	method, path             string
	id, summary, description string
	// status is that of a success, if it is not 200.
	status int
	// replies has a value of each type that the JSON reply may have, where the handler's type does not tell.
	replies []any
	// parameters and bodyTypes describe the request of a raw handler.
	parameters []parameter
	bodyTypes  []string
}

// rawHandler returns an error only if it has written nothing yet.
type rawHandler func(http.ResponseWriter, *http.Request) error

// noParameters is the input of a handler that takes none.
type noParameters struct{}

func newRouter(keys *credentials, measured *metrics, version string) *router {
	r := &router{keys: keys, metrics: measured, mux: http.NewServeMux(), parameters: make(parameterNames)}
	r.api = huma.NewAPI(apiConfig(version), r)
	r.mount(anyone, "GET /openapi.json", r.serveOpenAPI)
	r.mount(anyone, anyRoute, r.refuseUnknownRoute)
	return r
}

type jsonReply[T any] struct {
	Body T
}

// addJSON adds a route whose parameters are the tagged fields of In, and whose reply is Out.
func addJSON[In, Out any](r *router, who access, about route, handler func(context.Context, *In) (Out, error)) {
	huma.Register(r.api, r.operation(who, about), func(ctx context.Context, in *In) (*jsonReply[Out], error) {
		out, err := handler(ctx, in)
		if err != nil {
			return nil, withHeaders(problemOf(ctx, err, who, r.parameters.spell))
		}
		return &jsonReply[Out]{Body: out}, nil
	})
}

// download is a table that a browser saves as a file.
type download struct {
	// name goes into a header as it is, so it must be one of recs's own and never a caller's text.
	name string
	grid [][]string
}

type csvReply struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

// addCSV adds a route whose parameters are the tagged fields of In, and whose reply is a download.
func addCSV[In any](r *router, who access, about route, handler func(context.Context, *In) (download, error)) {
	huma.Register(r.api, r.operation(who, about), func(ctx context.Context, in *In) (*csvReply, error) {
		file, err := handler(ctx, in)
		if err != nil {
			return nil, withHeaders(problemOf(ctx, err, who, r.parameters.spell))
		}
		return &csvReply{
			Type:        "text/csv; charset=utf-8",
			Disposition: `attachment; filename="` + file.name + `.csv"`,
			Body:        report.CSV(file.grid),
		}, nil
	})
}

// addRaw adds a route that is too busy to go through reflection, or whose reply is neither JSON nor CSV.
func addRaw(r *router, who access, about route, handler rawHandler) {
	operation := r.operation(who, about)
	operation.Responses["default"] = r.problemResponse()
	r.api.OpenAPI().AddOperation(&operation)
	r.mountOperation(who, &operation, handler)
}

// accessKey is where an operation's metadata holds its access level, on its way through huma to Handle.
const accessKey = "access"

// Handle implements huma.Adapter. An operation that names no level is the admin's.
func (r *router) Handle(operation *huma.Operation, handler func(huma.Context)) {
	who, _ := operation.Metadata[accessKey].(access)
	r.mountOperation(who, operation, func(w http.ResponseWriter, request *http.Request) error {
		handler(humago.NewContext(operation, request, w))
		return nil
	})
}

func (r *router) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mux.ServeHTTP(w, request)
}

func (r *router) mountOperation(who access, operation *huma.Operation, handler rawHandler) {
	for _, described := range operation.Parameters {
		if described.In == "query" {
			r.parameters[described.Name] = true
		}
	}
	r.mount(who, operation.Method+" "+operation.Path, handler)
}

// mount adds a route by a pattern of http.ServeMux. Every sort of route comes through here.
func (r *router) mount(who access, pattern string, handler rawHandler) {
	level := levels[who]
	guarded := func(w http.ResponseWriter, request *http.Request) {
		header := w.Header()
		header["X-Content-Type-Options"] = noSniff
		if !level.cacheable {
			header["Cache-Control"] = noStore
		}
		if !r.keys.allows(who, request) {
			r.refuse(w, request, level)
			return
		}
		if who == staff {
			request = request.WithContext(withRole(request.Context(), r.keys.roleOf(request)))
		}
		if err := handler(w, request); err != nil {
			writeProblem(w, problemOf(request.Context(), err, who, r.parameters.spell))
		}
	}
	r.mux.Handle(pattern, r.metrics.measure(pattern, guarded))
}

// refuse does not ask a viewer to sign in again.
func (r *router) refuse(w http.ResponseWriter, request *http.Request, needed level) {
	if r.keys.roleOf(request) == viewer {
		writeProblem(w, huma.Error403Forbidden("A viewer changes nothing, and sees no customer's own data."))
		return
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	writeProblem(w, huma.Error401Unauthorized(needed.refusal))
}

// anyRoute is the pattern that gets the requests which no other matches.
const anyRoute = "/"

func (r *router) refuseUnknownRoute(w http.ResponseWriter, request *http.Request) error {
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		_, pattern := r.mux.Handler(&http.Request{Method: method, URL: request.URL})
		if pattern != anyRoute {
			w.Header().Set("Allow", method)
			return huma.Error405MethodNotAllowed("this route takes " + method)
		}
	}
	return huma.Error404NotFound("there is no such route; /openapi.json lists them")
}
