package delivery

import (
	"context"

	"recs/internal/events/summary"
	"recs/internal/privacy/guard"
	"recs/internal/storage"
)

// FreshCatalog is a catalogue that can be read again.
type FreshCatalog interface {
	Catalog
	// Refresh is called often, and should mostly do nothing.
	Refresh(ctx context.Context) error
}

// Deliverer stores the events of any source in one shop. It belongs to one goroutine.
type Deliverer struct {
	events     EventStore
	guard      Guard
	catalog    FreshCatalog
	preparer   *Preparer
	renew      bool
	hadFormat1 bool
	counts     Counts
}

// Start joins the shop's writers as doing a job. Close the deliverer.
func Start(
	ctx context.Context, shop *storage.Shop, job string, catalog FreshCatalog, options Options,
) (*Deliverer, error) {
	installed, err := shop.Installation.Load(ctx)
	if err != nil {
		return nil, err
	}
	joined, err := guard.Join(ctx, shop, job)
	if err != nil {
		return nil, err
	}
	d := New(shop.Events, joined, catalog, options)
	d.hadFormat1 = installed.HadFormat1
	return d, nil
}

// Once delivers a source that comes to an end, and leaves the summaries current. Its counts hold after a failure too.
func Once(
	ctx context.Context, shop *storage.Shop, job string, catalog FreshCatalog, options Options, source Source,
) (Counts, error) {
	d, err := Start(ctx, shop, job, catalog, options)
	if err != nil {
		return Counts{}, err
	}
	defer d.Close(ctx)
	if err := d.Deliver(ctx, source); err != nil {
		return d.Counts(), err
	}
	if err := d.Finish(ctx); err != nil {
		return d.Counts(), err
	}
	return d.Counts(), summary.New(shop, summary.DefaultWait).Update(ctx)
}

// New makes a deliverer of its parts.
func New(events EventStore, guard Guard, catalog FreshCatalog, options Options) *Deliverer {
	preparer := NewPreparer(options)
	preparer.Catalog = catalog
	return &Deliverer{events: events, guard: guard, catalog: catalog, preparer: preparer, renew: options.Renew}
}

// Deliver returns nil once all that the source had waiting is flushed.
func (d *Deliverer) Deliver(ctx context.Context, source Source) error {
	if err := d.Refresh(ctx); err != nil {
		return err
	}
	sink := newSink(ctx, d, source)
	defer sink.writer.Close()
	if err := source.Feed(ctx, sink); err != nil {
		return err
	}
	return sink.Flush(ctx)
}

// KeepUp sends no request unless an erasure waits for this writer. An idle deliverer needs it every second or so.
func (d *Deliverer) KeepUp(ctx context.Context) error {
	if !d.guard.Outdated() {
		return nil
	}
	return d.Refresh(ctx)
}

// Refresh takes up new tombstones and a new catalogue.
func (d *Deliverer) Refresh(ctx context.Context) error {
	if err := d.guard.Confirm(ctx); err != nil {
		return err
	}
	d.preparer.Tombstones = d.guard.Tombstones()
	return d.catalog.Refresh(ctx)
}

// Tombstones are those that deliveries honour. They must not be changed.
func (d *Deliverer) Tombstones() *storage.Tombstones {
	return d.guard.Tombstones()
}

// Counts cover every delivery so far.
func (d *Deliverer) Counts() Counts {
	return d.counts
}

// Finish ends the last delivery, so that no erasure waits for another.
func (d *Deliverer) Finish(ctx context.Context) error {
	return d.guard.Leave(ctx)
}

// Close releases the deliverer, finished or not.
func (d *Deliverer) Close(ctx context.Context) {
	d.guard.Close(ctx)
}
