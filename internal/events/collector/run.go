package collector

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/events/retention"
	"recs/internal/events/summary"
	"recs/internal/storage"
)

const (
	// feedEvery bounds how long an erasure waits for an idle collector.
	feedEvery      = 500 * time.Millisecond
	publishEvery   = 2 * time.Second
	summariseEvery = 5 * time.Second
	expireEvery    = time.Hour
	redropAfter    = 24 * time.Hour
	relistenAfter  = time.Second
	// drainLimit bounds the last indexing at shutdown; what is left waits in the queue.
	drainLimit = 5 * time.Second
	leaveLimit = time.Second
)

// Run listens, indexes, summarises and expires until ctx ends, then closes the archive.
// Stop calling Accept first, or its callers get ErrUnavailable.
func (c *Collector) Run(ctx context.Context) error {
	registry := newRegistry(c)
	scrubber := &scrubber{collector: c, registry: registry}
	feeder := &feeder{collector: c, registry: registry, scrubber: scrubber}
	c.unsummarised.Store(true)

	chores := []chore{
		{what: "index events; they wait in the archive", every: feedEvery, wake: c.queue.Changed(), do: feeder.feed},
		{what: "tell the cluster of this collector", every: publishEvery, wake: registry.changed, do: registry.publish},
		{what: "summarise events", every: summariseEvery, do: c.summarise},
		{what: "expire old events", every: expireEvery, do: c.expire},
		{what: "expire old archive files", every: expireEvery, do: c.expireArchives},
	}
	if c.uploader != nil {
		upload := chore{what: "upload archive files; they wait here", every: uploadEvery, do: c.uploader.Upload}
		chores = append(chores, upload)
	}
	for _, listener := range c.options.Listeners {
		listen := func(ctx context.Context) error { return listener.Listen(ctx, c) }
		chores = append(chores, chore{what: "listen for " + listener.Name(), every: relistenAfter, do: listen})
	}
	var running sync.WaitGroup
	for _, chore := range chores {
		running.Go(func() { chore.repeat(ctx) })
	}
	running.Wait()

	c.drain(context.WithoutCancel(ctx), feeder)
	closeErr := c.writer.Close()
	scrubber.stop()
	c.uploadRest(context.WithoutCancel(ctx))
	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveLimit)
	defer cancel()
	feeder.close(leaving)
	registry.stopped()
	// If this fails, others find out from the collector's silence.
	_ = registry.publish(leaving)
	return errors.Join(closeErr, c.writer.Release())
}

// drain gives the events that were accepted last a few seconds to be indexed.
func (c *Collector) drain(ctx context.Context, feeder *feeder) {
	ctx, cancel := context.WithTimeout(ctx, drainLimit)
	defer cancel()
	if err := c.indexRest(ctx, feeder); err != nil {
		if backlog := c.writer.Backlog(); backlog > 0 {
			zerolog.Ctx(ctx).Warn().Int64("bytes", backlog).
				Msg("some events are not indexed yet; the next start goes on with them")
		}
		return
	}
	// Whatever is cut short here, a report owns up to and the next start finishes.
	_ = c.summarise(ctx)
}

func (c *Collector) indexRest(ctx context.Context, feeder *feeder) error {
	// Asking first spares waiting out the limit on a cluster that is down.
	if _, err := c.shop.Impatient().Installation.Version(ctx); err != nil {
		return err
	}
	if err := c.writer.Roll(); err != nil {
		return err
	}
	return feeder.feed(ctx)
}

func (c *Collector) summarise(ctx context.Context) error {
	installed, err := c.shop.Installation.Load(ctx)
	if err != nil || installed.Format != storage.Format || installed.NeedsMigration() {
		// The feeder installs and migrates, and tells of what it cannot.
		return err
	}
	// The wait outlasts a lease that a killed process left.
	summariser := summary.New(c.shop, 2*storage.DefaultLapse)
	if indexed := c.unsummarised.Swap(false); !indexed {
		return c.takeOverBacklog(ctx, summariser)
	}
	err = summariser.Update(ctx)
	if err != nil {
		c.unsummarised.Store(true)
	}
	return err
}

// backlogKeeper tells how far the summaries are behind, and catches them up.
type backlogKeeper interface {
	Backlog(ctx context.Context) (summary.Backlog, error)
	Update(ctx context.Context) error
}

// takeOverBacklog finishes what another process left undone. While
// the backlog changes or the lease is held, that one is still at work.
func (c *Collector) takeOverBacklog(ctx context.Context, summariser backlogKeeper) error {
	backlog, err := summariser.Backlog(ctx)
	if err != nil {
		return err
	}
	standsStill := backlog == c.lastBacklog
	c.lastBacklog = backlog
	if backlog.IsEmpty() || !standsStill {
		return nil
	}
	err = summariser.Update(ctx)
	if errors.Is(err, storage.ErrBusy) {
		return nil
	}
	return err
}

// failure is one that is remembered, so that what failed is not tried again at once.
type failure struct {
	at  time.Time
	err error
}

func (c *Collector) expire(ctx context.Context) error {
	if c.options.Retention == 0 {
		return nil
	}
	if time.Since(c.refusedDrop.at) < redropAfter {
		return c.refusedDrop.err
	}
	if err := c.options.Install(ctx); err != nil {
		return err
	}
	dropped, err := retention.Expire(ctx, c.shop, time.Now().Add(-c.options.Retention))
	if errors.Is(err, retention.ErrNotDropped) {
		err = fmt.Errorf("%w (this is tried again in a day, or after a restart)", err)
		c.refusedDrop = failure{at: time.Now(), err: err}
	}
	if len(dropped) > 0 {
		zerolog.Ctx(ctx).Info().Strs("months", dropped).Msg("deleted indexed events past their retention")
	}
	return err
}
