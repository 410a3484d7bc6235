package period_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/period"
)

func march(day int) time.Time {
	return time.Date(2026, time.March, day, 0, 0, 0, 0, time.UTC)
}

func TestTimeReadsDatesInTheZoneAndLengthsBackFromNow(t *testing.T) {
	zone, err := period.Zone(berlin)
	require.NoError(t, err)
	for text, want := range map[string]string{
		"now":                    "2026-03-10T00:00:00Z",
		"36h":                    "2026-03-08T12:00:00Z",
		"2026-03":                "2026-02-28T23:00:00Z",
		"2026-07-02":             "2026-07-01T22:00:00Z",
		"2026-03-02 09:00":       "2026-03-02T08:00:00Z",
		"2026-03-02T09:00:30Z":   "2026-03-02T09:00:30Z",
		"2026-03-02T09:00+05:30": "2026-03-02T03:30:00Z",
		// The clocks skip the first of these, and show the second twice.
		"2026-03-29T02:30": "2026-03-29T01:00:00Z",
		"2026-10-25T02:30": "2026-10-25T00:30:00Z",
	} {
		read, err := period.Time(text, zone, march(10))
		require.NoError(t, err, text)
		assert.Equal(t, want, read.UTC().Format(time.RFC3339), text)
	}
}

func TestParseSaysWhichPartIsWrong(t *testing.T) {
	for _, test := range []struct{ since, until, timezone, want string }{
		{since: "yesterday", want: `since: "yesterday" is not a time`},
		{until: "2026-02-30", want: `until: "2026-02-30" is not a time`},
		{timezone: "Mars/Olympus", want: "is not a name such as Europe/Berlin"},
		{timezone: "Local", want: "is not a name such as Europe/Berlin"},
		{since: "2026-03-02", until: "2026-03-02", want: "must be before until"},
	} {
		_, _, err := period.Parse(test.since, test.until, test.timezone, march(10))
		assert.ErrorContains(t, err, test.want)
	}
}

func TestAPeriodHoldsItsStartButNotItsEnd(t *testing.T) {
	span := period.Period{Since: march(2), Until: march(4)}
	assert.False(t, span.Holds(march(2).Add(-time.Nanosecond)))
	assert.True(t, span.Holds(march(2)))
	assert.False(t, span.Holds(march(4)))
	assert.True(t, period.Period{}.Holds(march(4)))

	assert.True(t, span.Overlaps(march(1), march(3)))
	assert.False(t, span.Overlaps(march(1), march(2)))
	assert.False(t, span.Overlaps(march(4), march(5)))
}

func TestWithinCutsAPeriodToBounds(t *testing.T) {
	span := period.Period{Since: march(2), Until: march(8)}
	assert.Equal(t, span, span.Within(period.Period{}))
	assert.Equal(t, span, period.Period{}.Within(span))
	assert.Equal(t, period.Period{Since: march(5), Until: march(8)}, span.Within(period.Period{Since: march(5)}))
	assert.Equal(t, period.Period{Since: march(2), Until: march(5)}, span.Within(period.Period{Until: march(5)}))
	assert.True(t, span.Within(period.Period{Since: march(9)}).Empty())
}

func TestAPeriodIsRoundedToWholeUnitsAndKeepsItsOpenEnds(t *testing.T) {
	cut := period.Period{Since: march(2).Add(time.Hour), Until: march(5).Add(time.Hour)}
	assert.Equal(t, period.Period{Since: march(3), Until: march(5)}, cut.Inward(period.Day))
	assert.Equal(t, period.Period{Since: march(2), Until: march(6)}, cut.Outward(period.Day))

	uncut := []period.Period{{}, {Since: march(2)}, {Until: march(5)}, {Since: march(2), Until: march(5)}}
	for _, whole := range uncut {
		assert.Equal(t, whole, whole.Inward(period.Day))
		assert.Equal(t, whole, whole.Outward(period.Day))
	}

	morning := period.Period{Since: march(2).Add(time.Hour), Until: march(2).Add(9 * time.Hour)}
	assert.True(t, morning.Inward(period.Day).Empty())
}
