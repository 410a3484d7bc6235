// Package pause waits without outliving a context.
package pause

import (
	"context"
	"time"
)

// For waits for a length of time, or returns why ctx ended.
func For(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
