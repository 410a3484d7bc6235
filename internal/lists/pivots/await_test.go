package pivots

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
)

// fakeTransform makes a try whenever it is started or nudged.
type fakeTransform struct {
	stats     cluster.TransformStats
	busyUntil time.Time
	// lostStarts is the number of its first starts that are never scheduled.
	lostStarts int
	starts     int
}

func (f *fakeTransform) Stats(context.Context) (cluster.TransformStats, error) {
	return f.stats, nil
}

func (f *fakeTransform) Start(ctx context.Context) error {
	f.starts++
	f.stats = cluster.TransformStats{State: cluster.TransformIdle}
	f.Nudge(ctx)
	return nil
}

func (f *fakeTransform) Stop(context.Context) error {
	f.stats = cluster.TransformStats{State: cluster.TransformStopped}
	return nil
}

func (f *fakeTransform) Nudge(context.Context) {
	if f.starts <= f.lostStarts {
		return
	}
	f.stats.Tries++
	if !time.Now().Before(f.busyUntil) {
		f.stats.Checkpoint++
		return
	}
	f.stats.Failures++
	if f.stats.Failures > 10 {
		f.stats.State = cluster.TransformFailed
		f.stats.Reason = "too busy"
	}
}

func TestATransformIsSeenThroughItsTroubles(t *testing.T) {
	cases := map[string]struct {
		busyFor    time.Duration
		lostStarts int
		wantStarts int
		wantWithin time.Duration
		wantError  string
	}{
		"none":              {wantStarts: 1, wantWithin: time.Second},
		"busy for a moment": {busyFor: 2 * time.Second, wantStarts: 1, wantWithin: 4 * time.Second},
		"busy for minutes":  {busyFor: 150 * time.Second, wantStarts: 1, wantWithin: 3 * time.Minute},
		"busy for good":     {busyFor: time.Hour, wantStarts: 2, wantWithin: 7 * time.Minute, wantError: "too busy"},
		"lost once":         {lostStarts: 1, wantStarts: 2, wantWithin: 35 * time.Second},
		"lost for good":     {lostStarts: 9, wantStarts: 2, wantWithin: 65 * time.Second, wantError: "not schedule"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				began := time.Now()
				fake := &fakeTransform{busyUntil: began.Add(c.busyFor), lostStarts: c.lostStarts}
				fake.stats.State = cluster.TransformStopped
				m := minder{id: "pivot", transform: fake}

				_, err := m.await(t.Context(), func(stats cluster.TransformStats) bool { return stats.Checkpoint > 0 })
				if c.wantError == "" {
					require.NoError(t, err)
				} else {
					require.ErrorContains(t, err, c.wantError)
				}
				assert.Equal(t, c.wantStarts, fake.starts)
				assert.Less(t, time.Since(began), c.wantWithin)
			})
		})
	}
}
