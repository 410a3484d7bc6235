package period

import (
	"errors"
	"math"
	"time"
)

// Basis says which earlier period to compare with.
type Basis string

// The bases.
const (
	PeriodBefore Basis = "previous"
	YearBefore   Basis = "year"
)

// Comparison is a period, as far as it has elapsed, and an earlier one that does not overlap it.
type Comparison struct {
	Current, Previous Period

	zone *time.Location
	step step
}

// step is how far back the earlier period lies: months or days on the calendar, or else a fixed length.
type step struct {
	months, days int
	length       time.Duration
}

func (s step) times(n int) step {
	return step{months: n * s.months, days: n * s.days, length: time.Duration(n) * s.length}
}

// calendarUnits are the periods that one can be part of the way through, the shortest first.
var calendarUnits = []struct {
	begins func(wallClock) bool
	step   step
}{
	{begins: wallClock.beginsDay, step: step{days: 1}},
	{begins: wallClock.beginsWeek, step: step{days: 7}},
	{begins: wallClock.beginsMonth, step: step{months: 1}},
	{begins: wallClock.beginsQuarter, step: step{months: 3}},
	{begins: wallClock.beginsYear, step: step{months: 12}},
}

// Compare chooses the period to set beside one that has both ends. For a trend, the
// two lie a whole number of its intervals apart; for any other report, interval is empty.
func Compare(asked Period, basis Basis, interval Interval, zone *time.Location, now time.Time) (Comparison, error) {
	if !asked.Since.Before(now) {
		return Comparison{}, errors.New("the period has not begun, so there is nothing to compare")
	}
	if now.Sub(asked.Since) > longest {
		return Comparison{}, errors.New("the period begins too long ago to compare; give a later since")
	}
	elapsed := asked.Within(Period{Until: now})
	c := Comparison{Current: Period{Since: elapsed.Since.In(zone), Until: elapsed.Until.In(zone)}, zone: zone}
	natural := step{months: 12}
	if basis == PeriodBefore {
		natural = c.stepToPeriodBefore(asked.Until)
	} else if !c.clears(natural) {
		return Comparison{}, errors.New(
			"a period of more than a year overlaps the one a year earlier; shorten it, or compare with previous")
	}
	c.step = c.fit(natural, interval)
	c.Previous = Period{Since: c.back(c.Current.Since, c.step), Until: c.back(c.Current.Until, c.step)}
	c.Previous = c.Previous.Within(Period{Until: c.Current.Since})
	return c, nil
}

// Earlier is the part of Previous that matches a span of Current. It is empty where
// there is none, as for the 31st beside a month of 30 days.
func (c Comparison) Earlier(span Period) Period {
	span = span.Within(c.Current)
	moved := Period{Since: c.back(span.Since, c.step), Until: c.back(span.Until, c.step)}
	return moved.Within(c.Previous)
}

func (c Comparison) clock(t time.Time) wallClock { return wallClockAt(t, c.zone) }

func (c Comparison) back(t time.Time, s step) time.Time {
	if s.length != 0 {
		return t.Add(-s.length).In(c.zone)
	}
	return c.clock(t).add(-s.months, -s.days).in(c.zone)
}

// stepToPeriodBefore goes by the end that was asked for, which tells a week from a month before either is over.
func (c Comparison) stepToPeriodBefore(askedUntil time.Time) step {
	since, until := c.clock(c.Current.Since), c.clock(askedUntil)
	if !since.beginsDay() {
		return step{length: c.Current.Until.Sub(c.Current.Since)}
	}
	endsLater := askedUntil.After(c.Current.Until)
	if endsLater && until.after(since.add(12, 0)) {
		// So distant an end stands for none.
		until = c.clock(c.Current.Until)
	}
	if since.beginsMonth() && until.beginsMonth() {
		return step{months: since.monthsUntil(until)}
	}
	unfinished := endsLater || !until.beginsDay()
	for _, unit := range calendarUnits {
		if unfinished && unit.begins(since) && !until.after(since.add(unit.step.months, unit.step.days)) {
			return unit.step
		}
	}
	return step{days: since.daysUntil(until)}
}

// fit makes a step a whole number of intervals. Only whole months move by
// months; a part of one moves by days, so that the two spans are equal.
func (c Comparison) fit(natural step, interval Interval) step {
	since := c.clock(c.Current.Since)
	days := since.add(-natural.months, -natural.days).daysUntil(since)
	wholeMonths := since.beginsMonth() && c.clock(c.Current.Until).beginsMonth()
	switch {
	case interval == Yearly:
		return c.leastClearing(step{months: 12}, 1)
	case interval == Monthly:
		return c.leastClearing(step{months: 1}, natural.months)
	case interval == Weekly:
		return c.leastClearing(step{days: 7}, int(math.Round(float64(days)/7)))
	case interval == Daily && natural.length != 0:
		return c.leastClearing(step{days: 1}, 1)
	case interval == Hourly && natural.length != 0:
		return step{length: (natural.length + time.Hour - 1).Truncate(time.Hour)}
	case interval == "" && (wholeMonths || natural.length != 0):
		return natural
	}
	return step{days: days}
}

// leastClearing is the smallest multiple of unit, from least up, that clears.
func (c Comparison) leastClearing(unit step, least int) step {
	count := max(least, 1)
	for !c.clears(unit.times(count)) {
		count++
	}
	return unit.times(count)
}

// clears reports whether a step on the calendar moves all of Current to before
// its start, but for the hour that a change of the clocks within it can add.
func (c Comparison) clears(s step) bool {
	_, offsetBefore := c.Current.Since.Zone()
	_, offsetAfter := c.Current.Until.Zone()
	skipped := time.Duration(max(offsetAfter-offsetBefore, 0)) * time.Second
	return !c.back(c.Current.Until, s).After(c.Current.Since.Add(skipped))
}
