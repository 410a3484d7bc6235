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
	return newEraser(shop, wait).customer(ctx, customer)
}

func (e eraser) customer(ctx context.Context, customer string) (Erased, error) {
	tombstones, err := e.tombstones.Load(ctx)
	if err != nil {
		return Erased{}, err
	}
	ids := StoredIDs(&tombstones, customer)

	erased, err := e.deleteEvents(ctx, cluster.Terms(storage.EventCustomer, ids))
	if err != nil {
		return erased, err
	}
	// A sync that had read the lines would write the id back into their orders.
	lease := storage.Lease{Job: storage.SyncJob, Wait: e.wait}
	err = e.leases.Hold(ctx, lease, func(ctx context.Context) error {
		erased.OrderLines, err = e.anonymizeOrders(ctx, ids, tombstones.OrderCustomer(customer))
		return err
	})
	return erased, err
}

// deleteEvents lets no index that takes no writes keep the customer in the others.
func (e eraser) deleteEvents(ctx context.Context, theirs cluster.Query) (Erased, error) {
	unwritable, err := e.events.Unwritable(ctx)
	if err != nil {
		return Erased{}, err
	}
	var erased Erased
	erased.Events, err = e.summariser.Delete(ctx, cluster.All(theirs, storage.Outside(unwritable)))
	if err != nil {
		return erased, err
	}
	for _, index := range unwritable {
		mayHold, err := e.events.MayHold(ctx, index, theirs)
		if err != nil {
			return erased, err
		}
		if mayHold {
			erased.Unreached = append(erased.Unreached, index.Obstacle().Error())
		}
	}
	return erased, nil
}

func (e eraser) anonymizeOrders(ctx context.Context, ids []string, successor string) (int64, error) {
	lines, err := e.lines.Anonymize(ctx, cluster.Terms(storage.LineCustomer, ids), successor)
	if err != nil {
		return lines, err
	}
	if err := e.orders.AwaitTransform(ctx); err != nil {
		return lines, err
	}
	return lines, e.orders.Anonymize(ctx, cluster.Terms(storage.OrderCustomer, ids), successor)
}

// Stragglers erases every forgotten customer whom a document still names.
func Stragglers(ctx context.Context, shop *storage.Shop, tombstones *storage.Tombstones) error {
	return newEraser(shop, summary.DefaultWait).stragglers(ctx, tombstones)
}

func (e eraser) stragglers(ctx context.Context, tombstones *storage.Tombstones) error {
	inEvents, err := currentValues(ctx, e.events, storage.EventCustomer)
	if err != nil {
		return err
	}
	inLines, err := currentValues(ctx, e.lines, storage.LineCustomer)
	if err != nil {
		return err
	}
	for _, customer := range slices.Concat(inEvents, inLines) {
		if !tombstones.IsForgotten(customer) {
			continue
		}
		if _, err := e.customer(ctx, customer); err != nil {
			return err
		}
	}
	return nil
}

func currentValues(ctx context.Context, index valueLister, field string) ([]string, error) {
	if err := index.Refresh(ctx); err != nil {
		return nil, err
	}
	return index.Values(ctx, field, cluster.Query{})
}
