package importer

import (
	"context"
	"fmt"

	"recs/internal/base/advice"
	"recs/internal/events/delivery"
	"recs/internal/events/normalize"
	"recs/internal/events/placement"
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
	// bad counts its rejects, but for the events that only wait for their index.
	bad int
}

func (l *eventLoader) add(p *part) error {
	if err := l.im.checkEventOptions(); err != nil {
		return err
	}
	l.parts = append(l.parts, &eventPart{part: p})
	return nil
}

// each visits the records of every file. An error from visit is not the file's.
func (l *eventLoader) each(visit func(delivery.Record) error) error {
	isEvent := l.im.isEvent()
	for number, file := range l.parts {
		p := file.part
		l.im.beginReading(p)
		var visitErr error
		err := p.file.Records(l.im.options.Options, isEvent, func(record input.Record) error {
			p.result.Read++
			visitErr = visit(delivery.Record{Record: record, File: number})
			return visitErr
		})
		if visitErr != nil {
			return visitErr
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.result.Name, err)
		}
	}
	return nil
}

// Feed implements delivery.Source.
func (l *eventLoader) Feed(ctx context.Context, sink delivery.Sink) error {
	return l.each(func(record delivery.Record) error { return sink.Add(ctx, record) })
}

// Keep implements delivery.Source. It keeps all the refusals before it gives up on any file.
func (l *eventLoader) Keep(_ context.Context, refusals []delivery.Refusal) error {
	for _, refusal := range refusals {
		file := l.parts[refusal.File]
		file.part.rejectEvent(refusal)
		if !refusal.Blocked {
			file.bad++
		}
	}
	for _, refusal := range refusals {
		file := l.parts[refusal.File]
		if err := file.part.stopIfHopeless(file.bad); err != nil {
			return fmt.Errorf("%s: %w", file.part.result.Name, err)
		}
	}
	return nil
}

func (l *eventLoader) preview(ctx context.Context) error {
	preparer := delivery.NewPreparer(l.im.deliveryOptions())
	return l.each(func(record delivery.Record) error {
		return preparer.Each(record.Record, func(read input.Record, prepared delivery.Prepared, reason error) error {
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
	counts, err := delivery.Once(ctx, shop, "import", placement.NewCatalog(shop), l.im.deliveryOptions(), l)
	l.im.noteDelivered(counts)
	return err
}
