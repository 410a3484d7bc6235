package importer

import (
	"context"
	"slices"

	"recs/internal/storage"
)

// maxHeldRepeats bounds the repeats that wait for their first writes to land.
const maxHeldRepeats = 20_000

// erasureGuard is a guard.Guard.
type erasureGuard interface {
	// Outdated says that an erasure waits for this import to flush and Confirm.
	Outdated() bool
	Confirm(ctx context.Context) error
}

// rowWriter lets the last of the rows with one id win, although writes in flight land in any order.
type rowWriter struct {
	documents storage.DocumentWriter
	// guard may be nil.
	guard erasureGuard
	// held are the repeats that wait for a flush, by id.
	held map[string]heldRow
	// overtaken counts the held rows that a later one replaced before they were written.
	overtaken int
}

type heldRow struct {
	source []byte
	tag    int64
}

func newRowWriter(documents storage.DocumentWriter, guard erasureGuard) *rowWriter {
	return &rowWriter{documents: documents, guard: guard, held: make(map[string]heldRow)}
}

func (w *rowWriter) write(ctx context.Context, r *row, tag int64) error {
	if err := w.putOrHold(r, tag); err != nil {
		return err
	}
	if w.guard == nil || !w.guard.Outdated() {
		return nil
	}
	if err := w.flush(); err != nil {
		return err
	}
	return w.guard.Confirm(ctx)
}

func (w *rowWriter) putOrHold(r *row, tag int64) error {
	if !r.repeat {
		return w.documents.Put(r.id, r.source, tag)
	}
	if _, held := w.held[r.id]; held {
		w.overtaken++
	}
	w.held[r.id] = heldRow{source: slices.Clone(r.source), tag: tag}
	if len(w.held) < maxHeldRepeats {
		return nil
	}
	return w.flush()
}

// flush waits for the writes in flight, and only then writes the repeats over them.
func (w *rowWriter) flush() error {
	if err := w.documents.Flush(); err != nil {
		return err
	}
	for id, repeat := range w.held {
		if err := w.documents.Put(id, repeat.source, repeat.tag); err != nil {
			return err
		}
	}
	clear(w.held)
	return w.documents.Flush()
}
