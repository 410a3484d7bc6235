package standin

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

const pipelinePath = "/_ingest/pipeline/"

// maxPipelineBytes is the default of ingest.pipeline.max_pipeline_size, which also bounds the request's body.
const maxPipelineBytes = 1 << 20

type pipeline struct {
	Description string      `json:"description,omitzero"`
	Processors  []processor `json:"processors"`
}

// processor holds its options under its kind.
type processor map[string]jsontext.Value

func (p processor) isEnrich() bool {
	return p["enrich"] != nil
}

type enrichOptions struct {
	Policy        string `json:"policy_name"`
	Field         string `json:"field"`
	Target        string `json:"target_field"`
	IgnoreMissing bool   `json:"ignore_missing"`
}

func (p pipeline) usesPolicy(name string) bool {
	return slices.ContainsFunc(p.Processors, func(step processor) bool {
		return gjson.GetBytes(step["enrich"], "policy_name").Str == name
	})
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

func (s *Server) putPipeline(r *http.Request) (any, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	if len(body) > maxPipelineBytes {
		return nil, illegalArgument("a pipeline of [%d] bytes is too large", len(body))
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	var given pipeline
	if err := decode(r, &given); err != nil {
		return nil, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	id := r.PathValue("id")
	if err := s.install(r.Context(), id, given); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(given.Processors, processor.isEnrich) {
		s.enrichPipelines[id] = given
	} else {
		delete(s.enrichPipelines, id)
	}
	return acknowledged, nil
}

func (s *Server) deletePipeline(r *http.Request) (any, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.enrichPipelines, r.PathValue("id"))
	if _, err := s.backend.send(r.Context(), http.MethodDelete, r.URL.Path, nil); err != nil {
		return nil, err
	}
	return acknowledged, nil
}

// install gives the backend a pipeline in which each enrich processor has become a script. It needs the mutex held.
func (s *Server) install(ctx context.Context, id string, given pipeline) error {
	var processors []any
	for _, step := range given.Processors {
		if !step.isEnrich() {
			processors = append(processors, step)
			continue
		}
		script, err := s.asScript(step)
		if err != nil {
			return err
		}
		processors = append(processors, script)
	}
	body := object{"description": given.Description, "processors": processors}
	_, err := s.backend.sendJSON(ctx, http.MethodPut, pipelinePath+id, body)
	return err
}

func (s *Server) asScript(enrich processor) (object, error) {
	var options enrichOptions
	if err := json.Unmarshal(enrich["enrich"], &options, json.RejectUnknownMembers(true)); err != nil {
		return nil, refuse(http.StatusBadRequest, "parse_exception", "%v", err)
	}
	p := s.policies[options.Policy]
	if p == nil || p.snapshot == nil {
		return nil, illegalArgument("no enrich index exists for policy with name [%s]", options.Policy)
	}
	params := object{"field": options.Field, "target": options.Target, "ignore_missing": options.IgnoreMissing}
	if !p.snapshot.tooLarge {
		params["snapshot"] = p.snapshot.documents
	}
	return object{"script": object{"source": lookUp, "params": params}}, nil
}
