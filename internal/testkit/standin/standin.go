// Package standin is for tests only. It puts Elasticsearch's transform and enrich APIs in front
// of a real OpenSearch, which runs every aggregation, script and pipeline. It knows nothing of recs.
package standin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
)

// Server is the stand-in. Its exported fields may be set between requests, under its lock.
type Server struct {
	*httptest.Server
	sync.Mutex
	Version string
	// RefuseScripts fails scripted_metric, as search.aggs.only_allowed_metric_scripts does.
	RefuseScripts bool
	// OnExecute runs in the midst of each execution of a policy.
	OnExecute func()
	// OnDocument may change what a transform is about to write, or fail the transform.
	OnDocument func(transform string, document object) error

	backend    string
	transforms map[string]*transform
	policies   map[string]*policy
	// pipelines are those that have an enrich processor, as they were given.
	pipelines  map[string]pipeline
	executions int
}

type object = map[string]any

// failure is a refusal in Elasticsearch's form.
type failure struct {
	status       int
	kind, reason string
}

func (f failure) Error() string { return f.reason }

func fail(status int, kind, format string, values ...any) error {
	return failure{status, kind, fmt.Sprintf(format, values...)}
}

var acknowledged = object{"acknowledged": true}

// New starts a stand-in in front of the OpenSearch at backend.
func New(backend string) *Server {
	s := &Server{Version: "8.19.7", backend: backend, transforms: map[string]*transform{}, policies: map[string]*policy{}, pipelines: map[string]pipeline{}}
	target, _ := url.Parse(backend)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	mux := http.NewServeMux()
	for pattern, handler := range map[string]func(*http.Request) (any, error){
		"GET /{$}":             s.info,
		"PUT /_transform/{id}": s.putTransform,
		"GET /_transform/{id}": s.onTransform(func(t *transform, _ url.Values) (any, error) {
			return object{"count": 1, "transforms": []any{t.config}}, nil
		}),
		"DELETE /_transform/{id}":             s.onTransform(s.deleteTransform),
		"GET /_transform/{id}/_stats":         s.stats,
		"POST /_transform/{id}/_start":        s.onTransform(s.start),
		"POST /_transform/{id}/_stop":         s.onTransform(s.stop),
		"POST /_transform/{id}/_reset":        s.onTransform(s.reset),
		"POST /_transform/{id}/_schedule_now": s.onTransform(s.scheduleNow),
		"PUT /_enrich/policy/{name}":          s.putPolicy,
		"GET /_enrich/policy":                 s.getPolicies,
		"DELETE /_enrich/policy/{name}":       s.deletePolicy,
		"PUT /_enrich/policy/{name}/_execute": s.execute,
		"PUT /_ingest/pipeline/{id}":          s.putPipeline,
		"DELETE /_ingest/pipeline/{id}":       s.deletePipeline,
	} {
		mux.Handle(pattern, answer(handler))
	}
	mux.Handle("/", proxy)
	s.Server = httptest.NewServer(mux)
	return s
}

// Close stops the transforms too.
func (s *Server) Close() {
	s.Lock()
	for _, t := range s.transforms {
		if t.cancel != nil {
			t.cancel()
		}
	}
	s.Unlock()
	s.Server.Close()
}

func answer(handler func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Elastic-Product", "Elasticsearch")
		reply, err := handler(r)
		if err != nil {
			refusal, ok := errors.AsType[failure](err)
			if !ok {
				refusal = failure{http.StatusServiceUnavailable, "exception", err.Error()}
			}
			w.WriteHeader(refusal.status)
			reply = object{"status": refusal.status, "error": object{"type": refusal.kind, "reason": refusal.reason}}
		}
		_ = json.MarshalWrite(w, reply)
	}
}

func (s *Server) info(*http.Request) (any, error) {
	s.Lock()
	defer s.Unlock()
	return object{"version": object{"number": s.Version, "build_flavor": "default"}}, nil
}

// decode refuses keys that the API specification lacks.
func decode(r *http.Request, into any) error {
	if err := json.UnmarshalRead(r.Body, into, json.RejectUnknownMembers(true)); err != nil {
		return fail(http.StatusBadRequest, "x_content_parse_exception", "%v", err)
	}
	return nil
}

// ask calls the backend. A body of bytes is sent as it is.
func (s *Server) ask(ctx context.Context, method, path string, body any) (gjson.Result, error) {
	encoded, isRaw := body.([]byte)
	if !isRaw && body != nil {
		encoded, _ = json.Marshal(body)
	}
	request, err := http.NewRequestWithContext(ctx, method, s.backend+path, bytes.NewReader(encoded))
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	reply := gjson.ParseBytes(text)
	if err == nil && response.StatusCode >= 300 {
		err = fail(response.StatusCode, reply.Get("error.type").Str, "%.2000s", reply.Get("error").Raw)
	}
	return reply, err
}
