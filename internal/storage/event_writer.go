package storage

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/events/event"
)

// EventWriter writes events in bulk. It is done with Flush and Close, as a cluster.Bulk is.
type EventWriter interface {
	// Put stores an event in place of any with its id.
	Put(e *event.Event, tag int64) error
	// Create stores an event unless there is one with its id, which is a refusal with a conflict.
	Create(e *event.Event, tag int64) error
	Remove(location event.Location, tag int64) error
	Flush() error
	Close()
}

// Outcomes hear how each write ended. Without OnRefusal, a refusal ends the work.
type Outcomes struct {
	OnSuccess func(cluster.Outcome)
	OnRefusal func(cluster.Outcome) error
}

// NewWriter starts a writer, for which an index that is blocked refuses events at once.
func (r Events) NewWriter(ctx context.Context, outcomes Outcomes) EventWriter {
	bulk := r.client.NewBulk(ctx, cluster.BulkOptions{
		StampFrom:     r.names.UndatedEvents(),
		RefuseBlocked: outcomes.OnRefusal != nil,
		OnSuccess:     outcomes.OnSuccess,
		OnRefusal:     outcomes.OnRefusal,
	})
	return &eventWriter{names: r.names, bulk: bulk}
}

type eventWriter struct {
	bulk   *cluster.Bulk
	names  Names
	source []byte
}

func (w *eventWriter) Put(e *event.Event, tag int64) error {
	return w.write(cluster.OpIndex, e, tag)
}

func (w *eventWriter) Create(e *event.Event, tag int64) error {
	return w.write(cluster.OpCreate, e, tag)
}

func (w *eventWriter) write(op cluster.Op, e *event.Event, tag int64) error {
	w.source = AppendEvent(w.source[:0], e)
	return w.bulk.Add(cluster.Item{Op: op, Index: w.names.EventsOf(e.Partition), ID: e.ID, Source: w.source, Tag: tag})
}

func (w *eventWriter) Remove(location event.Location, tag int64) error {
	index := w.names.EventsOf(location.Partition)
	return w.bulk.Add(cluster.Item{Op: cluster.OpDelete, Index: index, ID: location.ID, Tag: tag})
}

func (w *eventWriter) Flush() error {
	return w.bulk.Flush()
}

func (w *eventWriter) Close() {
	w.bulk.Close()
}
