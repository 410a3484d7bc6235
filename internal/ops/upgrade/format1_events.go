package upgrade

import (
	"context"
	"strings"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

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

// eventPartition is the events of one index.
type eventPartition interface {
	Refresh(ctx context.Context) error
	Each(ctx context.Context, query cluster.Query, visit func(*storage.StoredEvent) error) error
	NewWriter(ctx context.Context, outcomes storage.Outcomes) storage.EventWriter
}

func rewritePartition(ctx context.Context, events eventPartition, tombstones *storage.Tombstones) error {
	if err := events.Refresh(ctx); err != nil {
		return err
	}
	writer := events.NewWriter(ctx, storage.Outcomes{})
	defer writer.Close()

	rewriter := eventRewriter{writer: writer, tombstones: tombstones}
	if err := events.Each(ctx, cluster.Query{}, rewriter.rewrite); err != nil {
		return err
	}
	return rewriter.flush()
}

// maxPendingRemovals bounds the old documents that wait for their successors to be stored.
const maxPendingRemovals = 50_000

// eventRewriter removes a document only once its successor is stored, so that a kill loses nothing.
type eventRewriter struct {
	writer          storage.EventWriter
	tombstones      *storage.Tombstones
	pendingRemovals []event.Location
}

func (r *eventRewriter) rewrite(stored *storage.StoredEvent) error {
	old := stored.Location
	if r.tombstones.IsForgotten(stored.CustomerID) {
		return r.removeLater(old)
	}
	changed := migrateEvent(stored, r.tombstones.Key)
	if !changed {
		return nil
	}
	if err := r.writer.Put(&stored.Event, 0); err != nil {
		return err
	}
	if stored.ID == old.ID {
		return nil
	}
	return r.removeLater(old)
}

func (r *eventRewriter) removeLater(old event.Location) error {
	// The strings of a scanned event pin a large buffer.
	old.ID = strings.Clone(old.ID)
	old.Partition = strings.Clone(old.Partition)
	r.pendingRemovals = append(r.pendingRemovals, old)
	if len(r.pendingRemovals) < maxPendingRemovals {
		return nil
	}
	return r.flush()
}

// flush stores the successors, and then removes what they replace.
func (r *eventRewriter) flush() error {
	if err := r.writer.Flush(); err != nil {
		return err
	}
	for _, old := range r.pendingRemovals {
		if err := r.writer.Remove(old, 0); err != nil {
			return err
		}
	}
	r.pendingRemovals = r.pendingRemovals[:0]
	return r.writer.Flush()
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
