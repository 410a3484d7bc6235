// Package erase takes forgotten customers out of the cluster's documents. Their tombstones must be stored first.
package erase

import (
	"context"
	"slices"
	"time"

	"recs/internal/cluster"
	"recs/internal/events/summary"
	"recs/internal/storage"
)

// Erased counts what was taken out.
type Erased struct {
	Events, OrderLines int64
	// Unreached names each index that may still hold the customer's events, and why.
	Unreached []string
}

// StoredIDs are the ids under which documents may name a customer: other programs write order lines as they like.
func StoredIDs(tombstones *storage.Tombstones, customer string) []string {
	return slices.Compact([]string{customer, tombstones.Key.Pseudonym(customer)})
}

// Customer deletes a customer's events, with what was derived from them, and takes their id off their orders.
// It waits up to wait for a sync or a summary that is under way.
func Customer(ctx context.Context, shop *storage.Shop, customer string, wait time.Duration) (Erased, error) {
	tombstones, err := shop.Tombstones.Load(ctx)
	if err != nil {
		return Erased{}, err
	}
	ids := StoredIDs(&tombstones, customer)

	erased, err := deleteEvents(ctx, shop, cluster.Terms(storage.EventCustomer, ids), wait)
	if err != nil {
		return erased, err
	}
	// A sync that had read the lines would write the id back into their orders.
	lease := storage.Lease{Job: storage.SyncJob, Wait: wait}
	err = shop.Leases.Hold(ctx, lease, func(ctx context.Context) error {
		erased.OrderLines, err = anonymizeOrders(ctx, shop, ids, tombstones.OrderCustomer(customer))
		return err
	})
	return erased, err
}

// deleteEvents lets no index that takes no writes keep the customer in the others.
func deleteEvents(ctx context.Context, shop *storage.Shop, theirs cluster.Query, wait time.Duration) (Erased, error) {
	unwritable, err := shop.Events.Unwritable(ctx)
	if err != nil {
		return Erased{}, err
	}
	var erased Erased
	erased.Events, err = summary.New(shop, wait).Delete(ctx, cluster.All(theirs, storage.Outside(unwritable)))
	if err != nil {
		return erased, err
	}
	for _, index := range unwritable {
		mayHold, err := shop.Events.MayHold(ctx, index, theirs)
		if err != nil {
			return erased, err
		}
		if mayHold {
			erased.Unreached = append(erased.Unreached, index.Obstacle().Error())
		}
	}
	return erased, nil
}

func anonymizeOrders(ctx context.Context, shop *storage.Shop, ids []string, successor string) (int64, error) {
	lines, err := shop.OrderLines.Anonymize(ctx, cluster.Terms(storage.LineCustomer, ids), successor)
	if err != nil {
		return lines, err
	}
	if err := shop.Orders.AwaitTransform(ctx); err != nil {
		return lines, err
	}
	return lines, shop.Orders.Anonymize(ctx, cluster.Terms(storage.OrderCustomer, ids), successor)
}

// Stragglers erases every forgotten customer whom a document still names.
func Stragglers(ctx context.Context, shop *storage.Shop, tombstones *storage.Tombstones) error {
	if err := shop.Events.Refresh(ctx); err != nil {
		return err
	}
	if err := shop.OrderLines.Refresh(ctx); err != nil {
		return err
	}
	inEvents, err := shop.Events.Values(ctx, storage.EventCustomer, cluster.Query{})
	if err != nil {
		return err
	}
	inLines, err := shop.OrderLines.Values(ctx, storage.LineCustomer, cluster.Query{})
	if err != nil {
		return err
	}
	for _, customer := range slices.Concat(inEvents, inLines) {
		if !tombstones.IsForgotten(customer) {
			continue
		}
		if _, err := Customer(ctx, shop, customer, summary.DefaultWait); err != nil {
			return err
		}
	}
	return nil
}
