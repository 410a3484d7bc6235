package upgrade

import (
	"context"
	"strings"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

// format1 migrates what format 1 stored.
type format1 struct {
	shop *storage.Shop
}

// numberTombstones makes each collector scrub its folder once, which format 1 left to chance.
func (m format1) numberTombstones(ctx context.Context) error {
	_, err := m.shop.Tombstones.Update(ctx, func(tombstones *storage.Tombstones) {
		if len(tombstones.Hashes) > 0 && tombstones.ForgetRevision == 0 {
			tombstones.Revision++
			tombstones.ForgetRevision = tombstones.Revision
		}
	})
	return err
}

func (m format1) disguiseOrders(ctx context.Context) error {
	kept, err := m.shop.Settings.Load(ctx)
	if err != nil {
		return err
	}
	// The settings are about to lose the names of those who were forgotten.
	tombstones, err := m.shop.Tombstones.Update(ctx, func(tombstones *storage.Tombstones) {
		tombstones.ExcludeForgotten(kept.ExcludeCustomers)
	})
	if err != nil {
		return err
	}
	if err := m.shop.OrderLines.RenameCustomers(ctx, tombstones.OrderCustomer); err != nil {
		return err
	}
	if err := m.shop.Orders.RenameCustomers(ctx, tombstones.OrderCustomer); err != nil {
		return err
	}
	return m.shop.Settings.Disguise(ctx)
}

func (m format1) rewriteEvents(ctx context.Context) error {
	tombstones, err := m.shop.Tombstones.Load(ctx)
	if err != nil {
		return err
	}
	partitions, err := m.shop.Events.Partitions(ctx)
	if err != nil {
		return err
	}
	for _, partition := range partitions {
		if err := rewritePartition(ctx, m.shop.Events.Partition(partition), &tombstones); err != nil {
			return err
		}
	}
	return nil
}

// removalsHeld bounds the old documents that wait for their successors to be stored.
const removalsHeld = 50_000

// rewritePartition removes a document only once its successor is stored, so that a kill loses nothing.
func rewritePartition(ctx context.Context, events storage.Events, tombstones *storage.Tombstones) error {
	if err := events.Refresh(ctx); err != nil {
		return err
	}
	writer := events.NewWriter(ctx, storage.Outcomes{})
	defer writer.Close()

	var replaced []event.Location
	err := events.Each(ctx, cluster.Query{}, func(stored *storage.StoredEvent) error {
		old := event.Location{ID: strings.Clone(stored.ID), Partition: strings.Clone(stored.Partition)}
		forgotten := tombstones.IsForgotten(stored.CustomerID)
		if !forgotten && migrateEvent(stored, tombstones.Key) {
			if err := writer.Put(&stored.Event, 0); err != nil {
				return err
			}
		}
		if forgotten || stored.ID != old.ID {
			replaced = append(replaced, old)
		}
		if len(replaced) < removalsHeld {
			return nil
		}
		err := removeAfterFlush(writer, replaced)
		replaced = replaced[:0]
		return err
	})
	if err != nil {
		return err
	}
	return removeAfterFlush(writer, replaced)
}

func removeAfterFlush(writer storage.EventWriter, locations []event.Location) error {
	if err := writer.Flush(); err != nil {
		return err
	}
	for _, location := range locations {
		if err := writer.Remove(location, 0); err != nil {
			return err
		}
	}
	return writer.Flush()
}

// migrateEvent makes a stored event what this build would have stored for its record. It changes none twice.
func migrateEvent(e *storage.StoredEvent, key pseudonym.Key) (changed bool) {
	before := string(storage.AppendEvent(nil, &e.Event))
	oldID := e.ID

	ownTime := e.Time
	if e.Partition == event.Undated {
		ownTime = 0
	}
	e.ID = event.MigrateID(e.ID, e.SessionID, ownTime)
	if e.ID != oldID {
		e.GivenID = oldID
	}
	e.CustomerID = key.Pseudonym(e.CustomerID)
	e.SessionID = key.Pseudonym(e.SessionID)
	e.Query = pseudonym.Mask(e.Query)
	for i, filter := range e.Filters {
		e.Filters[i] = pseudonym.Mask(filter)
	}
	// Only the collector stored events outside an import, and it took them from anyone.
	if e.ImportID == "" && !e.IsPublic() {
		e.PostedAt = e.Stamp
	}
	if e.Visit != event.NoKey {
		e.Visit = e.VisitKey()
	}
	if e.Search != event.NoKey {
		e.Search = e.SearchKey()
	}
	return e.ID != oldID || string(storage.AppendEvent(nil, &e.Event)) != before
}
