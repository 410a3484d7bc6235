package pivots

import (
	"context"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/base/advice"
	"recs/internal/base/pause"
	"recs/internal/cluster"
	"recs/internal/storage"
)

const (
	pollEvery = 200 * time.Millisecond
	// stallLimit is how long a transform may go without a sign of work.
	stallLimit = 5 * time.Minute
	// mostStarts gives one that has failed a second chance.
	mostStarts = 2
)

// await starts a transform if need be, and polls it until done.
func await(
	ctx context.Context, transform cluster.Transform, done func(cluster.TransformStats) bool,
) (cluster.TransformStats, error) {
	minder := minder{transform: transform}
	for {
		stats, err := transform.Stats(ctx)
		if err != nil || done(stats) {
			return stats, err
		}
		if err := minder.keepGoing(ctx, stats); err != nil {
			return stats, err
		}
		if err := pause.For(ctx, pollEvery); err != nil {
			return stats, err
		}
	}
}

// minder looks after a transform that has work left.
type minder struct {
	transform cluster.Transform
	silence   storage.Silence[cluster.TransformStats]
	starts    int
}

func (m *minder) keepGoing(ctx context.Context, stats cluster.TransformStats) error {
	id := m.transform.ID
	if m.silence.Since(stats) > stallLimit {
		return fmt.Errorf("the transform %s has been %s for %s with no progress: %s",
			id, stats.State, stallLimit, stats.Reason)
	}
	switch stats.State {
	case "":
		return fmt.Errorf("the transform %s is missing; run `recs setup`", id)
	case cluster.TransformIdle:
		m.transform.Nudge(ctx)
	case cluster.TransformFailed, cluster.TransformStopped:
		return m.restart(ctx, stats)
	}
	return nil
}

func (m *minder) restart(ctx context.Context, stats cluster.TransformStats) error {
	if m.starts == mostStarts {
		return advice.Errorf("the transform %s is %s: %s; mend the cause, or use %s",
			m.transform.ID, stats.State, stats.Reason, advice.Set("engine", "builtin"))
	}
	m.starts++
	if stats.State == cluster.TransformFailed {
		zerolog.Ctx(ctx).Warn().Str("reason", stats.Reason).Msgf("restarting the failed transform %s", m.transform.ID)
		if err := m.transform.Stop(ctx); err != nil {
			return err
		}
	}
	return m.transform.Start(ctx)
}
