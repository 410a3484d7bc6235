package importer

import (
	"context"
	"errors"
	"fmt"

	"recs/internal/events/delivery"
	"recs/internal/events/normalize"
	"recs/internal/events/placement"
	"recs/internal/files/input"
	"recs/internal/storage"
	"recs/internal/store"
)

// eventLoader imports events. It is the delivery.Source of their files.
type eventLoader struct {
	im    *Import
	parts []*part
	// bad counts each part's rejects, but for the events that only wait for their index.
	bad []int
}

func (im *Import) checkEventOptions() error {
	if im.options.Replace {
		return errors.New("--replace is for orders and catalogues; take events out with `recs delete`")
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

func (im *Import) noteDelivered(counts delivery.Counts) {
	im.result.Repeats += counts.Repeats
	im.result.NotIndexed += counts.NotIndexed
}

func (l *eventLoader) add(p *part) error {
	l.parts = append(l.parts, p)
	l.bad = append(l.bad, 0)
	return l.im.checkEventOptions()
}

// each visits the records of every file. An error from visit is not the file's.
func (l *eventLoader) each(visit func(delivery.Record) error) error {
	isEvent := normalize.New(l.im.options.Events, l.im.options.Options).IsRecord
	for number, p := range l.parts {
		l.im.beginReading(p)
		var visitErr error
		err := p.file.Records(l.im.options.Options, isEvent, func(record input.Record) error {
			p.Read++
			visitErr = visit(delivery.Record{Record: record, File: number})
			return visitErr
		})
		if visitErr != nil {
			return visitErr
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return nil
}

// Feed implements delivery.Source.
func (l *eventLoader) Feed(ctx context.Context, sink delivery.Sink) error {
	return l.each(func(record delivery.Record) error { return sink.Add(ctx, record) })
}

// Keep implements delivery.Source.
func (l *eventLoader) Keep(_ context.Context, refusals []delivery.Refusal) error {
	for _, refusal := range refusals {
		l.parts[refusal.File].rejectEvent(refusal)
		if !refusal.Blocked {
			l.bad[refusal.File]++
		}
	}
	for _, refusal := range refusals {
		p := l.parts[refusal.File]
		if err := p.stopIfHopeless(l.bad[refusal.File]); err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return nil
}

func (l *eventLoader) preview(ctx context.Context) error {
	preparer := delivery.NewPreparer(l.im.deliveryOptions())
	return l.each(func(record delivery.Record) error {
		prepared, err := preparer.Prepare(record.Record)
		switch p := l.parts[record.File]; {
		case err != nil:
			return l.Keep(ctx, []delivery.Refusal{{Record: record, Reason: err}})
		case prepared.Verdict != delivery.Store:
			l.im.result.NotIndexed++
		case p.wantsPreview():
			p.addPreview(storage.AppendEvent(nil, prepared.Event))
		}
		return ctx.Err()
	})
}

func (l *eventLoader) load(ctx context.Context, s store.Store) error {
	counts, err := delivery.Once(ctx, s.Shop(), "import", placement.NewCatalog(s.Shop()), l.im.deliveryOptions(), l)
	l.im.noteDelivered(counts)
	return err
}
