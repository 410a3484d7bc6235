package collector

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rs/zerolog"

	"recs/internal/cluster"
	"recs/internal/events/archive"
	"recs/internal/events/summary"
	"recs/internal/ingest"
	"recs/internal/input"
	"recs/internal/setup"
	"recs/internal/store"
)

const (
	// gatherFor lets a trickle of events share requests.
	gatherFor = 100 * time.Millisecond
	// reloadEvery bounds how long a new tombstone goes unseen.
	reloadEvery    = time.Second
	verifyEvery    = 10 * time.Second
	summariseEvery = 5 * time.Second
	expireEvery    = time.Hour
	// drainLimit bounds the last indexing at shutdown; what is left waits in the queue.
	drainLimit = 5 * time.Second
)

// Run indexes, summarises and expires until ctx ends, then closes the archive.
// Stop calling Accept first, or its callers get ErrUnavailable.
func (c *Collector) Run(ctx context.Context) error {
	feeder := &feeder{Collector: c, queue: c.writer.Queue(), indexer: ingest.NewIndexer(c.store, c.options.Events, input.Options{})}
	c.unsummarised.Store(true)
	var loops sync.WaitGroup
	loops.Go(func() { repeat(ctx, "summarise events", summariseEvery, nil, c.summarise) })
	loops.Go(func() { repeat(ctx, "expire old events", expireEvery, nil, c.expire) })
	repeat(ctx, "index events; they wait in the archive", reloadEvery, feeder.queue.Changed(), feeder.feed)
	loops.Wait()

	closeErr := c.writer.Close()
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainLimit)
	defer cancel()
	c.store = c.store.Impatient()
	feeder.indexer.Store = c.store
	if err := feeder.feed(last); err != nil && c.Backlog() > 0 {
		zerolog.Ctx(ctx).Warn().Int64("bytes", c.Backlog()).Msg("some events are not indexed yet; the next start goes on with them")
	} else if err == nil {
		// Whatever is cut short here, a report owns up to and the next start finishes.
		_ = c.summarise(last)
	}
	return errors.Join(closeErr, c.writer.Release())
}

// repeat runs work now, then after each pause or wake-up. It logs a failure once until it passes.
func repeat(ctx context.Context, what string, pause time.Duration, wake <-chan struct{}, work func(context.Context) error) {
	for failing := false; ctx.Err() == nil; {
		err := work(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			zerolog.Ctx(ctx).Warn().Err(err).Msg("cannot " + what)
		}
		if failing = err != nil; failing {
			_ = store.Sleep(ctx, min(pause, time.Minute))
			continue
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		case <-wake:
			_ = store.Sleep(ctx, gatherFor)
		}
	}
}

// feeder moves events from the queue to the cluster.
type feeder struct {
	*Collector
	queue    *archive.Queue
	indexer  *ingest.Indexer
	verified time.Time
}

func (f *feeder) feed(ctx context.Context) error {
	if err := f.prepare(ctx); err != nil {
		return err
	}
	log := zerolog.Ctx(ctx)
	options := f.indexer.BulkOptions(func(outcome cluster.Outcome) error {
		log.Error().Str("id", outcome.ID).Str("reason", outcome.Err.Reason).Msg("the cluster refused an event; it is in the archive")
		return nil
	})
	return f.queue.Drain(func(lines string) error {
		if err := f.prepare(ctx); err != nil {
			return err
		}
		defer f.unsummarised.Store(true)
		return f.store.Write(ctx, options, func(bulk *cluster.Bulk) error {
			bad, err := f.indexer.AddLines(bulk, lines)
			if bad > 0 {
				log.Error().Int("lines", bad).Msg("archived lines are damaged, or no events under today's configuration; `recs replay` tries them again")
			}
			return err
		})
	})
}

// prepare makes sure of the template, without which a write would make an unmarked index, and of the tombstones.
func (f *feeder) prepare(ctx context.Context) error {
	if time.Since(f.verified) > verifyEvery {
		if _, err := setup.Ensure(ctx, f.store, f.options.Layout); err != nil {
			return err
		}
		f.verified = time.Now()
	}
	if err := f.indexer.Reload(ctx); err != nil {
		return err
	}
	if forgotten := f.indexer.Forgotten; !slices.Equal(forgotten.Hashes, f.forgotten.Load().Hashes) {
		f.forgotten.Store(&forgotten)
		if saved, err := json.Marshal(forgotten); err == nil {
			_ = os.WriteFile(f.tombstonesPath(), saved, 0o600)
		}
	}
	return nil
}

func (c *Collector) summarise(ctx context.Context) error {
	if _, err := setup.Open(ctx, c.store); errors.Is(err, store.ErrNotInstalled) {
		return nil
	} else if err != nil || !c.unsummarised.Swap(false) {
		return err
	}
	// The wait outlasts a lease that a killed process left.
	err := summary.Update(ctx, c.store, 2*store.DefaultLapse)
	if err != nil {
		c.unsummarised.Store(true)
	}
	return err
}

func (c *Collector) expire(ctx context.Context) error {
	log := zerolog.Ctx(ctx)
	if keep := c.options.ArchiveRetention; keep > 0 {
		deleted, err := archive.Expire(archive.Dir(c.options.DataDir), time.Now().Add(-keep))
		if err != nil {
			return err
		} else if deleted > 0 {
			log.Info().Int("files", deleted).Msg("deleted archive files past --archive-retention")
		}
	}
	if c.options.Retention == 0 {
		return nil
	}
	dropped, err := ingest.Expire(ctx, c.store, time.Now().Add(-c.options.Retention))
	if len(dropped) > 0 {
		log.Info().Strs("indices", dropped).Msg("deleted indices past --retention")
	}
	return err
}
