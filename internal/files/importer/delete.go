package importer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"recs/internal/base/advice"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/events/retention"
	"recs/internal/events/summary"
	"recs/internal/storage"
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
		return storage.During(sel.Period)
	}
	return cluster.All(storage.During(sel.Period), storage.OfImport(sel.Import))
}

// deletable is a repository that imports write to.
type deletable interface {
	Refresh(ctx context.Context) error
	Count(ctx context.Context, query cluster.Query) (int64, error)
	Delete(ctx context.Context, query cluster.Query) (int64, error)
}

// target is a repository that a selection reaches, and where in a tally its records are counted.
type target struct {
	kind    string
	records deletable
	count   *int64
}

// targets are none for an empty selection, which would otherwise match everything.
func (sel Selection) targets(shop *storage.Shop, tally *Tally) []target {
	if sel.query().IsZero() {
		return nil
	}
	all := []target{
		{kind: Orders, records: shop.OrderLines, count: &tally.OrderLines},
		{kind: Products, records: shop.Products, count: &tally.Products},
		{kind: Events, records: shop.Events, count: &tally.Events},
		{kind: Categories, records: shop.Labels(), count: &tally.Names},
	}
	if sel.Kind == "" {
		return all
	}
	return slices.DeleteFunc(all, func(t target) bool { return t.kind != sel.Kind })
}

// Count is how many records Delete would remove. It fails if some of them could not be.
func (sel Selection) Count(ctx context.Context, shop *storage.Shop) (Tally, error) {
	var tally Tally
	for _, t := range sel.targets(shop, &tally) {
		count, err := sel.countIn(ctx, shop, t)
		if err != nil {
			return tally, err
		}
		*t.count = count
		tally.Total += count
	}
	if tally.Total > 0 || sel.Import == "" {
		return tally, nil
	}
	history, err := shop.Imports.Load(ctx)
	if err != nil {
		return tally, err
	}
	if history.Find(sel.Import) == nil {
		return tally, fmt.Errorf("there is no import %q; %s lists the recent ones", sel.Import, advice.Run("status"))
	}
	return tally, nil
}

func (sel Selection) countIn(ctx context.Context, shop *storage.Shop, t target) (int64, error) {
	if err := t.records.Refresh(ctx); err != nil {
		return 0, err
	}
	if t.kind == Events {
		if err := sel.checkWritable(ctx, shop); err != nil {
			return 0, err
		}
	}
	return t.records.Count(ctx, sel.query())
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
	progress, err := shop.SummaryProgress.Load(ctx)
	if err != nil {
		return Tally{}, err
	}
	var tally Tally
	for _, t := range sel.targets(shop, &tally) {
		count, err := sel.deleteFrom(ctx, shop, t)
		if err != nil {
			return tally, err
		}
		*t.count = count
		tally.Total += count
		if t.kind == Events {
			tally.Resumed = progress.Deleting
		}
	}
	if err := summary.New(shop, summary.DefaultWait).Reprice(ctx); err != nil {
		return tally, err
	}
	// The history is written even if it stays the same, which tells servers to drop their cached reports.
	_, err = shop.Imports.Update(ctx, func(history *storage.Imports) { sel.noteIn(history, tally) })
	return tally, err
}

func (sel Selection) deleteFrom(ctx context.Context, shop *storage.Shop, t target) (int64, error) {
	switch {
	case t.kind != Events:
		return t.records.Delete(ctx, sel.query())
	case sel.Import == "":
		return retention.DeleteSpan(ctx, shop, sel.Period)
	}
	// An import's events are in no queue or archive, so they need no tombstone.
	return summary.New(shop, summary.DefaultWait).Delete(ctx, sel.query())
}

// noteIn changes the history for a deletion that is done.
func (sel Selection) noteIn(history *storage.Imports, deleted Tally) {
	history.ChangedAt = time.Now().UTC()
	if deleted.Events > 0 || deleted.Resumed {
		history.DeletedAt = history.ChangedAt
	}
	if deleted.Products > 0 {
		// What is left of the catalogue is not all that the shop sells.
		history.WholeCatalog = false
	}
	isWholeImport := sel == Selection{Import: sel.Import}
	if entry := history.Find(sel.Import); entry != nil && isWholeImport {
		entry.Deleted = true
	}
}
