// Package retention deletes events for good: those of a span that an operator names, and those that are too old.
// Each deletion leaves a tombstone, so that neither a collector's queue nor a replay brings them back.
package retention

import (
	"context"
	"slices"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/events/summary"
	"recs/internal/privacy/guard"
	"recs/internal/storage"
)

// DeleteSpan deletes every event of a span of time.
func DeleteSpan(ctx context.Context, shop *storage.Shop, span period.Period) (deleted int64, err error) {
	err = withTombstone(ctx, shop, span, func() error {
		deleted, err = summary.New(shop, summary.DefaultWait).Delete(ctx, storage.During(span))
		return err
	})
	return deleted, err
}

// withTombstone stores the tombstone before deleting, in case it is cut short, and
// again afterwards, to cover the events that were received and deleted meanwhile.
func withTombstone(ctx context.Context, shop *storage.Shop, span period.Period, deleteEvents func() error) error {
	addTombstone := func(tombstones *storage.Tombstones) {
		tombstones.Delete(storage.Deletion{Since: span.Since, Until: span.Until, At: time.Now().UTC()})
	}
	if _, err := guard.Publish(ctx, shop, summary.DefaultWait, addTombstone); err != nil {
		return err
	}
	if err := deleteEvents(); err != nil {
		return err
	}
	_, err := shop.Tombstones.Update(ctx, addTombstone)
	return err
}

// Expire deletes the whole months of events that ended before a time, and returns the partitions that
// it dropped. Undated events go by their time of receipt, where they have one.
func Expire(ctx context.Context, shop *storage.Shop, before time.Time) (dropped []string, err error) {
	month := time.Date(before.UTC().Year(), before.UTC().Month(), 1, 0, 0, 0, 0, time.UTC)
	expired := period.Period{Until: month}

	partitions, err := shop.Events.Partitions(ctx)
	if err != nil {
		return nil, err
	}
	partitions = slices.DeleteFunc(partitions, func(partition string) bool {
		_, end, dated := event.PartitionSpan(partition)
		return !dated || end.After(month)
	})
	undated := shop.Events.Partition(event.Undated)
	undatedCount, err := undated.Count(ctx, storage.During(expired))
	if err != nil || len(partitions) == 0 && undatedCount == 0 {
		return nil, err
	}

	err = withTombstone(ctx, shop, expired, func() error {
		return summary.New(shop, summary.DefaultWait).Removing(ctx, func(ctx context.Context) error {
			return remove(ctx, shop.Events, partitions, storage.During(expired))
		})
	})
	if err != nil {
		return nil, err
	}
	return partitions, nil
}

func remove(ctx context.Context, events storage.Events, partitions []string, undated cluster.Query) error {
	for _, partition := range partitions {
		if err := events.Drop(ctx, partition); err != nil {
			return err
		}
	}
	_, err := events.Partition(event.Undated).Delete(ctx, undated)
	return err
}
