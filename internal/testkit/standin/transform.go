package standin

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
)

// The states of a transform. One that is started waits for its next checkpoint.
const (
	stateStopped  = "stopped"
	stateStarted  = "started"
	stateIndexing = "indexing"
	stateStopping = "stopping"
	stateFailed   = "failed"
)

type transform struct {
	definition definition

	// last is the zero checkpoint until one has completed.
	last               checkpoint
	documentsProcessed int64

	// task is nil while it is stopped.
	task *task
}

func (t *transform) wrongState() error {
	return conflict("transform [%s] is %s", t.definition.ID, t.task.state)
}

func (s *Server) putTransform(r *http.Request) (any, error) {
	var given definition
	if err := decode(r, &given); err != nil {
		return nil, err
	}
	given.ID = r.PathValue("id")
	if err := given.validate(); err != nil {
		return nil, err
	}
	if err := s.tryOut(r.Context(), given); err != nil {
		return nil, err
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.transforms[given.ID] != nil {
		return nil, alreadyExists("Transform with id [%s] already exists", given.ID)
	}
	s.transforms[given.ID] = &transform{definition: given}
	return acknowledged, nil
}

// tryOut makes the checks of a definition that depend on the cluster.
func (s *Server) tryOut(ctx context.Context, given definition) error {
	s.mutex.Lock()
	refuseScripts := s.RefuseScripts
	s.mutex.Unlock()
	if refuseScripts && given.Pivot.Aggregations.uses("scripted_metric") {
		return illegalArgument("[init_script] contains not allowed script")
	}

	trial := groupSearch{definition: given, aggregations: given.Pivot.Aggregations, pageSize: 50}
	if _, err := trial.page(ctx, s.backend, nil); err != nil {
		return invalid("Failed to test query: %v", err)
	}

	if given.Dest.Pipeline == "" {
		return nil
	}
	if _, err := s.backend.get(ctx, pipelinePath+given.Dest.Pipeline); err != nil {
		return invalid("Pipeline with id [%s] could not be found", given.Dest.Pipeline)
	}
	return nil
}

// onTransform finds the transform that a request names, and calls act with the mutex held.
func (s *Server) onTransform(act func(*transform, url.Values) (any, error)) handler {
	return func(r *http.Request) (any, error) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		id := r.PathValue("id")
		t := s.transforms[id]
		if t == nil {
			return nil, notFound("Transform with id [%s] could not be found", id)
		}
		return act(t, r.URL.Query())
	}
}

func getTransform(t *transform, _ url.Values) (any, error) {
	return object{"count": 1, "transforms": []definition{t.definition}}, nil
}

func (s *Server) start(t *transform, _ url.Values) (any, error) {
	if t.task != nil {
		return nil, t.wrongState()
	}
	s.launch(t)
	return acknowledged, nil
}

// stop lets a page in flight finish. A forced one does not wait for that, even if it is asked to.
func (s *Server) stop(t *transform, query url.Values) (any, error) {
	own := t.task
	if own == nil {
		return acknowledged, nil
	}
	isForced := query.Get("force") == "true"
	if own.state == stateFailed && !isForced {
		return nil, t.wrongState()
	}

	own.cancel()
	if own.state == stateIndexing || own.state == stateStopping {
		own.state = stateStopping
	} else {
		s.end(t, own)
	}
	if isForced {
		t.task = nil
		return acknowledged, nil
	}
	if query.Get("wait_for_completion") == "true" {
		// The task needs the mutex to come to its end.
		s.mutex.Unlock()
		<-own.done
		s.mutex.Lock()
	}
	return acknowledged, nil
}

func reset(t *transform, _ url.Values) (any, error) {
	if t.task != nil {
		return nil, t.wrongState()
	}
	t.last = checkpoint{}
	t.documentsProcessed = 0
	return acknowledged, nil
}

func (s *Server) deleteTransform(t *transform, _ url.Values) (any, error) {
	if t.task != nil {
		return nil, t.wrongState()
	}
	delete(s.transforms, t.definition.ID)
	return acknowledged, nil
}

// scheduleNow is dropped, not queued, unless the transform is idle. It cuts a back-off short, and forgives no failure.
func scheduleNow(t *transform, _ url.Values) (any, error) {
	if t.task == nil {
		return acknowledged, nil
	}
	select {
	case t.task.nudge <- struct{}{}:
	default:
	}
	return acknowledged, nil
}

func (s *Server) stats(r *http.Request) (any, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	t := s.transforms[r.PathValue("id")]
	if t == nil {
		return object{"count": 0, "transforms": []object{}}, nil
	}

	last := object{"checkpoint": t.last.number}
	if t.definition.isContinuous() && t.last.number > 0 {
		last["time_upper_bound_millis"] = t.last.upperBound
	}
	current := cmp.Or(t.task, &task{state: stateStopped})
	stats := object{
		"id":            t.definition.ID,
		"state":         current.state,
		"stats":         object{"documents_processed": t.documentsProcessed, "trigger_count": current.triggers},
		"checkpointing": object{"last": last},
		"health":        current.health(),
	}
	if current.state == stateFailed {
		stats["reason"] = current.reason
	}
	return object{"count": 1, "transforms": []object{stats}}, nil
}
