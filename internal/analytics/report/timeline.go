package report

import (
	"context"
	"fmt"
	"time"

	"recs/internal/analytics/scope"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

const (
	// An interval is chosen to give up to fittingHours or fittingPoints rows. maxPoints is the most that can be asked.
	fittingHours  = 72
	fittingPoints = 190
	maxPoints     = 5000
	// shownSilence is how long a trend with no range runs on after its last event, if the events span less.
	shownSilence = 31 * period.Day
)

// timeline is the time that a trend's rows cover.
type timeline struct {
	// span is zero if there are no rows.
	span period.Period
	// note says what the span leaves out.
	note string
}

// timeline is the period that was asked for, with the events' own ends where it has none.
func (q *query) timeline(ctx context.Context) (timeline, error) {
	asked := q.selection.Period
	now := q.selection.Now.In(q.selection.Zone)
	if q.request.Compare != "" {
		return timeline{span: asked.Within(period.Period{Until: now})}, nil
	}
	if !asked.Since.IsZero() {
		return timeline{span: asked}, nil
	}
	until := asked.Until
	if until.IsZero() {
		until = now
	}
	events, err := q.eventsAround(ctx, until)
	if err != nil {
		return timeline{}, err
	}
	return events.timeline(asked.Until, q.request.interval(), now), nil
}

// eventExtent is where the selected events lie on either side of some time.
type eventExtent struct {
	// before is the span of the events before that time, or zero if there are none.
	before period.Period
	// later is the number of the events from that time on.
	later int64
}

func (q *query) eventsAround(ctx context.Context, moment time.Time) (eventExtent, error) {
	before := cluster.All(q.selection.Actions(), storage.During(period.Period{Until: moment}))
	span, err := q.events.TimeSpan(ctx, before)
	if err != nil {
		return eventExtent{}, err
	}
	later, err := q.events.Count(ctx, cluster.All(q.selection.Actions(), storage.During(period.Period{Since: moment})))
	if err != nil {
		return eventExtent{}, err
	}
	return eventExtent{before: span, later: later}, nil
}

// timeline begins at the first event. askedUntil is zero if no end was asked for.
func (e eventExtent) timeline(askedUntil time.Time, interval period.Interval, now time.Time) timeline {
	var line timeline
	hasEvents := !e.before.Since.IsZero()
	switch {
	case hasEvents && askedUntil.IsZero():
		line = openTimeline(e.before, interval, now)
	case hasEvents:
		line.span = period.Period{Since: e.before.Since, Until: askedUntil}
	}
	if e.later > 0 {
		line.note = joinNotes(line.note, fmt.Sprintf("Events dated in the future are left out: %d.", e.later))
	}
	return line
}

// openTimeline runs on to now, so that a fall to zero shows, unless the events are an old
// data set that the empty rows would drown. interval is empty if it is yet to be chosen.
func openTimeline(events period.Period, interval period.Interval, now time.Time) timeline {
	toNow := period.Period{Since: events.Since, Until: now}
	silence := now.Sub(events.Until)
	isRecent := silence <= max(events.Until.Sub(events.Since), shownSilence)
	fits := interval == "" || interval.CountIn(toNow) <= maxPoints
	if isRecent && fits {
		return timeline{span: toNow}
	}
	lastDay := events.Until.Add(-time.Millisecond).In(now.Location()).Format(time.DateOnly)
	note := fmt.Sprintf("The trend ends at its last event, on %s; there has been none since.", lastDay)
	return timeline{span: events, note: note}
}

// interval is the one asked for, or else the shortest that fits a screen.
func (t timeline) interval(asked period.Interval) (period.Interval, error) {
	if asked != "" {
		if asked.CountIn(t.span) > maxPoints {
			return "", scope.BadRequestf(
				"that is more than %d rows; take a longer interval or a shorter period", maxPoints)
		}
		return asked, nil
	}
	if period.Hourly.CountIn(t.span) <= fittingHours {
		return period.Hourly, nil
	}
	for _, interval := range []period.Interval{period.Daily, period.Weekly, period.Monthly} {
		if interval.CountIn(t.span) <= fittingPoints {
			return interval, nil
		}
	}
	return t.interval(period.Yearly)
}
