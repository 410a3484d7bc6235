package acceptance_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"recs/internal/base/period"
	"recs/internal/testkit"
)

// refused runs a command that must be a usage mistake, and returns its stderr. One that keeps running is stopped.
func (s *shop) refused(line string) string {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Second)
	defer cancel()
	result := s.runWith(ctx, "", strings.Fields(line)...)
	assert.Equal(s.t, 2, result.code, "recs %s: %s", line, result.stderr)
	return result.stderr
}

func TestLengthsUnderADayAreRefusedWhereTheyLoseData(t *testing.T) {
	t.Parallel()
	const advice = "(m is minutes, and mo is months); for a year, write 12mo or 365d"
	const serve = "serve --listen 127.0.0.1:0"
	for flag, command := range map[string]string{
		"retention":         serve,
		"archive-retention": serve,
		"window":            "sync",
		"half-life":         "sync",
	} {
		s := offlineShop(t)
		assert.Contains(t, s.refused(command+" --"+flag+" 12m"), advice)

		s.configure(flag + ": 12m")
		assert.Contains(t, s.refused(command), advice)

		s.configure("")
		s.env["RECS_"+strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))] = "23h"
		assert.Contains(t, s.refused(command), advice)
	}
	s := offlineShop(t)
	assert.Contains(t, s.refused("delete events --yes --until 12m"), advice)
	assert.Contains(t, s.refused("delete events --yes --since 12m"), advice)
}

// pairsOrderedAt is an order file that gives twice as many lists as it has orders.
func pairsOrderedAt(at time.Time, orders int) string {
	text := "order_id,product_id,date\n"
	for order := range orders {
		text += fmt.Sprintf("%[1]d,a%[1]d,%[2]d\n%[1]d,b%[1]d,%[2]d\n", order, at.Unix())
	}
	return text
}

func TestASmallShopKeepsItsListsUnlessForced(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(pairsOrderedAt(time.Now().AddDate(0, 0, -100), 11), "--sync")

	assert.Contains(t, s.fails(1, "sync", "--window", "90d"), "would remove 22 of 22 lists")
	assert.Len(t, s.lists(), 22)
	assert.Zero(t, s.ok("sync", "--window", "6mo").Get("removed").Int())
	assert.EqualValues(t, 22, s.ok("sync", "--window", "3mo", "--force").Get("removed").Int())
}

func TestAKeptWindowUnderADayStopsOnlyTheSync(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(pairsOrderedAt(time.Now().AddDate(0, 0, -100), 1), "--sync", "--window", "365d")
	s.do("POST", "/"+s.State()+"/_update/settings", `{"doc":{"window_days":0.25}}`)

	assert.Contains(t, s.fails(1, "sync"), "`recs sync --window 12mo`")
	assert.Equal(t, "b0:1", spelt(s.ok("recommend", "a0").Get("recommendations")))
	s.load(`{"type":"view","product_id":"a0"}`)
	assert.Equal(t, "a0:1", s.rows("products"))

	s.ok("sync", "--window", "12mo")
	assert.EqualValues(t, 2, s.ok("sync").Get("lists").Int())
}

// viewsAt is a log with a view of the product at each time.
func viewsAt(product string, times ...time.Time) string {
	const line = `{"id":"%[1]s%[2]d","type":"view","product_id":%[1]q,"timestamp":%[2]d}` + "\n"
	var log strings.Builder
	for _, at := range times {
		fmt.Fprintf(&log, line, product, at.Unix())
	}
	return log.String()
}

func everyHour(since, until time.Time) (times []time.Time) {
	for at := since; at.Before(until); at = at.Add(time.Hour) {
		times = append(times, at)
	}
	return times
}

func TestAWildDateShapesNoRangeAndNoTrend(t *testing.T) {
	t.Parallel()
	s, now := newShop(t), time.Now()
	s.load(viewsAt("A", now.Add(-3*period.Day-time.Hour)) + viewsAt("WILD", now.AddDate(12, 0, 0)))

	assert.Equal(t, "A:1", s.rows("products", "--since", "7d"))
	assert.Equal(t, "A:1 WILD:1", s.rows("products"))
	assert.EqualValues(t, 1, s.ok("facets", "product", "--since", "7d").Get("total").Int())
	assert.EqualValues(t, 1, s.ok("facets", "product_id", "--index", s.Visits(), "--since", "7d").Get("total").Int())
	assert.EqualValues(t, 1, s.serve().admin("/v1/reports/overview?since=7d").Get("events").Int())

	assert.Len(t, s.ok("report", "trend", "--since", "7d").Get("rows").Array(), 8)
	whole := s.ok("report", "trend", "--by", "product")
	assert.InDelta(t, 4, len(whole.Get("rows").Array()), 1)
	assert.Equal(t, "A:1", spelt(whole.Get("rows.0.top"), "key", "count"))
	assert.Contains(t, whole.Get("note").Str, "in the future are left out: 1")

	assert.EqualValues(t, 1, s.ok("delete", "events", "--since", "now", "--yes").Get("deleted").Int())
}

func TestATrendShowsAFallToZero(t *testing.T) {
	t.Parallel()
	s, now := newShop(t), time.Now()
	daily := func(flags ...string) gjson.Result {
		return s.ok(append([]string{"report", "trend", "--interval", "day"}, flags...)...)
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
		return s.ok(append(strings.Fields("report "+line), "--compare")...)
	}
	rows := func(line string) string { return spelt(compared(line).Get("rows"), "count", "previous") }
	const july = " --since 2026-07-01 --until 2026-08-01"

	assert.Equal(t, "744:720", rows("trend --interval month"+july))
	assert.Equal(t, "744:720", rows("products"+july))
	assert.Equal(t, strings.Repeat("24:24 ", 30)+"24:", rows("trend --interval day"+july))
	assert.Equal(t, "120:120 168:168 168:168 168:168 120:120", rows("trend --interval week"+july))
	assert.Equal(t, "24:24 24:23", rows("trend --interval day --since 2026-03-30 --until 2026-04-01 --timezone CET"))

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
	s.load("order,sku,currency,date\n1,A,USD,2026-03-01\n2,A,USD,2026-03-01\n3,A,EUR,2026-03-01\n4,A,EUR,2026-03-02\n")
	sales := s.ok("report", "sales", "--since", "2026-03-02", "--until", "2026-03-03", "--compare", "--limit", "1")
	assert.Equal(t, "EUR:1:1", spelt(sales.Get("rows"), "key", "count", "previous"))
}

// steadyShop has had one view an hour for three weeks. monday is the start of its last week.
func steadyShop(t *testing.T) (s *shop, monday time.Time) {
	t.Helper()
	s = newShop(t)
	now := time.Now().UTC()
	today := now.Truncate(period.Day)
	monday = today.AddDate(0, 0, -(int(today.Weekday())+6)%7)
	// The next hour may begin while the test runs.
	s.load(viewsAt("A", everyHour(monday.AddDate(0, 0, -14), now.Add(time.Hour))...))
	return s, monday
}

func TestThisWeekSoFarGoesBesideTheSamePartOfLastWeek(t *testing.T) {
	t.Parallel()
	s, monday := steadyShop(t)
	week := s.ok("report", "overview", "--compare",
		"--since", monday.Format(time.DateOnly), "--until", monday.AddDate(0, 0, 7).Format(time.DateOnly))
	assert.Equal(t, week.Get("events").Int(), week.Get("previous.events").Int())
	assert.WithinDuration(t, time.Now(), week.Get("period.until").Time(), time.Minute)
	assert.Equal(t, monday.AddDate(0, 0, -7), week.Get("previous_period.since").Time())

	days := s.ok("report", "trend", "--since", "7d", "--compare")
	assert.Equal(t, days.Get("rows.#.count").Raw, days.Get("rows.#.previous").Raw)
}

func TestTheDashboardShowsASteadyWeekAsSteady(t *testing.T) {
	t.Parallel()
	s, monday := steadyShop(t)
	panels := `[{"id":"overview","panels":[{"kind":"ranking","title":"Days","report":"trend"}]}]`
	web, b := s.serve("--panels", s.file("panels.json", panels)), testkit.NewBrowser(t)
	first, last := monday.Format(time.DateOnly), monday.AddDate(0, 0, 6).Format(time.DateOnly)
	b.Open(web.url + "/?token=" + adminToken)
	b.AwaitPanels("Compared with")
	b.Open(web.url + "/?first=" + first + "&last=" + last)
	b.AwaitPanels("Compared with")
	assert.False(t, b.Holds(`/[▲▼]/.test(document.querySelector(".figures").textContent)`))
	assert.False(t, b.Holds(`document.querySelector(".failed") !== null`))
}

func TestTheAPIRefusesParametersThatHaveNoEffect(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(viewsAt("A", time.Now().Add(-time.Hour)))
	web := s.serve()
	for path, want := range map[string]string{
		"/v1/reports/sales?interval=day":            "interval has no effect on sales; it is for trend",
		"/v1/reports/sales/csv?by=shop":             "by has no effect on sales; it is for trend",
		"/v1/reports/trend?limit=20":                "limit has no effect on trend; it is for searches",
		"/v1/reports/searches?limit=0":              "the limit must be from 1",
		"/v1/facets?field=shop&exact=true&sample=9": "not both",
	} {
		reply := web.admin(path)
		assert.Equal(t, http.StatusBadRequest, reply.status, path)
		assert.Contains(t, reply.Get("detail").Str, want, path)
	}
	for _, definition := range web.admin("/v1/reports").Array() {
		assert.Equal(t, http.StatusOK, web.admin("/v1/reports/"+definition.Get("name").Str).status)
	}
	assert.Contains(t, s.refused("report sales --interval day"), "it is for trend")
}
