package summary

import (
	"context"
	"time"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// settling says when a new epoch begins.
type settling struct {
	// after is how long after its stamp an event may still become searchable.
	after time.Duration
	// leastEvents are worth the requests that settling them takes.
	leastEvents int64
}

// SettlesAfter is the longest that a request to store an event may take, unless the timeout is raised.
const SettlesAfter = cluster.DefaultTimeout

var usualSettling = settling{after: SettlesAfter, leastEvents: 1000}

// isWorthwhile weighs the events that would be settled against the later ones, which must be summarised again.
func (s settling) isWorthwhile(earlier, later int64) bool {
	const gainForEachRewrite = 4
	return earlier >= s.leastEvents && earlier >= gainForEachRewrite*later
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
	earlier, err := s.events.Count(ctx, storage.Stamped(state.epoch.Start, start))
	if err != nil || !s.settling.isWorthwhile(earlier, unsettled-earlier) {
		return state, err
	}
	return s.begin(ctx, state, storage.Epoch{Start: start, Settled: state.epoch.Settled + earlier})
}

// begin takes an epoch whose settled events were counted just now. They are audited afterwards, so that none
// is counted that no summary has. If it cannot be sure of that, it leaves the state without the epoch.
func (s *Summariser) begin(ctx context.Context, state audited, next storage.Epoch) (audited, error) {
	later := storage.Stamped(next.Start, state.watermark)
	before, err := s.events.Count(ctx, later)
	if err != nil {
		return state, err
	}
	checked, err := s.auditFrom(ctx, state)
	if err != nil || !checked.agrees || checked.epoch != state.epoch {
		return checked, err
	}
	if next.Start < checked.watermark {
		if _, err := s.regrouper(next.Start).regroup(ctx, next.Start, checked.watermark); err != nil {
			return checked, err
		}
	}
	after, err := s.events.Count(ctx, later)
	if err != nil || after < before {
		// One of them was overwritten or deleted before its summary was written for the new epoch.
		checked.epoch = storage.Epoch{}
		return checked, err
	}
	checked.epoch = next
	return checked, nil
}
