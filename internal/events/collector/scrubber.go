package collector

import (
	"context"
	"sync"

	"github.com/rs/zerolog"

	"recs/internal/base/advice"
	"recs/internal/events/datadir"
	"recs/internal/storage"
)

// scrubber erases forgotten customers from a running collector's files. It belongs to the feeder's goroutine.
type scrubber struct {
	collector *Collector
	registry  *registry
	cancel    context.CancelFunc
	running   sync.WaitGroup
}

// begin scrubs the queue and what is set aside, which only the feeder may touch, and leaves the archive, which
// may be large, to the background. Requests must go by the tombstones already. A scrub under way starts afresh.
func (s *scrubber) begin(ctx context.Context, tombstones *storage.Tombstones) {
	s.stop()
	if len(tombstones.Hashes) == 0 {
		s.registry.endScrub(tombstones.ForgetRevision, nil)
		return
	}
	s.registry.beginScrub()
	dataDir := s.collector.options.DataDir
	match := datadir.NewMatcher(tombstones.IsForgotten, s.collector.options.Events.CustomerPath())
	var scrubbed datadir.Scrubbed
	if err := s.scrubWaiting(match); err != nil {
		scrubbed.Miss(dataDir, err)
	}

	ctx, s.cancel = context.WithCancel(ctx)
	s.running.Go(func() {
		scrubbed.Add(s.collector.scrubArchives(ctx, match))
		s.registry.countErased(scrubbed.Erased)
		if ctx.Err() != nil {
			return
		}
		// These are stored as text, for `recs forget` and `recs status` to print.
		unreached := scrubbed.WordUnreached(advice.AsFlag)
		for _, file := range unreached {
			zerolog.Ctx(ctx).Error().Str("file", file).Msg("cannot erase forgotten customers")
		}
		s.registry.endScrub(tombstones.ForgetRevision, unreached)
	})
}

func (s *scrubber) scrubWaiting(match datadir.Matcher) error {
	writer := s.collector.writer
	if err := writer.Roll(); err != nil {
		return err
	}
	if err := s.collector.queue.Scrub(match); err != nil {
		return err
	}
	return writer.SetAside().Scrub(match)
}

// stop abandons the scrub under way, which the next start then repeats.
func (s *scrubber) stop() {
	if s.cancel != nil {
		s.cancel()
	}
	s.running.Wait()
}
