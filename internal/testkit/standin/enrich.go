package standin

import (
	"context"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

type policy struct {
	Match struct {
		Name         string   `json:"name,omitzero"`
		Indices      []string `json:"indices"`
		MatchField   string   `json:"match_field"`
		EnrichFields []string `json:"enrich_fields"`
	} `json:"match"`
	executing bool
	// snapshot is nil until the first execution, and stale until the next.
	snapshot map[string]jsontext.Value
}

type pipeline struct {
	Description string                      `json:"description,omitzero"`
	Processors  []map[string]jsontext.Value `json:"processors"`
}

type enrichProcessor struct {
	Policy        string `json:"policy_name"`
	Field         string `json:"field"`
	Target        string `json:"target_field"`
	IgnoreMissing bool   `json:"ignore_missing"`
}

// lookUp is an enrich processor in Painless. The snapshot travels in its parameters.
// A path enters an array only by position, and an array of values matches by any of them.
const lookUp = `
if (params.snapshot == null) { throw new IllegalStateException('the snapshot is too large for the stand-in'); }
def value = ctx;
for (part in params.field.splitOnToken('.')) {
  if (value instanceof List) { value = part == '0' && !value.isEmpty() ? value[0] : null; }
  else { value = value instanceof Map ? value[part] : null; }
}
if (value == null && !params.ignore_missing) {
  throw new IllegalArgumentException('field [' + params.field + '] not present');
}
def match = null;
for (one in value instanceof List ? value : [value]) {
  if (match == null && one != null) { match = params.snapshot[one.toString()]; }
}
if (match != null) { ctx[params.target] = new HashMap(match); }`

// snapshotLimit is the most documents that a pipeline's parameters are asked to hold.
const snapshotLimit = 10_000

// Executions is the number of executions that have completed.
func (s *Server) Executions() int {
	s.Lock()
	defer s.Unlock()
	return s.executions
}

func (s *Server) putPolicy(r *http.Request) (any, error) {
	p := new(policy)
	if err := decode(r, p); err != nil {
		return nil, err
	}
	p.Match.Name = r.PathValue("name")
	mappings, err := s.ask(r.Context(), http.MethodGet, "/"+strings.Join(p.Match.Indices, ",")+"/_mapping", nil)
	if err != nil {
		return nil, err
	}
	if !mappings.Get("*.mappings.properties." + p.Match.MatchField).Exists() {
		return nil, fail(http.StatusInternalServerError, "exception", "Could not traverse mapping to field [%s]", p.Match.MatchField)
	}
	s.Lock()
	defer s.Unlock()
	if s.policies[p.Match.Name] != nil {
		return nil, fail(http.StatusBadRequest, "resource_already_exists_exception", "policy [%s] already exists", p.Match.Name)
	}
	s.policies[p.Match.Name] = p
	return acknowledged, nil
}

func (s *Server) getPolicies(*http.Request) (any, error) {
	s.Lock()
	defer s.Unlock()
	policies := []any{}
	for _, p := range s.policies {
		policies = append(policies, object{"config": p})
	}
	return object{"policies": policies}, nil
}

// idlePolicy needs the lock.
func (s *Server) idlePolicy(name string) (*policy, error) {
	switch p := s.policies[name]; {
	case p == nil:
		return nil, fail(http.StatusNotFound, "resource_not_found_exception", "policy [%s] not found", name)
	case p.executing:
		return nil, fail(http.StatusTooManyRequests, "es_rejected_execution_exception", "policy execution for [%s] is already in progress.", name)
	default:
		return p, nil
	}
}

func (s *Server) deletePolicy(r *http.Request) (any, error) {
	s.Lock()
	defer s.Unlock()
	name := r.PathValue("name")
	if _, err := s.idlePolicy(name); err != nil {
		return nil, err
	}
	for id, given := range s.pipelines {
		for _, processor := range given.Processors {
			if gjson.GetBytes(processor["enrich"], "policy_name").Str == name {
				return nil, fail(http.StatusConflict, "status_exception", "Could not delete policy [%s] because a pipeline is referencing it [%s]", name, id)
			}
		}
	}
	delete(s.policies, name)
	return acknowledged, nil
}

// execute does not refresh the source, and goes on if the caller leaves.
func (s *Server) execute(r *http.Request) (any, error) {
	ctx := context.WithoutCancel(r.Context())
	s.Lock()
	p, err := s.idlePolicy(r.PathValue("name"))
	hook := s.OnExecute
	if err == nil {
		p.executing = true
	}
	s.Unlock()
	if err != nil {
		return nil, err
	}
	snapshot, err := s.copySource(ctx, p)
	if hook != nil {
		hook()
	}
	s.Lock()
	defer s.Unlock()
	if p.executing = false; err != nil {
		return nil, err
	}
	p.snapshot = snapshot
	for id, given := range s.pipelines {
		if err := s.install(ctx, id, given); err != nil {
			return nil, err
		}
	}
	s.executions++
	return object{"status": object{"phase": "COMPLETE"}}, nil
}

func (s *Server) copySource(ctx context.Context, p *policy) (map[string]jsontext.Value, error) {
	path := "/" + strings.Join(p.Match.Indices, ",")
	count, err := s.ask(ctx, http.MethodGet, path+"/_count", nil)
	if err != nil || count.Get("count").Int() > snapshotLimit {
		return map[string]jsontext.Value{"": nil}, err
	}
	reply, err := s.ask(ctx, http.MethodPost, path+"/_search", object{"size": snapshotLimit, "_source": append([]string{p.Match.MatchField}, p.Match.EnrichFields...)})
	snapshot := map[string]jsontext.Value{}
	for _, source := range reply.Get("hits.hits.#._source").Array() {
		snapshot[source.Get(p.Match.MatchField).String()] = jsontext.Value(source.Raw)
	}
	return snapshot, err
}

// install needs the lock.
func (s *Server) install(ctx context.Context, id string, given pipeline) error {
	processors := []any{}
	for _, processor := range given.Processors {
		if processor["enrich"] == nil {
			processors = append(processors, processor)
			continue
		}
		var enrich enrichProcessor
		if err := json.Unmarshal(processor["enrich"], &enrich, json.RejectUnknownMembers(true)); err != nil {
			return fail(http.StatusBadRequest, "parse_exception", "%v", err)
		}
		p := s.policies[enrich.Policy]
		if p == nil || p.snapshot == nil {
			return fail(http.StatusBadRequest, "illegal_argument_exception", "no enrich index exists for policy with name [%s]", enrich.Policy)
		}
		params := object{"field": enrich.Field, "target": enrich.Target, "ignore_missing": enrich.IgnoreMissing}
		if _, tooLarge := p.snapshot[""]; !tooLarge {
			params["snapshot"] = p.snapshot
		}
		processors = append(processors, object{"script": object{"source": lookUp, "params": params}})
	}
	_, err := s.ask(ctx, http.MethodPut, "/_ingest/pipeline/"+id, object{"description": given.Description, "processors": processors})
	return err
}

func (s *Server) putPipeline(r *http.Request) (any, error) {
	var given pipeline
	if err := decode(r, &given); err != nil {
		return nil, err
	}
	s.Lock()
	defer s.Unlock()
	id := r.PathValue("id")
	if err := s.install(r.Context(), id, given); err != nil {
		return nil, err
	}
	delete(s.pipelines, id)
	for _, processor := range given.Processors {
		if processor["enrich"] != nil {
			s.pipelines[id] = given
		}
	}
	return acknowledged, nil
}

func (s *Server) deletePipeline(r *http.Request) (any, error) {
	s.Lock()
	defer s.Unlock()
	delete(s.pipelines, r.PathValue("id"))
	_, err := s.ask(r.Context(), http.MethodDelete, r.URL.Path, nil)
	return acknowledged, err
}
