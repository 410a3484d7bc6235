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
	// lostLimit is how long an idle transform may go without a try, though it is nudged. Its frequency is far shorter.
	lostLimit = 30 * time.Second
	// The pause after a failed try doubles between these, so that ten failures span three minutes.
	firstBackOff, longestBackOff = time.Second, 30 * time.Second
)

// transform is a cluster.Transform.
type transform interface {
	Stats(ctx context.Context) (cluster.TransformStats, error)
	Start(ctx context.Context) error
	Stop(ctx context.Context) error
	Nudge(ctx context.Context)
}

// await starts a transform if need be, and polls it until done.
func await(
	ctx context.Context, transform cluster.Transform, done func(cluster.TransformStats) bool,
) (cluster.TransformStats, error) {
	minder := minder{id: transform.ID, transform: transform}
	return minder.await(ctx, done)
}

// minder looks after a transform that has work left.
type minder struct {
	id        string
	transform transform
	progress  storage.Silence[cluster.TransformStats]
	tries     storage.Silence[cluster.TransformStats]
	backOff   backOff
	starts    int
}

func (m *minder) await(ctx context.Context, done func(cluster.TransformStats) bool) (cluster.TransformStats, error) {
	for {
		stats, err := m.transform.Stats(ctx)
		if err != nil || done(stats) {
			return stats, err
		}
		if err := m.keepGoing(ctx, stats); err != nil {
			return stats, err
		}
		if err := pause.For(ctx, pollEvery); err != nil {
			return stats, err
		}
	}
}

func (m *minder) keepGoing(ctx context.Context, stats cluster.TransformStats) error {
	progress := stats
	progress.Tries = 0
	if m.progress.Since(progress) > stallLimit {
		return fmt.Errorf("the transform %s has been %s for %s with no progress: %s",
			m.id, stats.State, stallLimit, stats.Reason)
	}
	sinceLastTry := m.tries.Since(stats)
	m.backOff.note(stats.Failures)

	switch stats.State {
	case "":
		return fmt.Errorf("the transform %s is missing; run `recs setup`", m.id)
	case cluster.TransformFailed, cluster.TransformStopped:
		return m.restart(ctx, stats)
	case cluster.TransformIdle:
		if stats.Failures == 0 && sinceLastTry > lostLimit {
			// A forced stop, by anyone, can cost the next task its place in the schedule.
			stats.Reason = "the cluster does not schedule it"
			return m.restart(ctx, stats)
		}
		if m.backOff.isOver() {
			m.transform.Nudge(ctx)
		}
	}
	return nil
}

func (m *minder) restart(ctx context.Context, stats cluster.TransformStats) error {
	if m.starts == mostStarts {
		return advice.Errorf("the transform %s is %s: %s; mend the cause, or use %s",
			m.id, stats.State, stats.Reason, advice.Set("engine", "builtin"))
	}
	m.starts++
	m.tries = storage.Silence[cluster.TransformStats]{}
	if stats.State != cluster.TransformStopped {
		zerolog.Ctx(ctx).Warn().Str("reason", stats.Reason).Msgf("restarting the transform %s", m.id)
		if err := m.transform.Stop(ctx); err != nil {
			return err
		}
	}
	return m.transform.Start(ctx)
}

// backOff spaces the nudges of a transform whose tries fail, since each uses up one of the few that are allowed.
// The cluster's own back-off will not do: it grows to a quarter of an hour, and outlasts the trouble.
type backOff struct {
	failures int64
	length   time.Duration
	until    time.Time
}

func (b *backOff) note(failures int64) {
	if failures < b.failures {
		*b = backOff{}
	}
	if failures > b.failures {
		b.length = min(max(2*b.length, firstBackOff), longestBackOff)
		b.until = time.Now().Add(b.length)
	}
	b.failures = failures
}

func (b *backOff) isOver() bool {
	return !time.Now().Before(b.until)
}
