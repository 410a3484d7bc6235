package acceptance_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"recs/internal/base/period"
)

func TestAWildDateShapesNoRangeAndNoTrend(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	now := time.Now()
	s.load(viewsAt("A", now.Add(-3*period.Day-time.Hour)) + viewsAt("WILD", now.AddDate(12, 0, 0)))

	assert.Equal(t, "A:1", s.rows("products", "--since", "7d"))
	assert.Equal(t, "A:1 WILD:1", s.rows("products"))
	assert.EqualValues(t, 1, s.ok("facets", "product", "--since", "7d").Get("total").Int())
	assert.EqualValues(t, 1, s.ok("facets", "product_id", "--index", s.Visits(), "--since", "7d").Get("total").Int())
	assert.EqualValues(t, 1, s.serve().admin("/v1/reports/overview?since=7d").Get("events").Int())

	assert.Len(t, s.report("trend", "--since", "7d").Get("rows").Array(), 8)
	whole := s.report("trend", "--by", "product")
	assert.InDelta(t, 4, len(whole.Get("rows").Array()), 1)
	assert.Equal(t, "A:1", spelt(whole.Get("rows.0.top"), "key", "count"))
	assert.Contains(t, whole.Get("note").Str, "in the future are left out: 1")

	assert.EqualValues(t, 1, s.ok("delete", "events", "--since", "now", "--yes").Get("deleted").Int())
}

func TestATrendShowsAFallToZero(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	now := time.Now()
	daily := func(flags ...string) gjson.Result {
		return s.report(with([]string{"trend", "--interval", "day"}, flags...)...)
	}
	s.ok("setup")
	assert.Equal(t, "[0,0,0,0]", daily("--since", "3d").Get("rows.#.count").Raw)
	assert.Empty(t, daily().Get("rows").Array())

	s.load(viewsAt("A", now.Add(-2*period.Day)) + viewsAt("OLD", now.Add(-100*period.Day)))
	assert.Equal(t, "[0,1,0,0]", daily("--since", "3d").Get("rows.#.count").Raw)
	assert.Equal(t, "[1,0,0]", daily("--where", "product=A").Get("rows.#.count").Raw)
	assert.Len(t, daily("--where", "product=OLD", "--since", "101d").Get("rows").Array(), 102)

	old := daily("--where", "product=OLD")
	assert.Equal(t, "[1]", old.Get("rows.#.count").Raw)
	assert.Contains(t, old.Get("note").Str, "ends at its last event")
}

func TestCalendarPeriodsGoBesideCalendarPeriods(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	january := time.Date(2026, time.January, 1, 0, 30, 0, 0, time.UTC)
	s.load(viewsAt("A", everyHour(january, january.AddDate(0, 7, 0))...))
	compared := func(line string) gjson.Result {
		return s.report(strings.Fields(line + " --compare")...)
	}
	rows := func(line string) string {
		return spelt(compared(line).Get("rows"), "count", "previous")
	}
	const (
		july                 = " --since 2026-07-01 --until 2026-08-01"
		afterTheClocksChange = " --since 2026-03-30 --until 2026-04-01 --timezone CET"
	)

	assert.Equal(t, "744:720", rows("trend --interval month"+july))
	assert.Equal(t, "744:720", rows("products"+july))
	assert.Equal(t, strings.Repeat("24:24 ", 30)+"24:", rows("trend --interval day"+july))
	assert.Equal(t, "120:120 168:168 168:168 168:168 120:120", rows("trend --interval week"+july))
	assert.Equal(t, "24:24 24:23", rows("trend --interval day"+afterTheClocksChange))

	quarter := compared("overview --since 2026-04-01 --until 2026-07-01")
	assert.EqualValues(t, 90*24, quarter.Get("previous.events").Int())
	assert.JSONEq(t, `{"since":"2026-04-01T00:00:00Z","until":"2026-07-01T00:00:00Z"}`, quarter.Get("period").Raw)
	assert.Equal(t, "2026-01-01T00:00:00Z", quarter.Get("previous_period.since").Str)

	table := s.run(strings.Fields("report products --compare" + july)...).stdout
	assert.Contains(t, table, "Previous: 2026-06-01T00:00:00Z until 2026-07-01T00:00:00Z")
}

func TestARowKeepsItsPreviousCountWhereItLedOnlyLater(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(linesOf(
		"order,sku,currency,date",
		"1,A,USD,2026-03-01",
		"2,A,USD,2026-03-01",
		"3,A,EUR,2026-03-01",
		"4,A,EUR,2026-03-02",
	))
	sales := s.report("sales", "--since", "2026-03-02", "--until", "2026-03-03", "--compare", "--limit", "1")
	assert.Equal(t, "EUR:1:1", spelt(sales.Get("rows"), "key", "count", "previous"))
}

// steadyShop has had one view an hour for three weeks. monday is the start of its last week.
func steadyShop(t *testing.T) (s *shop, monday time.Time) {
	t.Helper()
	now := time.Now().UTC()
	monday = now.Truncate(period.Day)
	for monday.Weekday() != time.Monday {
		monday = monday.AddDate(0, 0, -1)
	}
	s = newShop(t)
	// The next hour may begin while the test runs.
	s.load(viewsAt("A", everyHour(monday.AddDate(0, 0, -14), now.Add(time.Hour))...))
	return s, monday
}

func TestThisWeekSoFarGoesBesideTheSamePartOfLastWeek(t *testing.T) {
	t.Parallel()
	s, monday := steadyShop(t)
	since := monday.Format(time.DateOnly)
	until := monday.AddDate(0, 0, 7).Format(time.DateOnly)

	week := s.report("overview", "--compare", "--since", since, "--until", until)
	assert.Equal(t, week.Get("events").Int(), week.Get("previous.events").Int())
	assert.WithinDuration(t, time.Now(), week.Get("period.until").Time(), time.Minute)
	assert.Equal(t, monday.AddDate(0, 0, -7), week.Get("previous_period.since").Time())

	days := s.report("trend", "--since", "7d", "--compare")
	assert.Equal(t, days.Get("rows.#.count").Raw, days.Get("rows.#.previous").Raw)
}
