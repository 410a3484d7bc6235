package credits

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/events/attribution"
	"recs/internal/storage"
)

// Withdraw credits anew, without them, the sales that some events bear on, and runs remove, which is to delete
// those events. They must have been refreshed. If it is cut short, the next update makes every credit anew.
func (k Keeper) Withdraw(ctx context.Context, doomed cluster.Query, remove func(context.Context) error) error {
	progress, err := k.progress.Load(ctx)
	if err != nil {
		return err
	}
	credited := cluster.All(creditable(), doomed)
	count, err := k.events.Count(ctx, credited)
	if err != nil {
		return err
	}
	if count == 0 || progress.Events.Watermark == 0 {
		return remove(ctx)
	}
	before, err := k.countCredits(ctx)
	if err != nil {
		return err
	}
	if err := k.Invalidate(ctx); err != nil {
		return err
	}
	remaining := k
	remaining.only = cluster.Not(doomed)
	if err := remaining.redoWithout(ctx, credited, &progress); err != nil {
		return err
	}
	if err := remove(ctx); err != nil {
		return err
	}
	after, err := k.countCredits(ctx)
	if err != nil {
		return err
	}
	progress.Credits += after - before
	return k.progress.Save(ctx, progress)
}

// redoWithout follows up the matches, some at a time, and takes them out of the progress's totals.
func (k Keeper) redoWithout(ctx context.Context, doomed cluster.Query, progress *storage.CreditProgress) error {
	uncount := func(e *storage.StoredEvent) {
		progress.Events.Remove(e)
		progress.Settled.Remove(e)
	}
	return k.eachBatch(ctx, doomed, uncount, func(gone *batch) error {
		// The credits of their own sales go, unless another event reports those too.
		return k.replace(ctx, gone.leads, attribution.NewBook(), gone.sales.Sales())
	})
}
