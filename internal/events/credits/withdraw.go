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
	gone := newDeparture()
	err := k.events.Each(ctx, doomed, func(e *storage.StoredEvent) error {
		progress.Events.Remove(e)
		progress.Settled.Remove(e)
		gone.add(e)
		if gone.events < fewChanges {
			return nil
		}
		full := gone
		gone = newDeparture()
		return k.redoAfter(ctx, full)
	})
	if err != nil {
		return err
	}
	return k.redoAfter(ctx, gone)
}

// departure is some events that are about to be deleted.
type departure struct {
	events int
	leads  *leads
	// sales has their carts and purchases, whose credits go unless another event reports them too.
	sales *attribution.Book
}

func newDeparture() *departure {
	return &departure{leads: new(leads), sales: attribution.NewBook()}
}

func (d *departure) add(e *storage.StoredEvent) {
	d.events++
	d.leads.note(&e.Event)
	if !e.IsListClick() {
		d.sales.Add(&e.Event)
	}
}

func (k Keeper) redoAfter(ctx context.Context, gone *departure) error {
	book := attribution.NewBook()
	if err := k.follow(ctx, gone.leads, book); err != nil {
		return err
	}
	generation, err := k.write(ctx, book)
	if err != nil {
		return err
	}
	return k.credits.KeepOnlyOf(ctx, append(book.Sales(), gone.sales.Sales()...), generation)
}
