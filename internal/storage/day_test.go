package storage

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/base/period"
	"recs/internal/cluster"
)

func june(day, hour int) time.Time {
	return time.Date(2026, time.June, day, hour, 0, 0, 0, time.UTC)
}

func TestAPeriodCoversOnlyWholeDays(t *testing.T) {
	day := DayOf(june(2, 0))
	assert.True(t, period.Period{}.Covers(day.Span()))
	assert.True(t, period.Period{Since: june(2, 0), Until: june(3, 0)}.Covers(day.Span()))
	assert.False(t, period.Period{Since: june(2, 1)}.Covers(day.Span()))
	assert.False(t, period.Period{Until: june(2, 23)}.Covers(day.Span()))
}

func TestADayStaysOpenWhileACollectorBelievesTimesInIt(t *testing.T) {
	assert.Equal(t, DayOf(june(2, 0)), FirstOpenDay(june(3, 23)))
	assert.Equal(t, DayOf(june(3, 0)), FirstOpenDay(june(4, 0)))
}

func TestDaysInARowAreOneRange(t *testing.T) {
	want := cluster.Any(
		During(period.Period{Since: june(1, 0), Until: june(3, 0)}),
		During(period.Period{Since: june(4, 0), Until: june(5, 0)}),
	)
	assert.Equal(t, want, OnDays([]Day{DayOf(june(4, 0)), DayOf(june(2, 0)), DayOf(june(1, 0))}))
}
