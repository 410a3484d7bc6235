package period_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/period"
)

func TestDurationReadsEveryUnit(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0":      0,
		"90s":    90 * time.Second,
		"12m":    12 * time.Minute,
		"1h30m":  90 * time.Minute,
		"1.5d":   36 * time.Hour,
		"2w":     14 * period.Day,
		"1mo":    730 * time.Hour,
		"12mo":   365 * period.Day,
		"1y":     365 * period.Day,
		"99999y": 200 * 365 * period.Day,
	} {
		length, err := period.Duration(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, length, text)
	}
	for _, text := range []string{"", "7", "-1h", "-1d", "mo", "12M", "12 mo"} {
		_, err := period.Duration(text)
		assert.ErrorContains(t, err, "not a length of time", text)
	}
}

func TestLongDurationIsNoneOrADayAtLeast(t *testing.T) {
	for _, text := range []string{"0", "0d", "24h", "1d", "6mo"} {
		_, err := period.LongDuration(text)
		assert.NoError(t, err, text)
	}
	for _, text := range []string{"1s", "12m", "23h59m", "0.5d", "0.01mo"} {
		_, err := period.LongDuration(text)
		assert.ErrorContains(t, err, "m is minutes", text)
		assert.ErrorContains(t, err, "12mo or 365d", text)
	}
}

func TestACutoffIsATimeOrADayAgoAtLeast(t *testing.T) {
	for _, text := range []string{"", "now", "2026-03-02T09:00", "1d", "12mo"} {
		assert.NoError(t, period.CheckCutoff(text), text)
	}
	assert.ErrorContains(t, period.CheckCutoff("12m"), "12mo or 365d")
	assert.ErrorContains(t, period.CheckCutoff("0d"), "write now")
}
