// Package retention deletes events for good: those of a span that an operator names, and those that are too old.
// Each deletion leaves a tombstone, so that neither a collector's queue nor a replay brings them back.
package retention

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/events/summary"
	"recs/internal/privacy/guard"
	"recs/internal/storage"
)

// ErrNotDropped says that a month was taken out of the summaries in vain, which is costly to repeat.
var ErrNotDropped = errors.New("its index cannot be deleted")

// deleter has the parts of a shop that a deletion works on.
type deleter struct {
	tombstones tombstoneDocument
	// publish changes the tombstones, and returns once every writer honours the change.
	publish    func(ctx context.Context, change func(*storage.Tombstones)) error
	summariser summariser
	months     partitions
	undated    undatedEvents
}

type tombstoneDocument interface {
	Update(ctx context.Context, change func(*storage.Tombstones)) (storage.Tombstones, error)
}

type summariser interface {
	Delete(ctx context.Context, query cluster.Query) (int64, error)
	Removing(ctx context.Context, doomed cluster.Query, remove func(context.Context) error) error
}

type partitions interface {
	Partitions(ctx context.Context) ([]string, error)
	In(partitions ...string) cluster.Query
	Drop(ctx context.Context, partition string) error
}

type undatedEvents interface {
	Count(ctx context.Context, query cluster.Query) (int64, error)
	Delete(ctx context.Context, query cluster.Query) (int64, error)
}

func newDeleter(shop *storage.Shop) deleter {
	return deleter{
		tombstones: shop.Tombstones,
		publish: func(ctx context.Context, change func(*storage.Tombstones)) error {
			_, err := guard.Publish(ctx, shop, summary.DefaultWait, change)
			return err
		},
		summariser: summary.New(shop, summary.DefaultWait),
		months:     shop.Events,
		undated:    shop.Events.Partition(event.Undated),
	}
}

// DeleteSpan deletes every event of a span of time.
func DeleteSpan(ctx context.Context, shop *storage.Shop, span period.Period) (deleted int64, err error) {
	return newDeleter(shop).deleteSpan(ctx, span)
}

func (d deleter) deleteSpan(ctx context.Context, span period.Period) (deleted int64, err error) {
	err = d.withTombstone(ctx, span, func() error {
		deleted, err = d.summariser.Delete(ctx, storage.During(span))
		return err
	})
	return deleted, err
}

// withTombstone stores the tombstone before deleting, in case it is cut short, and
// again afterwards, to cover the events that were received and deleted meanwhile.
func (d deleter) withTombstone(ctx context.Context, span period.Period, deleteEvents func() error) error {
	addTombstone := func(tombstones *storage.Tombstones) {
		tombstones.Delete(storage.Deletion{Since: span.Since, Until: span.Until, At: time.Now().UTC()})
	}
	if err := d.publish(ctx, addTombstone); err != nil {
		return err
	}
	if err := deleteEvents(); err != nil {
		return err
	}
	_, err := d.tombstones.Update(ctx, addTombstone)
	return err
}

// Expire deletes the whole months of events that ended before a time, and returns the partitions that
// it dropped. Undated events go by their time of receipt, where they have one.
func Expire(ctx context.Context, shop *storage.Shop, before time.Time) (dropped []string, err error) {
	return newDeleter(shop).expire(ctx, before)
}

func (d deleter) expire(ctx context.Context, before time.Time) (dropped []string, err error) {
	month := time.Date(before.UTC().Year(), before.UTC().Month(), 1, 0, 0, 0, 0, time.UTC)
	expired := period.Period{Until: month}

	all, err := d.months.Partitions(ctx)
	if err != nil {
		return nil, err
	}
	ended := slices.DeleteFunc(all, func(partition string) bool {
		_, end, dated := event.PartitionSpan(partition)
		return !dated || end.After(month)
	})
	undatedCount, err := d.undated.Count(ctx, storage.During(expired))
	if err != nil {
		return nil, err
	}
	if len(ended) == 0 && undatedCount == 0 {
		return nil, nil
	}

	doomed := cluster.Any(d.months.In(ended...), cluster.All(d.months.In(event.Undated), storage.During(expired)))
	remove := func(ctx context.Context) error { return d.remove(ctx, ended, expired) }
	err = d.withTombstone(ctx, expired, func() error { return d.summariser.Removing(ctx, doomed, remove) })
	if err != nil {
		return nil, err
	}
	return ended, nil
}

func (d deleter) remove(ctx context.Context, ended []string, expired period.Period) error {
	for _, partition := range ended {
		if err := d.months.Drop(ctx, partition); err != nil {
			return fmt.Errorf("the month %s stays, since %w: %w", partition, ErrNotDropped, err)
		}
	}
	_, err := d.undated.Delete(ctx, storage.During(expired))
	return err
}
