package importer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/events/retention"
	"recs/internal/events/summary"
	"recs/internal/storage"
	"recs/internal/store"
)

// Selection is records to delete: those last written by an import, those of a span of dates, or those that are both.
type Selection struct {
	Import string
	Period period.Period
	// Kind is empty for every kind.
	Kind string
}

// Tally counts records by kind.
type Tally struct {
	Total      int64 `json:"deleted"`
	OrderLines int64 `json:"order_lines"`
	Products   int64 `json:"products"`
	Events     int64 `json:"events"`
	Names      int64 `json:"names"`
	// Resumed says that an earlier deletion of events was cut short, and that reports had still counted them.
	Resumed bool `json:"resumed,omitzero"`
}

func (sel Selection) query() cluster.Query {
	if sel.Import == "" {
		return sel.Period.Query()
	}
	return cluster.All(sel.Period.Query(), storage.OfImport(sel.Import))
}

// target is an index that a selection reaches, and where its records are counted.
type target struct {
	kind, index string
	count       *int64
}

// apply gives each target to act, which says how many records it met.
func (sel Selection) apply(s store.Store, act func(target) (int64, error)) (Tally, error) {
	var tally Tally
	if sel.query().IsZero() {
		return tally, nil
	}
	targets := []target{
		{kind: Orders, index: s.OrderItems(), count: &tally.OrderLines},
		{kind: Products, index: s.Products(), count: &tally.Products},
		{kind: Events, index: s.Events(), count: &tally.Events},
		{kind: Categories, index: s.Labels(), count: &tally.Names},
	}
	for _, t := range targets {
		if sel.Kind != "" && sel.Kind != t.kind {
			continue
		}
		count, err := act(t)
		if err != nil {
			return tally, err
		}
		*t.count = count
		tally.Total += count
	}
	return tally, nil
}

// Count is how many records Delete would remove. It fails if some of them could not be.
func (sel Selection) Count(ctx context.Context, shop *storage.Shop) (Tally, error) {
	s := store.New(shop.Client(), shop.Names.Prefix)
	tally, err := sel.apply(s, func(t target) (int64, error) {
		if err := s.Refresh(ctx, t.index); err != nil {
			return 0, err
		}
		if t.kind == Events {
			if err := sel.checkWritable(ctx, s.Shop()); err != nil {
				return 0, err
			}
		}
		return s.Count(ctx, t.index, sel.query())
	})
	if err != nil || tally.Total > 0 || sel.Import == "" {
		return tally, err
	}
	history, err := s.Shop().Imports.Load(ctx)
	if err == nil && history.Find(sel.Import) == nil {
		return tally, fmt.Errorf("there is no import %q; `recs status` lists the recent ones", sel.Import)
	}
	return tally, err
}

// checkWritable fails if an index that is closed or blocked may hold selected events.
func (sel Selection) checkWritable(ctx context.Context, shop *storage.Shop) error {
	history, err := shop.Imports.Load(ctx)
	if err != nil {
		return err
	}
	if entry := history.Find(sel.Import); entry != nil && !slices.Contains(entry.Kinds, Events) {
		return nil
	}
	unwritable, err := shop.Events.Unwritable(ctx)
	if err != nil {
		return err
	}
	for _, index := range unwritable {
		start, end, dated := event.PartitionSpan(index.Partition)
		if dated && !sel.Period.Overlaps(start, end) {
			continue
		}
		mayHold, err := shop.Events.MayHold(ctx, index, sel.query())
		if err != nil {
			return err
		}
		if mayHold {
			return fmt.Errorf("nothing was deleted, since %w", index.Obstacle())
		}
	}
	return nil
}

// Delete removes the records. Reports follow at once, and lists at the next sync.
func (sel Selection) Delete(ctx context.Context, shop *storage.Shop) (Tally, error) {
	s := store.New(shop.Client(), shop.Names.Prefix)
	progress, err := shop.SummaryProgress.Load(ctx)
	if err != nil {
		return Tally{}, err
	}
	resumed := false
	tally, err := sel.apply(s, func(t target) (int64, error) {
		if t.kind != Events {
			return s.DeleteByQuery(ctx, t.index, sel.query())
		}
		resumed = progress.Deleting
		return sel.deleteEvents(ctx, shop)
	})
	if err != nil {
		return tally, err
	}
	tally.Resumed = resumed

	// The history is written even if it stays the same, which tells servers to drop their cached reports.
	_, err = shop.Imports.Update(ctx, func(history *storage.Imports) {
		history.ChangedAt = time.Now().UTC()
		// What is left of a catalogue that lost an import is not all that the shop sells.
		history.WholeCatalog = history.WholeCatalog && tally.Products == 0
		if entry := history.Find(sel.Import); entry != nil && sel == (Selection{Import: sel.Import}) {
			entry.Deleted = true
		}
	})
	return tally, err
}

func (sel Selection) deleteEvents(ctx context.Context, shop *storage.Shop) (int64, error) {
	if sel.Import == "" {
		return retention.DeleteSpan(ctx, shop, sel.Period)
	}
	// An import's events are in no queue or archive, so they need no tombstone.
	return summary.New(shop, summary.DefaultWait).Delete(ctx, sel.query())
}
