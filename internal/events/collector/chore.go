package collector

import (
	"context"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/base/pause"
)

const (
	// gatherFor lets a trickle of events share requests.
	gatherFor    = 100 * time.Millisecond
	longestRetry = time.Minute
)

// chore is work that is done over and over.
type chore struct {
	// what completes the sentence "cannot ...".
	what  string
	every time.Duration
	// wake, if set, asks for the work before it is due.
	wake <-chan struct{}
	do   func(context.Context) error
}

// repeat logs a failure once, until it passes.
func (c chore) repeat(ctx context.Context) {
	failing := false
	for ctx.Err() == nil {
		err := c.do(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			zerolog.Ctx(ctx).Warn().Err(err).Msg("cannot " + c.what)
		}
		failing = err != nil
		if failing {
			_ = pause.For(ctx, min(c.every, longestRetry))
			continue
		}
		select {
		case <-ctx.Done():
		case <-time.After(c.every):
		case <-c.wake:
			_ = pause.For(ctx, gatherFor)
		}
	}
}
