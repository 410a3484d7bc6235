package summary

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/events/rollup"
	"recs/internal/storage"
)

// rollUpEverything has every block rolled up at the next update, with so few leaders that most lists are cut.
func (h *history) rollUpEverything() {
	h.summariser.rollups.Busy = 1
	h.summariser.rollups.LeadersKept = 2
}

func (h *history) anyPeriod() period.Period {
	since := h.anyTime(-48, 144)
	spans := []period.Period{
		{},
		{Since: monthsEnd},
		{Since: since},
		{Until: since},
		{Since: since, Until: since.Add(time.Duration(1+h.random.IntN(20*60)) * time.Minute)},
		{Since: h.anyTime(-60, 0), Until: h.anyTime(48, 150)},
		{Since: h.anyTime(0, 24), Until: h.anyTime(24, 48)},
	}
	return spans[h.random.IntN(len(spans))]
}

// answers are those to every question that rollups or stored customers take part in.
func (h *history) answers(span period.Period, withRollups bool) map[string]any {
	ctx := h.t.Context()
	rollups := h.summariser.rollups.NewReader()
	during := storage.During(span)
	scope := rollup.Scope{
		Query:    during,
		Actions:  cluster.All(during, storage.Actions()),
		Period:   span,
		Narrowed: !withRollups,
	}
	answers := make(map[string]any)
	note := func(question string) func(any, error) {
		return func(answer any, err error) {
			require.NoError(h.t, err)
			answers[question] = answer
		}
	}
	bounds := cluster.Extent{Min: monthsEnd.AddDate(0, 0, -3).UnixMilli(), Max: monthsEnd.AddDate(0, 0, 7).UnixMilli()}
	days := cluster.DateHistogram{
		Field:            storage.TimeField,
		CalendarInterval: "day",
		TimeZone:         "Asia/Kathmandu",
		Bounds:           &bounds,
	}
	note("total")(rollups.Total(ctx, scope))
	note("timeline")(rollups.Timeline(ctx, scope, &days))
	if withRollups {
		note("customers")(h.summariser.audience.Count(ctx, span))
	} else {
		note("customers")(h.shop.Events.Aggregator().CountDistinct(ctx, scope.Actions, storage.EventCustomer))
	}
	keys := []string{"query0", "query2", "product1"}
	tables := []rollup.Table{rollup.ViewedProducts, rollup.Searches, rollup.VisitsByQuery, rollup.Unclicked}
	for i, table := range tables {
		note(fmt.Sprint("tallies ", i))(rollups.Tallies(ctx, table, scope, keys))
		top, err := rollups.Top(ctx, table, scope, 1+i%2, i < 2)
		var counts []string
		for _, tally := range top.Tallies {
			counts = append(counts, fmt.Sprint(tally.Key, ":", tally.Count))
		}
		note(fmt.Sprint("top ", i))(fmt.Sprint(counts, top.Total, top.Values), err)
	}
	return answers
}

func (h *history) requireRollupsToAgree(steps []string) {
	span := h.anyPeriod()
	require.Equal(h.t, h.answers(span, false), h.answers(span, true), "%v after %v", span, steps)
}

func TestAPeriodThatCutsDaysIsAnsweredAsFromTheEvents(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 11)
	h.rollUpEverything()
	events := make([]event.Event, 600)
	for i := range events {
		events[i] = h.newEvent()
		// Among so many, one who is missed is seldom counted on another day.
		events[i].CustomerID = h.oneOf("customer", 150)
	}
	h.put(events...)
	h.update()
	for range 30 {
		h.requireRollupsToAgree(nil)
	}

	_, err := h.shop.Events.Delete(t.Context(), cluster.Term(storage.EventSession, "session0"))
	require.NoError(t, err)
	for range 10 {
		h.requireRollupsToAgree([]string{"another program outdated the stored days"})
	}
}

func TestTheStoredPartOfADayIsNotReadFromItsVisits(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 12)
	h.rollUpEverything()
	events := make([]event.Event, 200)
	for i := range events {
		events[i] = h.plainView()
	}
	h.put(events...)
	h.update()
	daytime := period.Period{Since: monthsEnd.Add(6 * time.Hour), Until: monthsEnd.Add(20 * time.Hour)}
	counted := h.answers(daytime, false)["total"]

	_, err := h.shop.Visits.Delete(t.Context(), cluster.Query{})
	require.NoError(t, err)
	require.NotEqual(t, counted, h.answers(daytime, false)["total"])
	require.Equal(t, counted, h.answers(daytime, true)["total"])
}

func TestTheStoredPartOfADayIsNotReadFromItsCustomersEvents(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 13)
	h.add(100)
	h.update()
	day := storage.DayOf(monthsEnd)
	events, err := h.shop.CustomerDays.Counts(t.Context())
	require.NoError(t, err)
	require.Positive(t, events[day])
	fromOneOn := period.Period{Since: monthsEnd.Add(time.Hour), Until: day.End()}
	require.Positive(t, h.answers(fromOneOn, true)["customers"])

	withoutCustomers := storage.CustomerDay{Day: day, Events: events[day]}
	require.NoError(t, h.shop.CustomerDays.Replace(t.Context(), []storage.CustomerDay{withoutCustomers}))
	require.Zero(t, h.answers(fromOneOn, true)["customers"])
}

func TestRollupsAreUsedUntilTheirEventsChange(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 3)
	h.rollUpEverything()
	h.add(300)
	h.update()
	before := h.answers(period.Period{}, true)
	require.Equal(t, h.answers(period.Period{}, false), before)

	_, err := h.shop.Visits.Delete(t.Context(), cluster.Query{})
	require.NoError(t, err)
	require.Equal(t, before["total"], h.answers(period.Period{}, true)["total"], "no visit was read")
	h.update()

	h.overwrite()
	h.deleteUnannounced()
	require.Equal(t, h.answers(period.Period{}, false), h.answers(period.Period{}, true), "even before an update")
}

func TestASummaryWithoutEventsLeavesTheRollupsWhenItIsRepaired(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 6)
	h.rollUpEverything()
	h.add(50)
	h.update()

	orphan := storage.Summary{Key: 1, Time: h.written[0].Time, Events: 1}
	require.NoError(t, h.shop.Visits.Write(t.Context(), slices.Values([]*storage.Summary{&orphan}), ""))
	require.NoError(t, h.shop.Visits.Refresh(t.Context()))
	require.NoError(t, h.summariser.rollups.Clear(t.Context()))
	require.NoError(t, h.summariser.rollups.Fill(t.Context(), rollup.DaysAndMonths))
	h.update()

	require.Equal(t, h.answers(period.Period{}, false), h.answers(period.Period{}, true))
	require.NotEmpty(t, h.rolledUp())
}

func (h *history) rolledUp() []storage.Block {
	counts, err := h.shop.Rollups.Counts(h.t.Context())
	require.NoError(h.t, err)
	return slices.Collect(maps.Keys(counts))
}

func TestADeletionDropsItsRollupsAtOnceAndTheyReturnAsTheyAreDue(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 7)
	h.summariser.rollups.Busy = 2
	events := make([]event.Event, 8)
	for i := range events {
		events[i] = h.plainView()
		events[i].Time = monthsEnd.UnixMilli()
		events[i].Partition = event.PartitionOf(events[i].Time)
	}
	h.putStampedLongAgo(events...)
	h.update()
	day := storage.DayOf(monthsEnd)
	require.ElementsMatch(t, []storage.Block{day.Block(), day.Month()}, h.rolledUp())

	h.delete(cluster.Term("_id", events[0].ID))
	require.Empty(t, h.rolledUp(), "they may hold a forgotten customer's query")

	_, err := h.shop.SummaryProgress.Update(t.Context(), func(progress *storage.SummaryProgress) {
		progress.RolledUpAt = progress.RolledUpAt.Add(-time.Hour)
	})
	require.NoError(t, err)
	h.update()
	require.Equal(t, []storage.Block{day.Block()}, h.rolledUp())

	h.delete(cluster.Terms("_id", []string{events[1].ID, events[2].ID}))
	require.Len(t, h.rolledUp(), 2, "as many as make a block busy were deleted")
}

func TestDaysWhoseEventsAllLeaveTheSummariesLoseTheirRollups(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 13)
	h.rollUpEverything()
	// So many that their visits are regrouped whole, and not repaired.
	events := make([]event.Event, 2*mostRepairedRanges)
	for i := range events {
		events[i] = h.plainView()
	}
	h.put(events...)
	h.update()

	for i, view := range events {
		events[i] = anonymousShownInPlaceOf(view)
	}
	h.put(events...)
	h.update()
	require.Equal(t, h.answers(period.Period{}, false), h.answers(period.Period{}, true))
}
