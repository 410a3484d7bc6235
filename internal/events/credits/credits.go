// Package credits keeps a document for each cart and purchase of a product that is credited to a list, true to
// the events and the order lines. It redoes only the sales that new ones bear on, unless an older one has changed.
package credits

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/storage"
)

const (
	// fewChanges is a number of new events, or new lines, that is always quick to follow up one by one.
	fewChanges = 20_000
	// mostInOnePass events take about 400 MiB.
	mostInOnePass = 500_000
	// usualBatch events are followed up well before the scan that found them expires.
	usualBatch = 50_000
)

// Keeper keeps one shop's credits. Only the holder of the summaries' lease may have it write.
type Keeper struct {
	// MostInOnePass and BatchEvents are for tests to lower.
	MostInOnePass int64
	BatchEvents   int

	events   storage.Events
	lines    storage.OrderLines
	credits  storage.ListCredits
	progress storage.Document[storage.CreditProgress]
	// only matches the events that a change is followed up among. The zero value matches all.
	only cluster.Query
}

// History is what the summaries' audit knows of the events.
type History struct {
	// Deleted says that any event may have gone since the last update, other than by Withdraw.
	Deleted bool
	// UnchangedBelow is a stamp below which the events are as the last update or withdrawal left them.
	UnchangedBelow int64
	// Epoch is the stamp below which no write in flight can still add an event, or 0.
	Epoch int64
}

// New sends no request.
func New(shop *storage.Shop) Keeper {
	return Keeper{
		MostInOnePass: mostInOnePass,
		BatchEvents:   usualBatch,
		events:        shop.Events,
		lines:         shop.OrderLines,
		credits:       shop.ListCredits,
		progress:      shop.CreditProgress,
	}
}

// creditable matches the events that credits are made of.
func creditable() cluster.Query {
	return cluster.Any(storage.ListClicks(), storage.CartsAndPurchases())
}

// IsDue reports whether the credits are behind, also if a line was only overwritten. It refreshes the lines.
func (k Keeper) IsDue(ctx context.Context) (bool, error) {
	last, err := k.progress.Load(ctx)
	if err != nil {
		return false, err
	}
	if last.Events.Watermark == 0 {
		return k.IsBehind(ctx)
	}
	if err := k.lines.Refresh(ctx); err != nil {
		return false, err
	}
	lines, err := readAll(ctx, k.lines, storage.StampedLines())
	if err != nil || lines != last.Lines {
		return true, err
	}
	return k.IsBehind(ctx)
}

// Invalidate has the next update make every credit anew.
func (k Keeper) Invalidate(ctx context.Context) error {
	return k.progress.Save(ctx, storage.CreditProgress{Writing: true})
}

// Update brings the credits up to date. The events must have been refreshed.
func (k Keeper) Update(ctx context.Context, history History) error {
	last, err := k.progress.Load(ctx)
	if err != nil {
		return err
	}
	if last.Events.Watermark == 0 || history.Deleted {
		clicks, err := k.events.Count(ctx, storage.ListClicks())
		if err != nil {
			return err
		}
		if clicks == 0 {
			return k.clear(ctx, last)
		}
	}
	events := eventTotals{events: k.events}
	if last.Settled.Watermark <= history.UnchangedBelow {
		events.known = last.Settled
	}
	now, err := k.readProgress(ctx, events, history.Epoch)
	if err != nil || now == last {
		return err
	}
	changes, err := k.changesSince(ctx, events, last, now, history.Deleted)
	if err != nil {
		return err
	}
	if err := k.Invalidate(ctx); err != nil {
		return err
	}
	if err := k.redo(ctx, changes, now.Events.Totals.Count); err != nil {
		return err
	}
	now.Credits, err = k.countCredits(ctx)
	if err != nil {
		return err
	}
	after, err := events.all(ctx, history.Epoch)
	if err != nil {
		return err
	}
	now.Overtaken = after != now.Events
	return k.progress.Save(ctx, now)
}

// clear leaves a shop that has no list clicks without credits.
func (k Keeper) clear(ctx context.Context, last storage.CreditProgress) error {
	if last == (storage.CreditProgress{}) {
		return nil
	}
	if _, err := k.credits.Delete(ctx, cluster.Query{}); err != nil {
		return err
	}
	return k.progress.Delete(ctx)
}

// readProgress describes the shop as if its credits were up to date. It is read
// before any event or line is, so that a write in between shows at the next update.
func (k Keeper) readProgress(
	ctx context.Context, events eventTotals, epoch int64,
) (now storage.CreditProgress, err error) {
	now.Events, err = events.all(ctx, epoch)
	if err != nil {
		return now, err
	}
	now.Settled.Watermark = epoch
	now.Settled.Totals, err = events.below(ctx, epoch)
	if err != nil {
		return now, err
	}
	if err := k.lines.Refresh(ctx); err != nil {
		return now, err
	}
	now.Lines, err = readAll(ctx, k.lines, storage.StampedLines())
	if err != nil {
		return now, err
	}
	now.Credits, err = k.countCredits(ctx)
	return now, err
}

func (k Keeper) countCredits(ctx context.Context) (int64, error) {
	if err := k.credits.Refresh(ctx); err != nil {
		return 0, err
	}
	return k.credits.Count(ctx, cluster.Query{})
}

// IsBehind reports whether there are events or order lines that the credits do not show yet.
func (k Keeper) IsBehind(ctx context.Context) (bool, error) {
	last, err := k.progress.Load(ctx)
	if err != nil || last.Writing {
		return last.Writing, err
	}
	if last.Events.Watermark == 0 {
		clicks, err := k.events.Count(ctx, storage.ListClicks())
		return clicks > 0, err
	}
	unsettled, err := k.events.Count(ctx, cluster.All(creditable(), storage.Stamped(last.Settled.Watermark, 0)))
	if err != nil {
		return false, err
	}
	events := last.Settled.Totals.Count + unsettled
	lines, err := k.lines.Count(ctx, storage.StampedLines())
	return events != last.Events.Totals.Count || last.Credits > 0 && lines != last.Lines.Totals.Count, err
}
