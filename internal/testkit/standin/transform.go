package standin

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// config has the keys of the API specification that the stand-in can honour.
type config struct {
	ID          string `json:"id,omitzero"`
	Description string `json:"description,omitzero"`
	Meta        object `json:"_meta,omitzero"`
	Frequency   string `json:"frequency,omitzero"`
	Source      struct {
		Index []string       `json:"index"`
		Query jsontext.Value `json:"query,omitzero"`
	} `json:"source"`
	Dest struct {
		Index    string `json:"index"`
		Pipeline string `json:"pipeline,omitzero"`
	} `json:"dest"`
	Sync *struct {
		Time struct {
			Field string `json:"field"`
			Delay string `json:"delay,omitzero"`
		} `json:"time"`
	} `json:"sync,omitzero"`
	Pivot struct {
		GroupBy map[string]struct {
			Terms struct {
				Field string `json:"field"`
			} `json:"terms"`
		} `json:"group_by"`
		Aggregations map[string]map[string]jsontext.Value `json:"aggregations"`
	} `json:"pivot"`
	Settings struct {
		PageSize       int   `json:"max_page_search_size,omitzero"`
		DeduceMappings *bool `json:"deduce_mappings,omitzero"`
	} `json:"settings"`
}

type transform struct {
	config
	state, reason         string
	checkpoint, bound     int64
	processed             int64
	cancel                context.CancelFunc
	done, triggerRequests chan struct{}
}

var (
	validID = regexp.MustCompile(`^[a-z0-9]([a-z0-9_.-]{0,62}[a-z0-9])?$`)
	// supported are the aggregations whose results the stand-in can write as Elasticsearch does.
	supported = []string{"avg", "sum", "min", "max", "value_count", "cardinality", "filter", "scripted_metric"}
)

func (c config) frequency() time.Duration {
	frequency, _ := time.ParseDuration(cmp.Or(c.Frequency, "1m"))
	return frequency
}

func (s *Server) validate(ctx context.Context, c config) error {
	invalid := func(format string, values ...any) error {
		return fail(http.StatusBadRequest, "validation_exception", format, values...)
	}
	page := cmp.Or(c.Settings.PageSize, 500)
	if !validID.MatchString(c.ID) || c.frequency() < time.Second || c.frequency() > time.Hour || page < 10 || page > 65536 || len(c.Pivot.GroupBy) != 1 || slices.Contains(c.Source.Index, c.Dest.Index) {
		return invalid("invalid id, frequency, page size, group_by or destination")
	}
	s.Lock()
	refuseScripts := s.RefuseScripts
	s.Unlock()
	for _, aggregation := range c.Pivot.Aggregations {
		for kind := range aggregation {
			if !slices.Contains(supported, kind) {
				return invalid("Unsupported aggregation type [%s]", kind)
			}
			if kind == "scripted_metric" && refuseScripts {
				return fail(http.StatusBadRequest, "illegal_argument_exception", "[init_script] contains not allowed script")
			}
		}
	}
	if _, err := s.page(ctx, c, []any{}, 50, nil, c.Pivot.Aggregations); err != nil {
		return invalid("Failed to test query: %v", err)
	}
	if c.Dest.Pipeline != "" {
		if _, err := s.ask(ctx, http.MethodGet, "/_ingest/pipeline/"+c.Dest.Pipeline, nil); err != nil {
			return invalid("Pipeline with id [%s] could not be found", c.Dest.Pipeline)
		}
	}
	return nil
}

func (s *Server) putTransform(r *http.Request) (any, error) {
	t := &transform{state: "stopped"}
	if err := decode(r, &t.config); err != nil {
		return nil, err
	}
	t.ID = r.PathValue("id")
	if err := s.validate(r.Context(), t.config); err != nil {
		return nil, err
	}
	s.Lock()
	defer s.Unlock()
	if s.transforms[t.ID] != nil {
		return nil, fail(http.StatusBadRequest, "resource_already_exists_exception", "Transform with id [%s] already exists", t.ID)
	}
	s.transforms[t.ID] = t
	return acknowledged, nil
}

// onTransform calls act with the lock held.
func (s *Server) onTransform(act func(*transform, url.Values) (any, error)) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		s.Lock()
		defer s.Unlock()
		if t := s.transforms[r.PathValue("id")]; t != nil {
			return act(t, r.URL.Query())
		}
		return nil, fail(http.StatusNotFound, "resource_not_found_exception", "Transform with id [%s] could not be found", r.PathValue("id"))
	}
}

func (t *transform) conflict() error {
	return fail(http.StatusConflict, "status_exception", "transform [%s] is %s", t.ID, t.state)
}

func (s *Server) start(t *transform, _ url.Values) (any, error) {
	if t.state != "stopped" {
		return nil, t.conflict()
	}
	var ctx context.Context
	ctx, t.cancel = context.WithCancel(context.Background())
	t.state, t.done, t.triggerRequests = "started", make(chan struct{}), make(chan struct{})
	go s.run(ctx, t)
	return acknowledged, nil
}

func (s *Server) stop(t *transform, query url.Values) (any, error) {
	switch {
	case t.state == "failed" && query.Get("force") != "true":
		return nil, t.conflict()
	case t.state == "failed":
		t.state, t.reason = "stopped", ""
	case t.state != "stopped":
		t.state = "stopping"
		t.cancel()
		if done := t.done; query.Get("wait_for_completion") == "true" {
			s.Unlock()
			<-done
			s.Lock()
		}
	}
	return acknowledged, nil
}

func (s *Server) reset(t *transform, _ url.Values) (any, error) {
	if t.state != "stopped" {
		return nil, t.conflict()
	}
	t.checkpoint, t.bound, t.processed = 0, 0, 0
	return acknowledged, nil
}

func (s *Server) deleteTransform(t *transform, _ url.Values) (any, error) {
	if t.state != "stopped" {
		return nil, t.conflict()
	}
	delete(s.transforms, t.ID)
	return acknowledged, nil
}

// scheduleNow is dropped, not queued, unless the transform is idle.
func (s *Server) scheduleNow(t *transform, _ url.Values) (any, error) {
	select {
	case t.triggerRequests <- struct{}{}:
	default:
	}
	return acknowledged, nil
}

func (s *Server) stats(r *http.Request) (any, error) {
	s.Lock()
	defer s.Unlock()
	t := s.transforms[r.PathValue("id")]
	if t == nil {
		return object{"count": 0, "transforms": []any{}}, nil
	}
	last := object{"checkpoint": t.checkpoint}
	if t.Sync != nil && t.checkpoint > 0 {
		last["time_upper_bound_millis"] = t.bound
	}
	stats := object{"id": t.ID, "state": t.state, "stats": object{"documents_processed": t.processed}, "checkpointing": object{"last": last}, "health": object{"status": "green"}}
	if t.state == "failed" {
		stats["reason"], stats["health"] = t.reason, object{"status": "red"}
	}
	return object{"count": 1, "transforms": []any{stats}}, nil
}
