package summary

import (
	"context"
	"errors"

	"github.com/rs/zerolog"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// errBeyondEpoch says that only an audit of all events can find what is amiss.
var errBeyondEpoch = errors.New("the summaries do not account for the events of their epoch")

// audited is how the summaries stand after an audit.
type audited struct {
	watermark int64
	// epoch is zero after an audit of all events.
	epoch storage.Epoch
	// unchangedBelow is the start of the last epoch, if the settled events were found as they had been left.
	unchangedBelow int64
	// regroupedFrom is the least stamp from which events were regrouped.
	regroupedFrom int64
	// agrees is false if events were written so steadily that the last audit was not conclusive.
	agrees bool
	// repaired says that summaries were mended one by one, which drops every rollup.
	repaired bool
}

// audit brings every kind of summary up to date. It audits all events only if something
// has happened to the settled ones, or to the summaries, that the progress does not tell of.
func (s *Summariser) audit(ctx context.Context, last storage.SummaryProgress) (audited, error) {
	if err := s.undoWithdrawal(ctx, last.Withdrawing); err != nil {
		return audited{}, err
	}
	start := audited{watermark: last.Watermark, regroupedFrom: last.Watermark}
	holds, err := s.epochHolds(ctx, last)
	if err != nil {
		return audited{}, err
	}
	if holds {
		start.epoch = last.Epoch
		start.unchangedBelow = last.Epoch.Start
	}
	// The newest stamp is read before the audit, which then sees every event that was searchable up to it.
	newestStamp, err := s.events.LatestStamp(ctx, storage.Stamped(last.Watermark, 0))
	if err != nil {
		return audited{}, err
	}
	state, err := s.auditFrom(ctx, start)
	if err != nil {
		return state, err
	}
	return s.passUnsummarised(ctx, state, newestStamp)
}

// passUnsummarised moves the watermark past the newest events where they are in no summary, as an anonymous
// `shown` is, since they would otherwise count as lag for ever. Regrouping them drops their days' rollups.
func (s *Summariser) passUnsummarised(ctx context.Context, state audited, newestStamp int64) (_ audited, err error) {
	if newestStamp < state.watermark {
		return state, nil
	}
	state.watermark, err = s.regrouper(state.epoch.Start).regroup(ctx, state.watermark, newestStamp+1)
	return state, err
}

// epochHolds goes by the events as of their last refresh.
func (s *Summariser) epochHolds(ctx context.Context, last storage.SummaryProgress) (bool, error) {
	if last.Epoch.Start == 0 || last.Deleting {
		return false, nil
	}
	settled, err := s.events.Count(ctx, storage.Stamped(0, last.Epoch.Start))
	if err != nil || settled != last.Epoch.Settled {
		return false, err
	}
	summaries, err := s.countSummaries(ctx)
	return summaries == last.Summaries, err
}

// auditFrom gives the epoch up if its own events are not accounted for.
func (s *Summariser) auditFrom(ctx context.Context, state audited) (audited, error) {
	err := s.auditEachKind(ctx, &state)
	if !errors.Is(err, errBeyondEpoch) {
		return state, err
	}
	state.epoch = storage.Epoch{}
	state.unchangedBelow = 0
	err = s.auditEachKind(ctx, &state)
	return state, err
}

// auditEachKind regroups for every kind at once, so that the later audits mostly have only to confirm.
func (s *Summariser) auditEachKind(ctx context.Context, state *audited) error {
	epoch := state.epoch.Start
	state.agrees = true
	for _, summaries := range s.summaries {
		mender := &mender{regrouper: s.regrouper(epoch), audited: summaries, state: state}
		audit := storage.Audit{
			Source: s.events,
			Query:  cluster.All(summaries.Kind().Events(), storage.Stamped(epoch, 0)),
			Accounted: func(ctx context.Context) (cluster.Totals, error) {
				return summaries.Accounted(ctx, epoch)
			},
			Regroup: mender.regroup,
		}
		watermark, agrees, err := audit.Run(ctx, state.watermark)
		if err != nil {
			return err
		}
		state.watermark = watermark
		state.agrees = state.agrees && agrees
	}
	return nil
}

// mender does what the audit of one kind asks for, as cheaply as it can.
type mender struct {
	regrouper regrouper
	audited   storage.Summaries
	state     *audited
	// triedRepair says that the next call for everything is to be taken at its word.
	triedRepair bool
}

// regroup is storage.Audit.Regroup. The audit asks for everything, from 0, when nothing else has helped. That is
// answered in steps: by leaving the epoch, then by repairing the summaries that differ, and only then literally.
func (m *mender) regroup(ctx context.Context, from, below int64) (covered int64, err error) {
	if from == 0 && m.state.epoch.Start != 0 {
		return 0, errBeyondEpoch
	}
	if from == 0 && m.state.watermark != 0 && !m.triedRepair {
		m.triedRepair = true
		repaired, err := m.repair(ctx, below)
		if err != nil || repaired {
			m.state.repaired = true
			return below, err
		}
		zerolog.Ctx(ctx).Debug().Msg("too many summaries differ from their events to repair; regrouping all")
	}
	m.state.regroupedFrom = min(m.state.regroupedFrom, from)
	return m.regrouper.regroup(ctx, from, below)
}

func (m *mender) repair(ctx context.Context, below int64) (repaired bool, err error) {
	if m.state.watermark < below {
		// The other kinds go on from the same watermark.
		if _, err := m.regrouper.regroup(ctx, m.state.watermark, below); err != nil {
			return false, err
		}
	}
	return m.regrouper.repair(ctx, m.audited)
}
