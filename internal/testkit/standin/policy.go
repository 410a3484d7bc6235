package standin

import (
	"context"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"
)

// policy is an enrich policy.
type policy struct {
	Match struct {
		Name         string   `json:"name,omitzero"`
		Indices      []string `json:"indices"`
		MatchField   string   `json:"match_field"`
		EnrichFields []string `json:"enrich_fields"`
	} `json:"match"`

	executing bool
	// snapshot is nil until the first execution, and stale until the next.
	snapshot *snapshot
}

// snapshot is a policy's copy of its source.
type snapshot struct {
	// documents are by the value of their match field.
	documents map[string]jsontext.Value
	// tooLarge means that nothing was copied. The execution succeeds, and only a look-up fails.
	tooLarge bool
}

// snapshotLimit is the most documents that a pipeline's parameters are asked to hold. A pipeline is part of the
// cluster's state, so a large one slows down every test that installs or tears down meanwhile.
const snapshotLimit = 1000

func (s *Server) putPolicy(r *http.Request) (any, error) {
	given := new(policy)
	if err := decode(r, given); err != nil {
		return nil, err
	}
	name := r.PathValue("name")
	given.Match.Name = name
	mappings, err := s.backend.get(r.Context(), pathOf(given.Match.Indices)+"/_mapping")
	if err != nil {
		return nil, err
	}
	if !mappings.Get("*.mappings.properties." + given.Match.MatchField).Exists() {
		return nil, refuse(http.StatusInternalServerError, "exception",
			"Could not traverse mapping to field [%s]", given.Match.MatchField)
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.policies[name] != nil {
		return nil, alreadyExists("policy [%s] already exists", name)
	}
	s.policies[name] = given
	return acknowledged, nil
}

func (s *Server) getPolicies(*http.Request) (any, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var policies []object
	for _, p := range s.policies {
		policies = append(policies, object{"config": p})
	}
	return object{"policies": policies}, nil
}

// idlePolicy needs the mutex held.
func (s *Server) idlePolicy(name string) (*policy, error) {
	p := s.policies[name]
	if p == nil {
		return nil, notFound("policy [%s] not found", name)
	}
	if p.executing {
		return nil, refuse(http.StatusTooManyRequests, "es_rejected_execution_exception",
			"policy execution for [%s] is already in progress.", name)
	}
	return p, nil
}

func (s *Server) deletePolicy(r *http.Request) (any, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	name := r.PathValue("name")
	if _, err := s.idlePolicy(name); err != nil {
		return nil, err
	}
	for id, given := range s.enrichPipelines {
		if given.usesPolicy(name) {
			return nil, conflict("Could not delete policy [%s] because a pipeline is referencing it [%s]", name, id)
		}
	}
	delete(s.policies, name)
	return acknowledged, nil
}

// execute does not refresh the source, and goes on if the caller leaves.
func (s *Server) execute(r *http.Request) (any, error) {
	ctx := context.WithoutCancel(r.Context())
	p, onExecute, err := s.beginExecution(r.PathValue("name"))
	if err != nil {
		return nil, err
	}
	copied, err := s.copySource(ctx, p)
	if onExecute != nil {
		onExecute()
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	p.executing = false
	if err != nil {
		return nil, err
	}
	p.snapshot = copied
	for id, given := range s.enrichPipelines {
		if err := s.install(ctx, id, given); err != nil {
			return nil, err
		}
	}
	return object{"status": object{"phase": "COMPLETE"}}, nil
}

func (s *Server) beginExecution(name string) (p *policy, onExecute func(), err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	p, err = s.idlePolicy(name)
	if err != nil {
		return nil, nil, err
	}
	p.executing = true
	return p, s.OnExecute, nil
}

func (s *Server) copySource(ctx context.Context, p *policy) (*snapshot, error) {
	path := pathOf(p.Match.Indices)
	counted, err := s.backend.get(ctx, path+"/_count")
	if err != nil {
		return nil, err
	}
	if counted.Get("count").Int() > snapshotLimit {
		return &snapshot{tooLarge: true}, nil
	}

	fields := append([]string{p.Match.MatchField}, p.Match.EnrichFields...)
	search := object{"size": snapshotLimit, "_source": fields}
	found, err := s.backend.sendJSON(ctx, http.MethodPost, path+"/_search", search)
	if err != nil {
		return nil, err
	}
	documents := make(map[string]jsontext.Value)
	for _, source := range found.Get("hits.hits.#._source").Array() {
		documents[source.Get(p.Match.MatchField).String()] = jsontext.Value(source.Raw)
	}
	return &snapshot{documents: documents}, nil
}
