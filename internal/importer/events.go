package importer

import (
	"context"
	"errors"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/events/summary"
	"recs/internal/ingest"
	"recs/internal/input"
	"recs/internal/store"
)

type events struct {
	*Import
	indexer *ingest.Indexer
	unit    unit
}

func newEvents(im *Import) *events {
	indexer := ingest.NewIndexer(store.Store{}, im.options.Events, im.options.Options)
	indexer.ImportID = im.result.ID
	return &events{Import: im, indexer: indexer}
}

func (l *events) open(p *part) error {
	if l.options.Replace {
		return errors.New("--replace is for orders and catalogues; take events out with `recs delete`")
	}
	isRecord := event.NewNormalizer(l.options.Events, l.options.Options).IsRecord
	p.each = func(visit func(*unit) error) error {
		return p.file.Records(l.options.Options, isRecord, func(record input.Record) error {
			return visit(l.unitOf(record))
		})
	}
	return l.options.Events.Check()
}

func (l *events) unitOf(record input.Record) *unit {
	u := &l.unit
	if *u = (unit{line: record.Line, err: record.Err, record: record.JSON}); u.err == nil {
		var indexed bool
		u.Item, indexed, u.err = l.indexer.Item(record.JSON)
		u.skip = !indexed
	}
	return u
}

func (l *events) begin(ctx context.Context, s store.Store) (cluster.BulkOptions, error) {
	l.indexer.Store = s
	return l.indexer.BulkOptions(nil), l.indexer.Reload(ctx)
}

func (l *events) finish(ctx context.Context, s store.Store) error {
	return summary.Update(ctx, s, ingest.SummaryWait)
}
