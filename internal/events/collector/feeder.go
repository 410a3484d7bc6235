package collector

import (
	"context"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/events/delivery"
	"recs/internal/storage"
)

const (
	installEvery = 10 * time.Second
	// The events that were set aside are tried every few seconds, or for a twentieth of the time if they are many.
	leastRetryGap = 5 * time.Second
	restPerRetry  = 20
)

// feeder moves events from the data folder to the cluster. It belongs to one goroutine.
type feeder struct {
	collector *Collector
	registry  *registry
	scrubber  *scrubber
	deliverer *delivery.Deliverer

	installedAt time.Time
	// tombstones are those that requests and the folder were last brought into line with.
	tombstones *storage.Tombstones
	retryAt    time.Time
}

// feed delivers all that waits.
func (f *feeder) feed(ctx context.Context) error {
	for {
		delivered, err := f.step(ctx)
		if err != nil {
			// Whatever it was, the shop may have been torn down or restored.
			f.installedAt = time.Time{}
			return err
		}
		if !delivered {
			return nil
		}
	}
}

func (f *feeder) step(ctx context.Context) (delivered bool, err error) {
	if err := f.connect(ctx); err != nil {
		return false, err
	}
	if err := f.followTombstones(ctx); err != nil {
		return false, err
	}
	if err := f.retrySetAside(ctx); err != nil {
		return false, err
	}
	return f.deliverQueued(ctx)
}

// connect makes sure of the template, without which a write would make an index that recs does not know for its own.
func (f *feeder) connect(ctx context.Context) error {
	options := f.collector.options
	if time.Since(f.installedAt) > installEvery {
		if err := options.Install(ctx); err != nil {
			return err
		}
		if err := f.registry.register(ctx); err != nil {
			return err
		}
		f.installedAt = time.Now()
	}
	if f.deliverer != nil {
		return f.deliverer.KeepUp(ctx)
	}
	deliverer, err := delivery.Start(ctx, f.collector.shop, "collector", options.Catalog,
		delivery.Options{Events: options.Events})
	f.deliverer = deliverer
	return err
}

// followTombstones stops archiving the customers who were just forgotten, and has them erased from the folder.
func (f *feeder) followTombstones(ctx context.Context) error {
	tombstones := f.deliverer.Tombstones()
	if tombstones == f.tombstones {
		return nil
	}
	f.collector.setTombstones(tombstones)
	if f.registry.needsScrub(tombstones) {
		f.scrubber.begin(ctx, tombstones)
		if err := f.recountSetAside(); err != nil {
			return err
		}
	}
	f.tombstones = tombstones
	return nil
}

func (f *feeder) recountSetAside() error {
	tally, err := f.collector.writer.SetAside().Tally()
	if err != nil {
		return err
	}
	f.collector.setAside.Store(&setAsideState{tally: tally, reason: f.collector.setAside.Load().reason})
	return nil
}

func (f *feeder) deliverQueued(ctx context.Context) (delivered bool, err error) {
	c := f.collector
	lines, err := c.queue.Peek()
	if err != nil || lines == "" {
		return false, err
	}
	before := c.setAside.Load()
	kept := &keeper{collector: c, setAside: *before}
	defer c.unsummarised.Store(true)
	if err := f.deliverer.Deliver(ctx, queueSource{keeper: kept, lines: lines}); err != nil {
		return false, err
	}
	c.setAside.Store(&kept.setAside)
	c.queue.Done(lines)
	if before.tally.Events == 0 && kept.setAside.tally.Events > 0 {
		zerolog.Ctx(ctx).Error().Str("reason", kept.setAside.reason).
			Msg("some events are set aside until their index takes writes again; the others are being indexed")
	}
	return true, nil
}

// retrySetAside moves the events that are still refused into new files.
func (f *feeder) retrySetAside(ctx context.Context) error {
	c := f.collector
	began := time.Now()
	if began.Before(f.retryAt) {
		return nil
	}
	files, err := c.writer.SetAside().Files()
	if err != nil || len(files) == 0 {
		return err
	}
	kept := &keeper{collector: c}
	storedBefore := f.deliverer.Counts().Stored
	if err := f.deliverer.Deliver(ctx, setAsideSource{keeper: kept, files: files}); err != nil {
		return err
	}
	if f.deliverer.Counts().Stored > storedBefore {
		c.unsummarised.Store(true)
	}
	if err := c.writer.SetAside().Remove(files); err != nil {
		return err
	}
	c.setAside.Store(&kept.setAside)
	f.retryAt = time.Now().Add(max(leastRetryGap, restPerRetry*time.Since(began)))
	return nil
}

// close ends the feeder's place among the shop's writers.
func (f *feeder) close(ctx context.Context) {
	if f.deliverer == nil {
		return
	}
	// If this fails, the next erasure strikes the collector off.
	_ = f.deliverer.Finish(ctx)
	f.deliverer.Close(ctx)
}
