package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func TestATimelineWithNoStartBeginsAtTheFirstEvent(t *testing.T) {
	events := period.Period{Since: midnight(time.March, 2), Until: midnight(time.March, 9)}
	until := midnight(time.April, 1)
	line := eventExtent{before: events}.timeline(until, "", testNow)
	assert.Equal(t, timeline{span: period.Period{Since: events.Since, Until: until}}, line)

	onlyFuture := eventExtent{later: 2}.timeline(time.Time{}, "", testNow)
	assert.Equal(t, timeline{note: "Events dated in the future are left out: 2."}, onlyFuture)
}

func lastDays(days int) timeline {
	return timeline{span: period.Period{Since: testNow.AddDate(0, 0, -days), Until: testNow}}
}

func TestTheIntervalIsTheShortestThatFitsAScreen(t *testing.T) {
	for days, want := range map[int]period.Interval{
		3:    period.Hourly,
		4:    period.Daily,
		190:  period.Daily,
		365:  period.Weekly,
		1500: period.Monthly,
		9000: period.Yearly,
	} {
		interval, err := lastDays(days).interval("")
		require.NoError(t, err)
		assert.Equal(t, want, interval, days)
	}
}

func TestAnIntervalThatGivesTooManyRowsIsRefused(t *testing.T) {
	interval, err := lastDays(200).interval(period.Hourly)
	require.NoError(t, err)
	assert.Equal(t, period.Hourly, interval)

	_, err = lastDays(365).interval(period.Hourly)
	assert.ErrorIs(t, err, ErrBadRequest)
}
