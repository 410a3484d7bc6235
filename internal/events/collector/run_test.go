package collector

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/retention"
	"recs/internal/events/summary"
	"recs/internal/storage"
)

func TestAMonthThatWasNotDroppedIsLeftAloneForADay(t *testing.T) {
	options := inFolder(t.TempDir())
	options.Retention = 365 * 24 * time.Hour
	options.Install = func(context.Context) error { return assert.AnError }
	c := open(t, options)

	c.refusedDrop = failure{at: time.Now().Add(-23 * time.Hour), err: retention.ErrNotDropped}
	require.ErrorIs(t, c.expire(t.Context()), retention.ErrNotDropped)

	c.refusedDrop.at = time.Now().Add(-25 * time.Hour)
	require.ErrorIs(t, c.expire(t.Context()), assert.AnError, "it must have begun again")
}

type fakeSummariser struct {
	backlog   summary.Backlog
	updates   int
	updateErr error
}

func (f *fakeSummariser) Backlog(context.Context) (summary.Backlog, error) {
	return f.backlog, nil
}

func (f *fakeSummariser) Update(context.Context) error {
	f.updates++
	return f.updateErr
}

func TestABacklogIsTakenOverOnceItStandsStill(t *testing.T) {
	c := open(t, inFolder(t.TempDir()))
	var summariser fakeSummariser
	for _, events := range []int64{0, 0, 5, 9} {
		summariser.backlog.Events = events
		require.NoError(t, c.takeOverBacklog(t.Context(), &summariser))
	}
	assert.Zero(t, summariser.updates)

	require.NoError(t, c.takeOverBacklog(t.Context(), &summariser))
	assert.Equal(t, 1, summariser.updates)

	summariser.updateErr = storage.ErrBusy
	require.NoError(t, c.takeOverBacklog(t.Context(), &summariser), "the lease's holder is at work on it")

	summariser.updateErr = assert.AnError
	require.ErrorIs(t, c.takeOverBacklog(t.Context(), &summariser), assert.AnError)
}
