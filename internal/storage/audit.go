package storage

import (
	"context"
	"fmt"

	"github.com/rs/zerolog"

	"recs/internal/cluster"
)

const (
	// lateness is how many milliseconds to look back first, for documents that
	// became searchable only after the watermark had passed their stamps.
	lateness = 60_000
	// auditRounds bounds the chase of a source that keeps changing.
	auditRounds = 5
)

// AuditedSource is an index of stamped documents from which others are derived.
type AuditedSource interface {
	Name() string
	Refresh(ctx context.Context) error
	Totals(ctx context.Context, query cluster.Query) (totals cluster.Totals, newestStamp int64, err error)
}

// Audit keeps derived documents true to their source. Each derived document holds the
// totals of its sources, so a late, overwritten or deleted one shows in the grand totals.
type Audit struct {
	Source AuditedSource
	// Query matches the documents of the source that are in some group.
	Query cluster.Query
	// Accounted reads the totals that the derived documents account for, refreshed.
	Accounted func(context.Context) (cluster.Totals, error)
	// Regroup rebuilds the groups that have a document stamped in [from, below), and returns
	// the stamp below which it read. With from 0 it also deletes groups that have no documents.
	Regroup func(ctx context.Context, from, below int64) (covered int64, err error)
}

// Run brings the derived documents up to date. They were so for stamps below the watermark, which is 0
// to rebuild everything. It returns the next watermark. If the source is being overwritten so steadily
// that no check is conclusive, agrees is false and Run returns with what it has; the next run checks again.
func (a Audit) Run(ctx context.Context, watermark int64) (next int64, agrees bool, err error) {
	source, err := a.read(ctx, 0)
	if err != nil {
		return 0, false, err
	}
	r := auditRun{audit: a, watermark: watermark, source: source, from: watermark, covered: watermark}
	for range auditRounds {
		agrees, err = r.round(ctx)
		if err != nil {
			return 0, false, err
		}
		if agrees {
			break
		}
	}
	return r.covered, agrees, nil
}

// sourceState is the source at one moment.
type sourceState struct {
	totals      cluster.Totals
	newestStamp int64
}

func (a Audit) read(ctx context.Context, below int64) (sourceState, error) {
	if err := a.Source.Refresh(ctx); err != nil {
		return sourceState{}, err
	}
	totals, newest, err := a.Source.Totals(ctx, cluster.All(a.Query, Stamped(0, below)))
	return sourceState{totals: totals, newestStamp: newest}, err
}

// auditRun is what one run carries from round to round.
type auditRun struct {
	audit     Audit
	watermark int64
	source    sourceState
	// from is the stamp from which the next round regroups, and covered the one below which all was read.
	from, covered int64

	lastGap    cluster.Totals
	lookedBack bool
	// futileRebuilds counts the full rebuilds after which the totals still differed.
	futileRebuilds int
}

// round regroups, then reports whether the totals agree. If they do not, it plans the next round.
func (r *auditRun) round(ctx context.Context) (agrees bool, err error) {
	if r.from <= r.source.newestStamp {
		r.covered, err = r.audit.Regroup(ctx, r.from, max(r.source.newestStamp+1, r.covered))
		if err != nil {
			return false, err
		}
	}
	accounted, err := r.audit.Accounted(ctx)
	if err != nil {
		return false, err
	}
	if accounted.Equal(r.source.totals) {
		return true, nil
	}

	// Documents may have arrived meanwhile, so only those below the new watermark must be accounted for.
	before := r.source
	r.source, err = r.audit.read(ctx, 0)
	if err != nil {
		return false, err
	}
	settled, err := r.audit.read(ctx, r.covered)
	if err != nil {
		return false, err
	}
	if accounted.Equal(settled.totals) {
		return true, nil
	}

	gap := cluster.Totals{
		Count:    settled.totals.Count - accounted.Count,
		Checksum: settled.totals.Checksum - accounted.Checksum,
	}
	// Writes in flight leave a different gap each time; a fault leaves the same one.
	lasting := r.source.totals.Equal(before.totals) || gap == r.lastGap
	r.lastGap = gap
	if lasting && r.from == 0 {
		r.futileRebuilds++
	}
	if r.futileRebuilds > 1 {
		return false, fmt.Errorf("%s has %d documents, but a full rebuild accounts for %d, or for other versions "+
			"of them; is another program writing to recs's own indices?",
			r.audit.Source.Name(), settled.totals.Count, accounted.Count)
	}
	r.planNext(ctx, gap, lasting)
	return false, nil
}

// planNext tries the cheapest cure first: a look back, then the newest writes, then everything.
func (r *auditRun) planNext(ctx context.Context, gap cluster.Totals, lasting bool) {
	mayBeLate := gap.Count >= 0 && r.watermark != 0
	switch {
	case mayBeLate && !r.lookedBack:
		r.from = max(min(r.watermark, r.covered)-lateness, 1)
		r.lookedBack = true
	case !lasting:
		r.from = r.covered
	default:
		zerolog.Ctx(ctx).Debug().Str("source", r.audit.Source.Name()).
			Msg("documents were deleted or came late; regrouping all")
		r.from = 0
	}
}
