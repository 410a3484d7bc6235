package importer

import (
	"context"
	"errors"
	"fmt"

	"recs/internal/cluster"
	"recs/internal/files/input"
	"recs/internal/storage"
)

// maxRefusals is how many rows the cluster may refuse before that is taken for its own fault.
const maxRefusals = 100_000

// row is a row of a table, ready to be written or rejected. It is reused.
type row struct {
	from   *input.Row
	id     string
	source []byte
	// reject is why it is not to be written.
	reject error
	// repeat says that an earlier row may have the same id, and must be overwritten.
	repeat bool
	// lineNumber goes into the rejects file, where it keeps an order line the line that it was.
	lineNumber string
}

// openTable is a file whose columns are settled.
type openTable struct {
	table   *input.Table
	columns input.Columns
	// each visits the rows, the same ones each time that it is called.
	each func(visit func(*row) error) error
}

// tableKind is what the rows of one kind of table mean.
type tableKind interface {
	open(p *part) (openTable, error)
	// load calls write, with whatever that needs before it and after it.
	load(ctx context.Context, shop *storage.Shop, write func(destination) error) error
}

// destination is where rows are written.
type destination struct {
	repository repository
	// guard is nil unless the rows name customers.
	guard erasureGuard
}

type repository interface {
	NewWriter(ctx context.Context, outcomes storage.Outcomes) storage.DocumentWriter
}

// tablePart is a file of rows.
type tablePart struct {
	part *part
	each func(visit func(*row) error) error
	// firstTag is the tag with which its first row is written. Each further row, good or bad, has the next.
	firstTag int64
}

// tableLoader imports the files of one tableKind.
type tableLoader struct {
	im    *Import
	kind  tableKind
	parts []*tablePart
}

func (l *tableLoader) add(p *part) error {
	opened, err := l.kind.open(p)
	if err != nil {
		return err
	}
	p.result.Columns = opened.columns.Named(opened.table)
	p.rejects.table = opened.table
	l.parts = append(l.parts, &tablePart{part: p, each: opened.each})
	return nil
}

// read gives accept each good row with its tag, and rejects the others. An error from accept is not the file's.
func (l *tableLoader) read(ctx context.Context, file *tablePart, accept func(r *row, tag int64) error) error {
	l.im.beginReading(file.part)
	result := file.part.result
	var acceptErr error
	err := file.each(func(r *row) error {
		tag := file.firstTag + int64(result.Read)
		result.Read++
		if r.reject != nil {
			return file.part.rejectRow(r)
		}
		acceptErr = accept(r, tag)
		if acceptErr != nil {
			return acceptErr
		}
		return ctx.Err()
	})
	if acceptErr != nil {
		return acceptErr
	}
	if err != nil {
		return fmt.Errorf("%s: %w", result.Name, err)
	}
	return nil
}

func (l *tableLoader) preview(ctx context.Context) error {
	for _, file := range l.parts {
		err := l.read(ctx, file, func(r *row, _ int64) error {
			if file.part.wantsPreview() {
				file.part.addPreview(r.source)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *tableLoader) load(ctx context.Context, shop *storage.Shop) error {
	return l.kind.load(ctx, shop, func(to destination) error { return l.write(ctx, to) })
}

func (l *tableLoader) write(ctx context.Context, to destination) error {
	refused := make(refusals)
	documents := to.repository.NewWriter(ctx, storage.Outcomes{OnSuccess: l.noteStored, OnRefusal: refused.note})
	defer documents.Close()

	writer := newRowWriter(documents, to.guard)
	accept := func(r *row, tag int64) error { return writer.write(ctx, r, tag) }
	var nextTag int64
	for _, file := range l.parts {
		file.firstTag = nextTag
		if err := l.read(ctx, file, accept); err != nil {
			return err
		}
		// A later file's rows replace this one's.
		if err := writer.flush(); err != nil {
			return err
		}
		nextTag += int64(file.part.result.Read)
	}
	l.im.result.Repeats += writer.overtaken
	return l.rejectRefused(refused)
}

func (l *tableLoader) noteStored(outcome cluster.Outcome) {
	if outcome.Existed {
		l.im.result.Repeats++
	}
}

// refusals has the reason for each row that the cluster refused, by its tag.
type refusals map[int64]error

// note ends the work unless the fault is the row's.
func (r refusals) note(outcome cluster.Outcome) error {
	if !outcome.Err.BadDocument() || len(r) == maxRefusals {
		return outcome.Err
	}
	r[outcome.Tag] = errors.New("the cluster refused it: " + outcome.Err.Reason)
	return nil
}

// rejectRefused reads the files again for the rows that the cluster refused, which spares keeping every row in flight.
func (l *tableLoader) rejectRefused(refused refusals) error {
	if len(refused) == 0 {
		return nil
	}
	for _, file := range l.parts {
		tag := file.firstTag
		err := file.each(func(r *row) error {
			r.reject = refused[tag]
			tag++
			if r.reject == nil {
				return nil
			}
			return file.part.rejectRow(r)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
