package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/base/period"
)

func TestATrendWithNoRangeRunsToNowUnlessItsEventsAreOld(t *testing.T) {
	now := time.Date(2026, time.June, 17, 10, 30, 0, 0, time.UTC)
	for name, test := range map[string]struct {
		firstDaysAgo, lastDaysAgo int
		interval                  period.Interval
		toNow                     bool
	}{
		"silent for under a month":        {firstDaysAgo: 31, lastDaysAgo: 30, toNow: true},
		"silent for less than their span": {firstDaysAgo: 400, lastDaysAgo: 190, toNow: true},
		"silent for longer than both":     {firstDaysAgo: 70, lastDaysAgo: 40},
		"too many rows":                   {firstDaysAgo: 220, lastDaysAgo: 20, interval: period.Hourly},
	} {
		events := period.Period{
			Since: now.AddDate(0, 0, -test.firstDaysAgo),
			Until: now.AddDate(0, 0, -test.lastDaysAgo),
		}
		line := openTimeline(events, test.interval, now)
		if test.toNow {
			assert.Equal(t, timeline{span: period.Period{Since: events.Since, Until: now}}, line, name)
		} else {
			assert.Equal(t, events, line.span, name)
			assert.Contains(t, line.note, events.Until.Format(time.DateOnly), name)
		}
	}
}
