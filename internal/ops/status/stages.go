package status

import (
	"context"
	"time"

	"recs/internal/lists/freshness"
	"recs/internal/storage"
)

// Stage is one step of the flow.
type Stage struct {
	Name    string    `json:"name"`
	LastRun time.Time `json:"last_run,omitzero"`
	// LagSeconds is the age of the oldest work that awaits it.
	LagSeconds float64 `json:"lag_seconds"`
	// Pending is the number of records that await it, or 1 for work that is not counted in records.
	Pending int64 `json:"pending"`
}

// after is the stage that s feeds, which is at least as far behind.
func (s Stage) after(name string, lastRun time.Time) Stage {
	return Stage{Name: name, LastRun: lastRun, LagSeconds: s.LagSeconds, Pending: s.Pending}
}

// awaitedBy adds work that is not counted in records. since is zero if its age is unknown.
func (s Stage) awaitedBy(work bool, since time.Time) Stage {
	if work {
		s.Pending = max(s.Pending, 1)
		s.LagSeconds = max(s.LagSeconds, age(since))
	}
	return s
}

func age(since time.Time) float64 {
	if since.IsZero() {
		return 0
	}
	return max(time.Since(since).Round(time.Second).Seconds(), 0)
}

// stamped is a repository whose documents await a stage from their stamps on.
type stamped interface {
	Backlog(ctx context.Context, watermark int64) (count int64, oldest time.Time, err error)
}

func stageOf(ctx context.Context, name string, lastRun time.Time, source stamped, watermark int64) (Stage, error) {
	count, oldest, err := source.Backlog(ctx, watermark)
	return Stage{Name: name, LastRun: lastRun, LagSeconds: age(oldest), Pending: count}, err
}

func (r *reading) listStages(ctx context.Context) error {
	last := &r.checkpoint
	baskets, err := stageOf(ctx, "baskets", last.Grouping.At, r.shop.OrderLines, last.Grouping.Watermark)
	if err != nil {
		return err
	}
	stale, err := freshness.Probe{Shop: r.shop}.Check(ctx, last)
	if err != nil {
		return err
	}
	r.status.Stale = stale.Sources()
	// Only recs's own imports and deletions leave the time of a change.
	var changedAt time.Time
	if r.imports.ChangedAt.After(last.SyncedAt) && !last.SyncedAt.IsZero() {
		changedAt = r.imports.ChangedAt
	}
	rankedAt := last.Published[storage.BoughtTogether].At

	baskets = baskets.awaitedBy(stale.Lines, changedAt)
	lists := baskets.after("lists", rankedAt).awaitedBy(stale.Catalog, changedAt).awaitedBy(stale.Any(), time.Time{})
	r.status.Stages = []Stage{baskets, lists}
	if r.installed.Policy != "" {
		policy := lists.after("policy", last.PolicyAt).awaitedBy(last.PolicyPending, rankedAt)
		r.status.Stages = append(r.status.Stages, policy)
	}
	products := lists.after("products", last.PatchedAt).awaitedBy(last.PatchPending, rankedAt)
	r.status.Stages = append(r.status.Stages, products)
	return nil
}

func (r *reading) summariesStage(ctx context.Context) error {
	progress, err := r.shop.SummaryProgress.Load(ctx)
	if err != nil {
		return err
	}
	if progress.Deleting {
		r.status.problemf("a deletion of events is under way or was cut short, so reports may count deleted " +
			"searches and visits; if it has stopped, run it again")
	}
	stage, err := stageOf(ctx, "summaries", progress.At, r.shop.Events, progress.Watermark)
	r.status.Stages = append(r.status.Stages, stage)
	return err
}
