package summary

import (
	"context"
	"time"

	"recs/internal/storage"
)

// settling says when a new epoch begins.
type settling struct {
	// after is how long after its stamp an event may still become searchable.
	after time.Duration
	// leastEvents are worth the requests that settling them takes.
	leastEvents int64
}

var usualSettling = settling{after: time.Minute, leastEvents: 1000}

// isWorthwhile weighs the events that would be settled against the later ones, which must be summarised again.
func (s settling) isWorthwhile(settling, later int64) bool {
	const gainForEachRewrite = 4
	return settling >= s.leastEvents && settling >= gainForEachRewrite*later
}

// settle begins a new epoch, if that is worthwhile.
func (s *Summariser) settle(ctx context.Context, state audited) (audited, error) {
	unsettled, err := s.events.Count(ctx, storage.Stamped(state.epoch.Start, 0))
	if err != nil || unsettled < s.settling.leastEvents {
		return state, err
	}
	now, err := s.events.Now(ctx)
	if err != nil {
		return state, err
	}
	start := now - s.settling.after.Milliseconds()
	if start <= state.epoch.Start {
		return state, nil
	}
	if err := s.events.Refresh(ctx); err != nil {
		return state, err
	}
	settling, err := s.events.Count(ctx, storage.Stamped(state.epoch.Start, start))
	if err != nil || !s.settling.isWorthwhile(settling, unsettled-settling) {
		return state, err
	}
	next := storage.Epoch{Start: start, Settled: state.epoch.Settled + settling}

	// The events are counted first and audited afterwards, so that none is counted that no summary has.
	checked, err := s.auditFrom(ctx, state)
	if err != nil || checked.epoch != state.epoch {
		return checked, err
	}
	if start < checked.watermark {
		if _, err := s.regrouper(start).regroup(ctx, start, checked.watermark); err != nil {
			return checked, err
		}
	}
	checked.epoch = next
	return checked, nil
}
