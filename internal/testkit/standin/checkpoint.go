package standin

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
)

// checkpoint is one pass of a transform over its source.
type checkpoint struct {
	number int64
	// upperBound is the time, in epoch milliseconds, below which a continuous transform has seen all documents.
	upperBound int64
}

// run is a started transform's life. Refusals fail it at once; outages are retried.
func (s *Server) run(ctx context.Context, t *transform) {
	s.mutex.Lock()
	done := t.done
	trigger := t.trigger
	s.mutex.Unlock()
	defer close(done)

	isNudged := false
	for ctx.Err() == nil {
		s.enter(t, stateIndexing, "")
		err := s.advance(ctx, t, isNudged)
		if isFinal(err) && ctx.Err() == nil {
			s.enter(t, stateFailed, err.Error())
			return
		}
		if err == nil && !t.definition.isContinuous() {
			break
		}
		s.enter(t, stateStarted, "")
		select {
		case <-ctx.Done():
		case <-trigger:
			isNudged = true
		case <-time.After(t.definition.frequency()):
			isNudged = false
		}
	}
	s.enter(t, stateStopped, "")
}

func isFinal(err error) bool {
	refused, ok := errors.AsType[refusal](err)
	return ok && refused.status < http.StatusTooManyRequests
}

// enter changes a transform's state, except that one which is stopping can only become stopped.
func (s *Server) enter(t *transform, state, reason string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if t.state == stateStopping && state != stateStopped {
		return
	}
	t.state = state
	t.reason = reason
}

// advance makes the next checkpoint. There is none on a source without changes, nor for a batch transform that has run.
func (s *Server) advance(ctx context.Context, t *transform, isNudged bool) error {
	s.mutex.Lock()
	last := t.last
	nudgedDelay := s.NudgedDelay
	s.mutex.Unlock()
	next := checkpoint{number: last.number + 1}
	if t.definition.isContinuous() {
		delay := t.definition.delay()
		if isNudged && nudgedDelay != 0 {
			delay = nudgedDelay
		}
		next.upperBound = max(last.upperBound, time.Now().Add(-delay).UnixMilli())
	}

	changed, err := s.pivotBetween(ctx, t, last, next)
	if err != nil || !changed {
		return err
	}
	if _, err := s.backend.send(ctx, http.MethodPost, "/"+t.definition.Dest.Index+"/_refresh", nil); err != nil {
		return err
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	t.last = next
	return nil
}

// pivotBetween writes all groups for the first checkpoint. For a later one it writes those that have a new document.
func (s *Server) pivotBetween(ctx context.Context, t *transform, last, next checkpoint) (changed bool, err error) {
	isFirst := last.number == 0
	if !t.definition.isContinuous() {
		if !isFirst {
			return false, nil
		}
		return true, s.pivot(ctx, t)
	}

	timeField := t.definition.Sync.Time.Field
	upToNext := between(timeField, 0, next.upperBound)
	if isFirst {
		return true, s.pivot(ctx, t, upToNext)
	}

	changes := groupSearch{
		definition: t.definition,
		filters:    []any{between(timeField, last.upperBound, next.upperBound)},
		pageSize:   t.definition.pageSize(),
	}
	err = changes.eachPage(ctx, s.backend, func(buckets []gjson.Result) error {
		changed = true
		var keys []string
		for _, bucket := range buckets {
			keys = append(keys, bucket.Get("key.*").Str)
		}
		return s.pivot(ctx, t, upToNext, object{"terms": object{t.definition.groupField(): keys}})
	})
	return changed, err
}

func between(field string, from, below int64) object {
	return object{"range": object{field: object{"gte": from, "lt": below, "format": "epoch_millis"}}}
}
