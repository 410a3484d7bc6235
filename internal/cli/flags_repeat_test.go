package cli

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAScheduleTakesADayOrAWeekdayAsCronDoes(t *testing.T) {
	flags := repeatFlags{schedule: "0 3 15 * MON", minGap: time.Minute}
	when, err := flags.repetition()
	require.NoError(t, err)

	sunday := time.Date(2026, 3, 1, 12, 0, 0, 0, time.Local)
	monday := time.Date(2026, 3, 2, 3, 0, 0, 0, time.Local)
	assert.WithinDuration(t, monday, when.schedule(sunday), 0)
	assert.Zero(t, when.minGap, "a scheduled sync puts nothing off")
}
