// Package period reads spans of time as people type them, and chooses the earlier span to compare one with.
package period

import (
	"fmt"
	"time"
	_ "time/tzdata" // The binary must know time zones where the system has none.
)

// Period is [Since, Until). A zero end is open.
type Period struct {
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
}

// Zone reads a time zone's name; empty is UTC.
func Zone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil, fmt.Errorf("the timezone %q is not a name such as Europe/Berlin or UTC", name)
	}
	return zone, nil
}

// The spellings of a time, with an offset from UTC and without.
var (
	zonedLayouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00"}
	localLayouts = []string{
		time.DateOnly, "2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04", "2006-01",
	}
)

// Time reads a date, a time, or a length of time before now. Empty is the zero time.
func Time(text string, zone *time.Location, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if text == "now" {
		return now, nil
	}
	ago, err := Duration(text)
	if err == nil {
		return now.Add(-ago), nil
	}
	if date, ok := Date(text, zone); ok {
		return date, nil
	}
	return time.Time{}, fmt.Errorf("%q is not a time such as 2026-03-02, 2026-03-02T09:00 or 7d", text)
}

// Date reads a date or a time, but no length.
func Date(text string, zone *time.Location) (time.Time, bool) {
	for _, layout := range zonedLayouts {
		parsed, err := time.Parse(layout, text)
		if err == nil {
			return parsed, true
		}
	}
	for _, layout := range localLayouts {
		parsed, err := time.Parse(layout, text)
		if err == nil {
			return wallClock{shown: parsed}.in(zone), true
		}
	}
	return time.Time{}, false
}

// Parse reads both ends. A date stands for the start of its day, so until is not included.
func Parse(since, until, timezone string, now time.Time) (Period, *time.Location, error) {
	zone, err := Zone(timezone)
	if err != nil {
		return Period{}, nil, err
	}
	start, err := Time(since, zone, now)
	if err != nil {
		return Period{}, nil, fmt.Errorf("since: %w", err)
	}
	end, err := Time(until, zone, now)
	if err != nil {
		return Period{}, nil, fmt.Errorf("until: %w", err)
	}
	span := Period{Since: start, Until: end}
	if span.Empty() {
		return Period{}, nil, fmt.Errorf("since (%s) must be before until (%s), which is not included", since, until)
	}
	return span, zone, nil
}

// ParseToNow is Parse for readers: a range with no end ends now. With neither end it is still all time.
func ParseToNow(since, until, timezone string, now time.Time) (Period, *time.Location, error) {
	if since != "" && until == "" {
		until = "now"
	}
	return Parse(since, until, timezone, now)
}

// Empty reports whether the period holds no time.
func (p Period) Empty() bool { return !p.Until.IsZero() && !p.Since.Before(p.Until) }

// Within is the part of p that is in bounds. If there is none it is empty, with both ends at its end.
func (p Period) Within(bounds Period) Period {
	if p.Since.Before(bounds.Since) {
		p.Since = bounds.Since
	}
	boundsEndSooner := !bounds.Until.IsZero() && bounds.Until.Before(p.Until)
	if p.Until.IsZero() || boundsEndSooner {
		p.Until = bounds.Until
	}
	if p.Empty() {
		p.Since = p.Until
	}
	return p
}

// Inward is the most of the period that is whole units, such as hours, as UTC counts them.
func (p Period) Inward(unit time.Duration) Period {
	return Period{Since: roundUp(p.Since, unit), Until: p.Until.Truncate(unit)}.Within(p)
}

// Outward is the period with the rest of the units, such as days, that its ends cut.
func (p Period) Outward(unit time.Duration) Period {
	return Period{Since: p.Since.Truncate(unit), Until: roundUp(p.Until, unit)}
}

func roundUp(t time.Time, unit time.Duration) time.Time {
	return t.Add(unit - 1).Truncate(unit)
}

// Holds reports whether a time is within the period.
func (p Period) Holds(t time.Time) bool { return p.Overlaps(t, t.Add(time.Nanosecond)) }

// Overlaps reports whether any of [from, below) is within the period.
func (p Period) Overlaps(from, below time.Time) bool {
	return below.After(p.Since) && (p.Until.IsZero() || from.Before(p.Until))
}

// Covers reports whether all of a part, which has both its ends, is within the period.
func (p Period) Covers(part Period) bool {
	endsInTime := p.Until.IsZero() || !part.Until.After(p.Until)
	return endsInTime && !part.Since.Before(p.Since)
}

// Now is the present, rounded up so that a relative range stands for some seconds and the cluster's cache can answer.
func Now() time.Time {
	const grain = 10 * time.Second
	return time.Now().Truncate(grain).Add(grain)
}
