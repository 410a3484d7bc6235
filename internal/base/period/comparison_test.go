package period_test

import (
	"cmp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/base/period"
	"recs/internal/testkit/seeded"
)

// In 2026 Berlin's clocks change on 29 March and 25 October, and Santiago's skip the midnight of 6 September.
const berlin, santiago = "Europe/Berlin", "America/Santiago"

type comparisonCase struct {
	since, until, now string
	zone              string
	basis             period.Basis
	interval          period.Interval
	want              string
}

func (c comparisonCase) compare(t *testing.T) (period.Comparison, error) {
	t.Helper()
	zone, err := period.Zone(c.zone)
	require.NoError(t, err)
	now, err := period.Time(cmp.Or(c.now, "2030-01-01T12:00"), zone, time.Time{})
	require.NoError(t, err)
	asked, _, err := period.ParseToNow(c.since, c.until, c.zone, now)
	require.NoError(t, err)
	return period.Compare(asked, cmp.Or(c.basis, period.PeriodBefore), c.interval, zone, now)
}

func spell(p period.Period) string {
	const layout = "2006-01-02T15:04"
	return p.Since.Format(layout) + " " + p.Until.Format(layout)
}

func checkPrevious(t *testing.T, cases map[string]comparisonCase) {
	t.Helper()
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			comparison, err := test.compare(t)
			require.NoError(t, err)
			assert.Equal(t, test.want, spell(comparison.Previous))
		})
	}
}

func TestWholePeriodsGoBesideWholeOnes(t *testing.T) {
	checkPrevious(t, map[string]comparisonCase{
		"a Monday":   {since: "2026-03-02", until: "2026-03-03", want: "2026-03-01T00:00 2026-03-02T00:00"},
		"three days": {since: "2026-03-02", until: "2026-03-05", want: "2026-02-27T00:00 2026-03-02T00:00"},
		"March":      {since: "2026-03", until: "2026-04", want: "2026-02-01T00:00 2026-03-01T00:00"},
		"February":   {since: "2026-02", until: "2026-03", want: "2026-01-01T00:00 2026-02-01T00:00"},
		"a quarter":  {since: "2026-04", until: "2026-07", want: "2026-01-01T00:00 2026-04-01T00:00"},
		"leap year":  {since: "2028-01", until: "2029-01", want: "2027-01-01T00:00 2028-01-01T00:00"},
		"a week with a short day": {
			since: "2026-03-23", until: "2026-03-30", zone: berlin, want: "2026-03-16T00:00 2026-03-23T00:00",
		},
		"a day with no midnight": {
			since: "2026-09-06", until: "2026-09-07", zone: santiago, want: "2026-09-05T00:00 2026-09-06T01:00",
		},
		"February a year after a leap": {
			since: "2029-02", until: "2029-03", basis: period.YearBefore, want: "2028-02-01T00:00 2028-03-01T00:00",
		},
		"one day a year after a leap": {
			since: "2029-02-28", until: "2029-03", basis: period.YearBefore, want: "2028-02-28T00:00 2028-02-29T00:00",
		},
	})
}

func TestUnfinishedPeriodsGoBesideTheSamePart(t *testing.T) {
	const wednesday = "2026-06-17T10:30"
	const lastWeek, lastMonth = "2026-06-08T00:00 2026-06-10T10:30", "2026-05-01T00:00 2026-05-17T10:30"
	checkPrevious(t, map[string]comparisonCase{
		"today":               {since: "2026-06-17", now: wednesday, want: "2026-06-16T00:00 2026-06-16T10:30"},
		"since yesterday":     {since: "2026-06-16", now: wednesday, want: "2026-06-14T00:00 2026-06-15T10:30"},
		"this week":           {since: "2026-06-15", now: wednesday, want: lastWeek},
		"this week, to today": {since: "2026-06-15", until: "2026-06-18", now: wednesday, want: lastWeek},
		"this week, all":      {since: "2026-06-15", until: "2026-06-22", now: wednesday, want: lastWeek},
		"this week, for ever": {since: "2026-06-15", until: "9999-01-01", now: wednesday, want: lastWeek},
		"this month":          {since: "2026-06", now: wednesday, want: lastMonth},
		"this month, all":     {since: "2026-06", until: "2026-07", now: wednesday, want: lastMonth},
		"this quarter":        {since: "2026-04", now: wednesday, want: "2026-01-01T00:00 2026-03-19T10:30"},
		"this year":           {since: "2026-01", now: wednesday, want: "2025-01-01T00:00 2025-06-17T10:30"},
		"seven days":          {since: "7d", now: wednesday, want: "2026-06-03T10:30 2026-06-10T10:30"},
		"seven days and on": {
			since: "7d", until: "2026-12", now: wednesday, want: "2026-06-03T10:30 2026-06-10T10:30",
		},
		"longer than last month": {
			since: "2026-03", now: "2026-03-30T10:30", want: "2026-02-01T00:00 2026-03-01T00:00",
		},
		"a Monday the 1st begins a week": {
			since: "2026-06-01", now: "2026-06-03T10:30", want: "2026-05-25T00:00 2026-05-27T10:30",
		},
		"unless the end says a month": {
			since: "2026-06", until: "2026-07", now: "2026-06-03T10:30", want: "2026-05-01T00:00 2026-05-03T10:30",
		},
		"today, after the clocks changed": {
			since: "2026-03-29", now: "2026-03-29T10:30", zone: berlin, want: "2026-03-28T00:00 2026-03-28T10:30",
		},
		"seven days are 168 hours": {
			since: "7d", now: "2026-04-01T12:00", zone: berlin, want: "2026-03-18T11:00 2026-03-25T11:00",
		},
		"a year earlier": {
			since: "2026-06", now: wednesday, basis: period.YearBefore, want: "2025-06-01T00:00 2025-06-17T10:30",
		},
	})
}

func TestTrendsGoBackByWholeIntervals(t *testing.T) {
	const now = "2026-06-17T10:30"
	checkPrevious(t, map[string]comparisonCase{
		"July by month": {
			since: "2026-07", until: "2026-08", interval: period.Monthly, want: "2026-06-01T00:00 2026-07-01T00:00",
		},
		"June by day": {
			since: "2026-06", until: "2026-07", interval: period.Daily, want: "2026-05-01T00:00 2026-05-31T00:00",
		},
		"June by week": {
			since: "2026-06", until: "2026-07", interval: period.Weekly, want: "2026-04-27T00:00 2026-05-27T00:00",
		},
		"June by year": {
			since: "2026-06", until: "2026-07", interval: period.Yearly, want: "2025-06-01T00:00 2025-07-01T00:00",
		},
		"90 minutes by hour": {
			since: "90m", now: now, interval: period.Hourly, want: "2026-06-17T07:00 2026-06-17T08:30",
		},
		"36 hours by day": {
			since: "36h", now: now, interval: period.Daily, want: "2026-06-13T22:30 2026-06-15T10:30",
		},
		"40 days by month": {
			since: "40d", now: now, interval: period.Monthly, want: "2026-03-08T10:30 2026-04-17T10:30",
		},
		"a year earlier by week": {
			since: "2026-06-15", now: now, basis: period.YearBefore, interval: period.Weekly,
			want: "2025-06-16T00:00 2025-06-18T10:30",
		},
		"seven days over a change of the clocks": {
			since: "7d", now: "2026-04-01T12:00", zone: berlin, interval: period.Daily,
			want: "2026-03-18T11:00 2026-03-25T11:00",
		},
	})
}

func TestTheThirtyFirstHasNoCounterpartInJune(t *testing.T) {
	july, err := comparisonCase{since: "2026-07", until: "2026-08", interval: period.Daily}.compare(t)
	require.NoError(t, err)
	day := func(n int) period.Period {
		start := time.Date(2026, time.July, n, 0, 0, 0, 0, time.UTC)
		return period.Period{Since: start, Until: start.Add(period.Day)}
	}
	assert.Equal(t, "2026-06-30T00:00 2026-07-01T00:00", spell(july.Earlier(day(30))))
	assert.True(t, july.Earlier(day(31)).Empty())
}

func TestAnHourThatCameTwiceGoesBesideItsNamesake(t *testing.T) {
	dayAfter := comparisonCase{since: "2026-10-26", until: "2026-10-27", zone: berlin, interval: period.Hourly}
	c, err := dayAfter.compare(t)
	require.NoError(t, err)
	hour := func(n time.Duration) period.Period {
		start := c.Current.Since.Add(n * time.Hour)
		return period.Period{Since: start, Until: start.Add(time.Hour)}
	}
	assert.InDelta(t, 1, hours(c.Earlier(hour(1))), 0)
	assert.InDelta(t, 2, hours(c.Earlier(hour(2))), 0)
}

func TestWhatCannotBeComparedIsRefused(t *testing.T) {
	for _, test := range []comparisonCase{
		{since: "2031-01", until: "2031-02", want: "has not begun"},
		{since: "1066-10", want: "too long ago"},
		{since: "2y", basis: period.YearBefore, want: "overlaps"},
	} {
		_, err := test.compare(t)
		assert.ErrorContains(t, err, test.want)
	}
}

// drawTime favours the starts of days and months, from 2026 to 2029.
func drawTime(t *rapid.T, zone *time.Location, label string) time.Time {
	at := time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	at = at.AddDate(0, rapid.IntRange(0, 47).Draw(t, label+" month"), 0)
	if rapid.Bool().Draw(t, label+" within a month") {
		at = at.AddDate(0, 0, rapid.IntRange(0, 30).Draw(t, label+" day"))
	}
	if rapid.Bool().Draw(t, label+" within a day") {
		at = at.Add(time.Duration(rapid.IntRange(0, 1439).Draw(t, label+" minute")) * time.Minute)
	}
	drawn, err := period.Time(at.Format(time.DateTime), zone, time.Time{})
	require.NoError(t, err)
	return drawn
}

func drawLater(t *rapid.T, since time.Time, label string) time.Time {
	drawn := drawTime(t, since.Location(), label)
	if drawn.After(since) {
		return drawn
	}
	return since.Add(time.Duration(rapid.IntRange(1, 40*1440).Draw(t, label+" minutes later")) * time.Minute)
}

func TestComparedPeriodsAreAlikeAndNeverOverlap(t *testing.T) {
	zones := []string{"UTC", berlin, santiago, "America/Havana", "Asia/Kolkata", "Australia/Lord_Howe"}
	intervals := append([]period.Interval{""}, period.Intervals...)
	seeded.Check(t, func(t *rapid.T) {
		zone, err := period.Zone(rapid.SampledFrom(zones).Draw(t, "zone"))
		require.NoError(t, err)
		since := drawTime(t, zone, "since")
		asked := period.Period{Since: since, Until: drawLater(t, since, "until")}
		now := drawLater(t, since, "now")
		interval := rapid.SampledFrom(intervals).Draw(t, "interval")
		basis := period.PeriodBefore
		if asked.Until.Sub(since) < 365*period.Day && rapid.Bool().Draw(t, "a year earlier") {
			basis = period.YearBefore
		}

		c, err := period.Compare(asked, basis, interval, zone, now)
		require.NoError(t, err)
		require.True(t, c.Current.Since.Equal(since))
		require.Equal(t, min(asked.Until.Unix(), now.Unix()), c.Current.Until.Unix())
		require.False(t, c.Previous.Until.After(c.Current.Since), "they overlap")
		require.False(t, c.Previous.Since.After(c.Previous.Until))
		require.InDelta(t, hours(c.Current), hours(c.Previous), leeway(c, interval))
		if interval == period.Weekly {
			require.Equal(t, c.Current.Since.Weekday(), c.Previous.Since.Weekday())
		}

		// Cut in two, the parts of the period move to parts of the earlier one that leave nothing out.
		cut := since.Add(c.Current.Until.Sub(since) / 2)
		first, second := c.Earlier(period.Period{Until: cut}), c.Earlier(period.Period{Since: cut})
		require.InDelta(t, hours(c.Previous), hours(first)+hours(second), 1e-6)
	})
}

func hours(p period.Period) float64 { return p.Until.Sub(p.Since).Hours() }

// leeway is the hours by which the two periods may differ: those of the clocks, and of months of unequal length.
func leeway(c period.Comparison, interval period.Interval) float64 {
	const clocks, months = 2.01, 4 * 24
	byMonths := interval == period.Monthly || interval == period.Yearly || c.Current.Since.Day() == 1
	if byMonths || c.Current.Until.Sub(c.Current.Since) > 364*period.Day {
		return clocks + months
	}
	return clocks
}

func TestARangeWithNoEndEndsNowOnlyForReaders(t *testing.T) {
	now := time.Date(2026, time.June, 17, 10, 30, 0, 0, time.UTC)
	read, _, err := period.ParseToNow("1h", "", "", now)
	require.NoError(t, err)
	assert.Equal(t, period.Period{Since: now.Add(-time.Hour), Until: now}, read)

	all, _, err := period.ParseToNow("", "", "", now)
	require.NoError(t, err)
	assert.Zero(t, all)

	open, _, err := period.Parse("2038-01-01", "", "", now)
	require.NoError(t, err)
	assert.Zero(t, open.Until)

	_, _, err = period.ParseToNow("2038-01-01", "", "", now)
	assert.ErrorContains(t, err, "must be before until (now)")
}
