package importer

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"recs/internal/base/advice"
	"recs/internal/events/delivery"
	"recs/internal/events/normalize"
	"recs/internal/events/placement"
	"recs/internal/files/eventfile"
	"recs/internal/files/input"
	"recs/internal/storage"
)

func (im *Import) checkEventOptions() error {
	if im.options.Replace {
		return advice.Errorf("%s is for orders and catalogues; take events out with %s",
			replaceOption, advice.Run("delete"))
	}
	return im.options.Events.Check()
}

func (im *Import) deliveryOptions() delivery.Options {
	return delivery.Options{
		Events:   im.options.Events,
		Input:    im.options.Options,
		ImportID: im.result.ID,
		// Whoever names an archive's files to import means all that is in them.
		RestoreDeleted: true,
	}
}

// isEvent tells an event from a wrapper of events.
func (im *Import) isEvent() input.IsRecord {
	return normalize.New(im.options.Events, im.options.Options).IsRecord
}

func (im *Import) noteDelivered(counts delivery.Counts) {
	im.result.Repeats += counts.Repeats
	im.result.NotIndexed += counts.NotIndexed
}

// eventLoader imports events. It is the delivery.Source of their files.
type eventLoader struct {
	im *Import
	// parts are numbered as in delivery.Record.File.
	parts []*eventPart
}

// eventPart is a file of events.
type eventPart struct {
	part *part
	// table is nil for JSON.
	table *eventfile.File
	tally *eventTally
	// bad counts its rejects, but for the events that only wait for their index.
	bad int
	// refusedRows has the reason for each rejected row of a table, by its line.
	refusedRows map[int]string
}

func (l *eventLoader) add(p *part) error {
	if err := l.im.checkEventOptions(); err != nil {
		return err
	}
	file := &eventPart{part: p, tally: newEventTally(), refusedRows: make(map[int]string)}
	isTable, err := l.isTable(p.file)
	if err != nil {
		return err
	}
	if isTable {
		file.table, err = eventfile.Open(p.file, l.im.options.Options, l.im.options.Events)
		if err != nil {
			return err
		}
		p.result.Columns = file.table.Columns.Named(file.table.Table)
		p.rejects.table = file.table.Table
	}
	l.parts = append(l.parts, file)
	return l.checkUseful(file)
}

// isTable does not hold for a log of JSON that begins with something else, such as a line that was cut off.
func (l *eventLoader) isTable(file *input.File) (bool, error) {
	isJSON, err := file.IsJSON(l.im.options.Options)
	if err != nil || isJSON || isEmpty(file) {
		return false, err
	}
	const searchedLines = 1000
	hasRecord := false
	// A table that is no text, such as a workbook, fails here and has no record.
	_ = file.Records(l.im.options.Options, l.im.isEvent(), func(record input.Record) error {
		hasRecord = record.Err == nil
		if hasRecord || record.Line > searchedLines {
			return input.ErrStop
		}
		return nil
	})
	return !hasRecord, nil
}

func isEmpty(file *input.File) bool {
	err := file.Bytes(func(content *bufio.Reader) error {
		_, err := content.Peek(1)
		return err
	})
	return errors.Is(err, io.EOF)
}

// records visits a file's records, each with its row if the file is a table.
func (l *eventLoader) records(file *eventPart, visit func(*input.Row, input.Record) error) error {
	if file.table != nil {
		return file.table.Each(visit)
	}
	return file.part.file.Records(l.im.options.Options, l.im.isEvent(), func(record input.Record) error {
		return visit(nil, record)
	})
}

// each visits the records of every file. An error from visit is not the file's.
func (l *eventLoader) each(visit func(delivery.Record) error) error {
	for number, file := range l.parts {
		l.im.beginReading(file.part)
		var visitErr error
		err := l.records(file, func(_ *input.Row, record input.Record) error {
			visitErr = visit(delivery.Record{Record: record, File: number})
			return visitErr
		})
		if visitErr != nil {
			return visitErr
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file.part.result.Name, err)
		}
	}
	return nil
}

// observe counts a batch as its members, since each of them is imported or rejected.
func (l *eventLoader) observe(record delivery.Record, prepared delivery.Prepared, reason error) {
	file := l.parts[record.File]
	file.part.result.Read++
	if reason == nil {
		file.tally.note(prepared)
	}
}

func (l *eventLoader) summarise() {
	for _, file := range l.parts {
		var columns []string
		if file.table != nil {
			columns = file.table.Mapped
		}
		file.part.result.Events = file.tally.result(l.im.options.Events.Fields, columns)
	}
}

// Feed implements delivery.Source.
func (l *eventLoader) Feed(ctx context.Context, sink delivery.Sink) error {
	return l.each(func(record delivery.Record) error { return sink.Add(ctx, record) })
}

// Keep implements delivery.Source. It keeps all the refusals before it gives up on any file.
func (l *eventLoader) Keep(_ context.Context, refusals []delivery.Refusal) error {
	for _, refusal := range refusals {
		l.parts[refusal.File].reject(refusal)
	}
	for _, refusal := range refusals {
		file := l.parts[refusal.File]
		if err := file.part.stopIfHopeless(file.bad); err != nil {
			return fmt.Errorf("%s: %w", file.part.result.Name, err)
		}
	}
	return nil
}

func (file *eventPart) reject(refusal delivery.Refusal) {
	if !refusal.Blocked {
		file.bad++
	}
	if file.table == nil {
		file.part.rejectEvent(refusal)
		return
	}
	reason := advice.Word(refusal.Reason, file.part.spelling)
	file.part.countReject(refusal.Line, reason)
	file.refusedRows[refusal.Line] = reason
}

// saveRefusedRows reads a table again for its rejected rows, which spares keeping every row in flight.
func (file *eventPart) saveRefusedRows() {
	if len(file.refusedRows) == 0 {
		return
	}
	err := file.table.Table.Each(func(from *input.Row) error {
		if reason, refused := file.refusedRows[from.Line]; refused {
			file.part.rejects.writeRow(&row{from: from}, reason)
			delete(file.refusedRows, from.Line)
		}
		if len(file.refusedRows) == 0 {
			return input.ErrStop
		}
		return nil
	})
	if err != nil {
		file.part.result.RejectsTrouble = err.Error()
	}
}

func (l *eventLoader) preview(ctx context.Context) error {
	defer l.summarise()
	preparer := delivery.NewPreparer(l.im.deliveryOptions())
	return l.each(func(record delivery.Record) error {
		return preparer.Each(record.Record, func(read input.Record, prepared delivery.Prepared, reason error) error {
			l.observe(record, prepared, reason)
			if reason != nil {
				refused := delivery.Record{Record: read, File: record.File}
				return l.Keep(ctx, []delivery.Refusal{{Record: refused, Reason: reason}})
			}
			p := l.parts[record.File].part
			if prepared.Verdict != delivery.Store {
				l.im.result.NotIndexed++
			} else if p.wantsPreview() {
				p.addPreview(storage.AppendEvent(nil, prepared.Event))
			}
			return ctx.Err()
		})
	})
}

func (l *eventLoader) load(ctx context.Context, shop *storage.Shop) error {
	options := l.im.deliveryOptions()
	options.Observe = l.observe
	counts, err := delivery.Once(ctx, shop, "import", placement.NewCatalog(shop), options, l)
	l.im.noteDelivered(counts)
	l.summarise()
	for _, file := range l.parts {
		file.saveRefusedRows()
	}
	return err
}
