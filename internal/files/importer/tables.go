package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"recs/internal/cluster"
	"recs/internal/files/input"
	"recs/internal/store"
)

const (
	// maxHeldRepeats bounds the repeats that wait for their first writes to land.
	maxHeldRepeats = 20_000
	// maxRefusals is how many rows the cluster may refuse before that is taken for its own fault.
	maxRefusals = 100_000
)

// row is a row of a table, ready to be written or rejected. It is reused.
type row struct {
	*input.Row
	id     string
	source []byte
	// reject is why it is not to be written.
	reject error
	// repeat says that an earlier row may have the same id, and must be overwritten.
	repeat bool
	// occurrence keeps a rejected order line the line that it was.
	occurrence string
}

// eachRow visits a file's rows.
type eachRow func(visit func(*row) error) error

// tableKind is what the rows of one kind of table mean.
type tableKind interface {
	// open settles a file's columns.
	open(p *part) (*input.Table, eachRow, error)
	// load calls write, with whatever that needs before it and after it.
	load(ctx context.Context, s store.Store, write func(destination) error) error
}

// destination is where rows are written.
type destination struct {
	index   string
	stamped bool
	// guard is nil unless the rows name customers.
	guard interface {
		Outdated() bool
		Confirm(ctx context.Context) error
	}
}

// tablePart is a file of rows.
type tablePart struct {
	*part
	each eachRow
	// firstTag is that of its first row. The others count on from there.
	firstTag int64
}

// tableLoader imports orders, products or labels.
type tableLoader struct {
	im    *Import
	kind  tableKind
	parts []*tablePart
}

func (l *tableLoader) add(p *part) error {
	table, each, err := l.kind.open(p)
	if err != nil {
		return err
	}
	p.rejects.table = table
	l.parts = append(l.parts, &tablePart{part: p, each: each})
	return nil
}

// read gives accept each good row, with its number in the file from 0, and rejects the others.
func (l *tableLoader) read(ctx context.Context, p *tablePart, accept func(r *row, number int64) error) error {
	l.im.beginReading(p.part)
	var acceptErr error
	err := p.each(func(r *row) error {
		p.Read++
		if r.reject != nil {
			return p.rejectRow(r)
		}
		acceptErr = accept(r, int64(p.Read-1))
		if acceptErr != nil {
			return acceptErr
		}
		return ctx.Err()
	})
	if err != nil && acceptErr == nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	return err
}

func (l *tableLoader) preview(ctx context.Context) error {
	for _, p := range l.parts {
		err := l.read(ctx, p, func(r *row, _ int64) error {
			if p.wantsPreview() {
				p.addPreview(r.source)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *tableLoader) load(ctx context.Context, s store.Store) error {
	return l.kind.load(ctx, s, func(to destination) error { return l.write(ctx, s, to) })
}

func (l *tableLoader) write(ctx context.Context, s store.Store, to destination) error {
	refused := make(map[int64]error)
	options := cluster.BulkOptions{
		Index: to.index,
		OnSuccess: func(outcome cluster.Outcome) {
			if outcome.Existed {
				l.im.result.Repeats++
			}
		},
		OnRefusal: func(outcome cluster.Outcome) error {
			if !outcome.Err.BadDocument() || len(refused) == maxRefusals {
				return outcome.Err
			}
			refused[outcome.Tag] = errors.New("the cluster refused it: " + outcome.Err.Reason)
			return nil
		},
	}
	if to.stamped {
		options.StampFrom = to.index
	}
	bulk := s.NewBulk(ctx, options)
	defer bulk.Close()

	writer := rowWriter{bulk: bulk, to: to, held: make(map[string]cluster.Item)}
	var tags int64
	for _, p := range l.parts {
		p.firstTag = tags
		err := l.read(ctx, p, func(r *row, number int64) error { return writer.write(ctx, r, p.firstTag+number) })
		if err != nil {
			return err
		}
		// A later file's rows replace this one's.
		if err := writer.flush(); err != nil {
			return err
		}
		tags += int64(p.Read)
	}
	l.im.result.Repeats += writer.overtaken
	return l.rejectRefused(refused)
}

// rejectRefused reads the files again for the rows that the cluster refused.
func (l *tableLoader) rejectRefused(refused map[int64]error) error {
	if len(refused) == 0 {
		return nil
	}
	for _, p := range l.parts {
		tag := p.firstTag
		err := p.each(func(r *row) error {
			r.reject = refused[tag]
			tag++
			if r.reject == nil {
				return nil
			}
			return p.rejectRow(r)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// rowWriter lets the last of the rows with one id win, although writes in flight land in any order.
type rowWriter struct {
	bulk *cluster.Bulk
	to   destination
	// held are the repeats that wait for a flush.
	held map[string]cluster.Item
	// overtaken counts the held rows that a later one replaced before they were written.
	overtaken int
}

func (w *rowWriter) write(ctx context.Context, r *row, tag int64) error {
	if err := w.add(cluster.Item{ID: r.id, Source: r.source, Tag: tag}, r.repeat); err != nil {
		return err
	}
	if w.to.guard == nil || !w.to.guard.Outdated() {
		return nil
	}
	if err := w.flush(); err != nil {
		return err
	}
	return w.to.guard.Confirm(ctx)
}

func (w *rowWriter) add(item cluster.Item, repeat bool) error {
	if !repeat {
		return w.bulk.Add(item)
	}
	if _, held := w.held[item.ID]; held {
		w.overtaken++
	}
	item.Source = slices.Clone(item.Source)
	w.held[item.ID] = item
	if len(w.held) < maxHeldRepeats {
		return nil
	}
	return w.flush()
}

func (w *rowWriter) flush() error {
	if err := w.bulk.Flush(); err != nil {
		return err
	}
	for _, item := range w.held {
		if err := w.bulk.Add(item); err != nil {
			return err
		}
	}
	clear(w.held)
	return w.bulk.Flush()
}
