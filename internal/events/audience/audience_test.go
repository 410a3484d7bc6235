package audience

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/base/period"
	"recs/internal/storage"
)

func june(day, hour int) time.Time {
	return time.Date(2026, time.June, day, hour, 0, 0, 0, time.UTC)
}

func dayOfJune(day int) storage.Day {
	return storage.DayOf(june(day, 0))
}

func TestBatchesAreBoundedInEventsAndDays(t *testing.T) {
	events := map[storage.Day]int64{dayOfJune(1): 10, dayOfJune(2): 0, dayOfJune(3): 2 * batchEvents, dayOfJune(9): 1}
	want := [][]storage.Day{{dayOfJune(1), dayOfJune(2)}, {dayOfJune(3)}, {dayOfJune(9)}}
	assert.Equal(t, want, batches(events))

	quiet := make(map[storage.Day]int64)
	for day := range batchDays + 1 {
		quiet[dayOfJune(day)] = 1
	}
	assert.Len(t, batches(quiet), 2)
	assert.Empty(t, batches(nil))
}

func TestAStoredDayTellsOfHoursThatBeginOrEndIt(t *testing.T) {
	for hours, want := range map[period.Period]bool{
		{}:                                      true,
		{Until: june(2, 1)}:                     true,
		{Since: june(2, 23)}:                    true,
		{Until: june(2, 0)}:                     false,
		{Since: june(3, 0)}:                     false,
		{Since: june(2, 1), Until: june(2, 23)}: false,
		{Since: june(2, 0), Until: june(2, 0)}:  false,
	} {
		assert.Equal(t, want, canTell(dayOfJune(2), hours), hours)
	}
}
