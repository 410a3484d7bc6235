package period

import "time"

// wallClock is what a zone's clocks and calendars show, held in UTC so that every day has 24 hours.
type wallClock struct{ shown time.Time }

// wallClockAt reads the clocks. The first instant of a day is midnight, also where the clocks skip that hour.
func wallClockAt(t time.Time, zone *time.Location) wallClock {
	clock := wallClock{shown: shownAt(t.In(zone))}
	midnight := clock.midnight()
	if midnight.in(zone).Equal(t) {
		return midnight
	}
	return clock
}

func shownAt(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// in is the first instant at which a zone's clocks show w or, if they skip it, the one at which they do so.
func (w wallClock) in(zone *time.Location) time.Time {
	year, month, day := w.shown.Date()
	hour, minute, second := w.shown.Clock()
	t := time.Date(year, month, day, hour, minute, second, w.shown.Nanosecond(), zone)
	offsetBegins, offsetEnds := t.ZoneBounds()
	shown := shownAt(t)
	switch {
	case shown.Before(w.shown):
		return offsetEnds
	case shown.After(w.shown):
		return offsetBegins
	}
	if offsetBegins.IsZero() {
		return t
	}
	// Clocks that were put back may have shown w once already.
	_, earlierOffset := offsetBegins.Add(-time.Second).Zone()
	earlier := w.shown.Add(-time.Duration(earlierOffset) * time.Second)
	if earlier.Before(offsetBegins) {
		return earlier.In(zone)
	}
	return t
}

func (w wallClock) midnight() wallClock { return wallClock{shown: w.shown.Truncate(Day)} }

func (w wallClock) beginsDay() bool   { return w.shown.Equal(w.midnight().shown) }
func (w wallClock) beginsWeek() bool  { return w.beginsDay() && w.shown.Weekday() == time.Monday }
func (w wallClock) beginsMonth() bool { return w.beginsDay() && w.shown.Day() == 1 }
func (w wallClock) beginsQuarter() bool {
	return w.beginsMonth() && (w.shown.Month()-time.January)%3 == 0
}
func (w wallClock) beginsYear() bool { return w.beginsMonth() && w.shown.Month() == time.January }

func (w wallClock) after(other wallClock) bool { return w.shown.After(other.shown) }

// add moves by months, then by days. A date that the month lacks becomes the month's end, so that order is kept.
func (w wallClock) add(months, days int) wallClock {
	moved := w.shown.AddDate(0, months, 0)
	if moved.Day() != w.shown.Day() {
		moved = time.Date(moved.Year(), moved.Month(), 1, 0, 0, 0, 0, time.UTC)
	}
	return wallClock{shown: moved.AddDate(0, 0, days)}
}

// daysUntil counts a part of a day as one.
func (w wallClock) daysUntil(later wallClock) int {
	return int((later.shown.Sub(w.shown) + Day - 1) / Day)
}

func (w wallClock) monthsUntil(later wallClock) int {
	return 12*(later.shown.Year()-w.shown.Year()) + int(later.shown.Month()-w.shown.Month())
}
