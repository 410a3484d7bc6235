package status

import (
	"context"
	"time"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// summariesStage is the one stage that a sync does not run.
const summariesStage = "summaries"

// Stage is one step of the flow.
type Stage struct {
	Name    string    `json:"name"`
	LastRun time.Time `json:"last_run,omitzero"`
	// LagSeconds is the age of the oldest work that awaits it.
	LagSeconds float64 `json:"lag_seconds"`
	// Pending is the number of records that await it, or 1 for work that is not counted in records.
	Pending int64 `json:"pending"`
}

// feeding gives a stage that comes after s, and so is at least as far behind.
func (s Stage) feeding(name string, lastRun time.Time) Stage {
	return Stage{Name: name, LastRun: lastRun, LagSeconds: s.LagSeconds, Pending: s.Pending}
}

// withWork adds work that is not counted in records. Its age is 0 if that is unknown.
func (s Stage) withWork(age time.Duration) Stage {
	s.Pending = max(s.Pending, 1)
	s.LagSeconds = max(s.LagSeconds, age.Seconds())
	return s
}

func (r reader) readListStages(ctx context.Context, status *Status, _ *problems) error {
	last := &r.state.checkpoint
	pending, oldest, err := r.sources.lines.Backlog(ctx, last.Grouping.Watermark)
	if err != nil {
		return err
	}
	stale, err := r.sources.freshness.Check(ctx, last)
	if err != nil {
		return err
	}
	status.Stale = stale.Sources()

	baskets := Stage{Name: "baskets", LastRun: last.Grouping.At, LagSeconds: r.age(oldest).Seconds(), Pending: pending}
	if stale.Lines {
		baskets = baskets.withWork(r.ageOfUnsyncedImport())
	}
	lists := baskets.feeding("lists", last.Published[storage.BoughtTogether].At)
	if stale.Catalog {
		lists = lists.withWork(r.ageOfUnsyncedImport())
	}
	if stale.Any() {
		lists = lists.withWork(0)
	}
	status.Stages = append(status.Stages, baskets, lists)
	status.Stages = append(status.Stages, r.stagesAfter(lists)...)
	return nil
}

// ageOfUnsyncedImport is 0 if there is none. Only recs's own imports and deletions leave the time of a change.
func (r reader) ageOfUnsyncedImport() time.Duration {
	syncedAt := r.state.checkpoint.SyncedAt
	changedAt := r.state.imports.ChangedAt
	if syncedAt.IsZero() || !changedAt.After(syncedAt) {
		return 0
	}
	return r.age(changedAt)
}

// stagesAfter are those that carry published lists into the products.
func (r reader) stagesAfter(lists Stage) []Stage {
	last := &r.state.checkpoint
	products := lists.feeding("products", last.PatchedAt)
	if last.PatchPending {
		products = products.withWork(r.age(lists.LastRun))
	}
	if r.state.installed.Policy == "" {
		return []Stage{products}
	}
	policy := lists.feeding("policy", last.PolicyAt)
	if last.PolicyPending {
		policy = policy.withWork(r.age(lists.LastRun))
	}
	return []Stage{policy, products}
}

func (r reader) readSummariesStage(ctx context.Context, status *Status, found *problems) error {
	progress, err := r.sources.summaries.Load(ctx)
	if err != nil {
		return err
	}
	if progress.Deleting {
		found.addf("a deletion of events is under way or was cut short, so reports may miscount " +
			"searches and visits; if it has stopped, run it again")
	}
	// The stage's last run is worth showing even if its backlog cannot be read.
	pending, oldest, err := r.readUnsummarised(ctx, progress)
	status.Stages = append(status.Stages, Stage{
		Name:       summariesStage,
		LastRun:    progress.At,
		LagSeconds: r.age(oldest).Seconds(),
		Pending:    pending,
	})
	return err
}

func (r reader) readUnsummarised(
	ctx context.Context, progress storage.SummaryProgress,
) (count int64, oldest time.Time, err error) {
	newer, oldest, err := r.sources.events.Backlog(ctx, progress.Watermark)
	if err != nil {
		return 0, time.Time{}, err
	}
	stored, err := r.sources.events.Count(ctx, cluster.Query{})
	if err != nil {
		return 0, time.Time{}, err
	}
	return progress.Lag(stored, newer), oldest, nil
}
