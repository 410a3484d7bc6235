// Package standin is for tests only. It puts Elasticsearch's transform and enrich APIs in front
// of a real OpenSearch, which runs every aggregation, script and pipeline. It knows nothing of recs.
package standin

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

// Server is the stand-in. The fields from Version to OnDocument may be set within Change.
type Server struct {
	URL string

	Version string
	// RefuseScripts fails scripted_metric, as search.aggs.only_allowed_metric_scripts does.
	RefuseScripts bool
	// NudgedDelay, unless it is 0, replaces a transform's delay in the checkpoints that _schedule_now brings on.
	// Elasticsearch has nothing like it. It spares a test most of the wait, while the first checkpoint and
	// those of the schedule still fall short by the whole delay.
	NudgedDelay time.Duration
	// BusyUntil is the time before which each try of a transform is answered with 429.
	BusyUntil time.Time
	// OnExecute runs in the midst of each execution of a policy.
	OnExecute func()
	// OnDocument may change what a transform is about to write, or fail the transform.
	OnDocument func(transform string, document object) error

	listener *httptest.Server
	backend  backend

	// mutex guards the settings above, these maps, and the state of each transform and policy in them.
	mutex      sync.Mutex
	transforms map[string]*transform
	policies   map[string]*policy
	// scheduled has the one task that is triggered under each transform's id.
	scheduled map[string]*task
	// enrichPipelines are the pipelines that have an enrich processor, as they were given.
	enrichPipelines map[string]pipeline
}

// New starts a stand-in in front of the OpenSearch at backendURL.
func New(backendURL string) *Server {
	s := &Server{
		Version:         "8.19.7",
		backend:         backend{url: backendURL},
		transforms:      make(map[string]*transform),
		policies:        make(map[string]*policy),
		scheduled:       make(map[string]*task),
		enrichPipelines: make(map[string]pipeline),
	}
	s.listener = httptest.NewServer(s.routes())
	s.URL = s.listener.URL
	return s
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", handler(s.info))

	mux.Handle("PUT /_transform/{id}", handler(s.putTransform))
	mux.Handle("GET /_transform/{id}", s.onTransform(getTransform))
	mux.Handle("DELETE /_transform/{id}", s.onTransform(s.deleteTransform))
	mux.Handle("GET /_transform/{id}/_stats", handler(s.stats))
	mux.Handle("POST /_transform/{id}/_start", s.onTransform(s.start))
	mux.Handle("POST /_transform/{id}/_stop", s.onTransform(s.stop))
	mux.Handle("POST /_transform/{id}/_reset", s.onTransform(reset))
	mux.Handle("POST /_transform/{id}/_schedule_now", s.onTransform(scheduleNow))

	mux.Handle("PUT /_enrich/policy/{name}", handler(s.putPolicy))
	mux.Handle("GET /_enrich/policy", handler(s.getPolicies))
	mux.Handle("DELETE /_enrich/policy/{name}", handler(s.deletePolicy))
	mux.Handle("PUT /_enrich/policy/{name}/_execute", handler(s.execute))

	mux.Handle("PUT /_ingest/pipeline/{id}", handler(s.putPipeline))
	mux.Handle("DELETE /_ingest/pipeline/{id}", handler(s.deletePipeline))

	mux.Handle("/", s.backend.proxy())
	return mux
}

// Change lets a test set the server's fields while it runs.
func (s *Server) Change(change func(*Server)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change(s)
}

// Close stops the transforms too.
func (s *Server) Close() {
	s.mutex.Lock()
	for _, t := range s.transforms {
		if t.task != nil {
			t.task.cancel()
		}
	}
	s.mutex.Unlock()
	s.listener.Close()
}

func (s *Server) info(*http.Request) (any, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return object{"version": object{"number": s.Version, "build_flavor": "default"}}, nil
}
