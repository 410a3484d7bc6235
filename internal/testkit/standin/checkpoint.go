package standin

import (
	"context"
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

// advance makes the next checkpoint. There is none on a source without changes, nor for a batch transform that has run.
func (s *Server) advance(ctx context.Context, t *transform, isNudged bool) error {
	s.mutex.Lock()
	last := t.last
	nudgedDelay := s.NudgedDelay
	isBusy := time.Now().Before(s.BusyUntil)
	s.mutex.Unlock()
	if isBusy {
		return refuse(http.StatusTooManyRequests, "es_rejected_execution_exception", "the search queue is full")
	}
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
	if err := ctx.Err(); err != nil {
		return err
	}
	t.last = next
	t.task.failures = 0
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
