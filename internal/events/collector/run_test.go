package collector

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/retention"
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
