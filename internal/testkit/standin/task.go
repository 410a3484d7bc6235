package standin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// These are Elasticsearch's.
const (
	allowedFailures = 10
	// yellowFailures is the most with which a transform's health is not yet red.
	yellowFailures = 5
	leastBackOff   = 5 * time.Second
)

// task is one start of a transform. After a forced stop it may outlive its place in the transform.
type task struct {
	state string
	// reason says why it failed, or why its latest try did.
	reason string
	// failures counts the tries that failed since a page was last written.
	failures int
	// triggers counts all tries.
	triggers int
	hasEnded bool

	cancel context.CancelFunc
	done   chan struct{}
	nudge  chan struct{}
}

// launch gives a transform a task, which is never triggered if an older one still has the id's place in the schedule.
// It needs the mutex held.
func (s *Server) launch(t *transform) {
	ctx, cancel := context.WithCancel(context.Background())
	own := &task{state: stateStarted, cancel: cancel, done: make(chan struct{}), nudge: make(chan struct{})}
	t.task = own
	if s.scheduled[t.definition.ID] == nil {
		s.scheduled[t.definition.ID] = own
		go s.run(ctx, t, own)
	}
}

// end takes the id out of the schedule, whichever task has its place. It needs the mutex held.
func (s *Server) end(t *transform, own *task) {
	if own.hasEnded {
		return
	}
	own.hasEnded = true
	own.cancel()
	close(own.done)
	delete(s.scheduled, t.definition.ID)
	if t.task == own && own.state != stateFailed {
		t.task = nil
	}
}

func (s *Server) run(ctx context.Context, t *transform, own *task) {
	isNudged := false
	for s.beginTry(own) {
		failure := s.advance(ctx, t, isNudged)
		pause := s.endTry(ctx, t, own, failure)
		select {
		case <-ctx.Done():
			return
		case <-own.nudge:
			isNudged = true
		case <-time.After(pause):
			isNudged = false
		}
	}
}

// beginTry reports whether the task may still work.
func (s *Server) beginTry(own *task) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if own.hasEnded {
		return false
	}
	own.state = stateIndexing
	own.triggers++
	return true
}

// endTry ends the task, or gives the time until its next try. Refusals fail it at once; outages are counted.
func (s *Server) endTry(ctx context.Context, t *transform, own *task, failure error) time.Duration {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	own.state = stateStarted
	if ctx.Err() != nil || failure == nil && !t.definition.isContinuous() {
		s.end(t, own)
		return 0
	}
	if failure != nil {
		own.noteFailure(failure)
	}
	if own.state == stateFailed {
		s.end(t, own)
		return 0
	}
	if own.failures == 0 {
		return t.definition.frequency()
	}
	return max(time.Second<<own.failures, leastBackOff)
}

func (k *task) noteFailure(failure error) {
	k.reason = failure.Error()
	refused, isRefusal := errors.AsType[refusal](failure)
	if isRefusal && refused.status < http.StatusTooManyRequests {
		k.state = stateFailed
		return
	}
	k.failures++
	if k.failures > allowedFailures {
		k.state = stateFailed
		k.reason = fmt.Sprintf("more than %d failures, of which the latest is: %v", allowedFailures, failure)
	}
}

func (k *task) health() object {
	if k.state == stateFailed {
		issue := object{"type": "transform_task_failed", "details": k.reason, "count": 1}
		return object{"status": "red", "issues": []object{issue}}
	}
	if k.failures == 0 {
		return object{"status": "green"}
	}
	status := "yellow"
	if k.failures > yellowFailures {
		status = "red"
	}
	issue := object{"type": "transform_indexer_failed", "details": k.reason, "count": k.failures}
	return object{"status": status, "issues": []object{issue}}
}
