package report

import (
	"context"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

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
	if q.request.Compare != "" {
		return timeline{span: q.Period.Within(period.Period{Until: q.now})}, nil
	}
	if !q.Period.Since.IsZero() {
		return timeline{span: q.Period}, nil
	}
	hasEnd := !q.Period.Until.IsZero()
	until := q.now
	if hasEnd {
		until = q.Period.Until
	}
	events, later, err := q.eventsBefore(ctx, until)
	if err != nil {
		return timeline{}, err
	}
	var line timeline
	switch {
	case events.Since.IsZero():
	case hasEnd:
		line.span = period.Period{Since: events.Since, Until: until}
	default:
		line = openTimeline(events, period.Interval(q.request.Interval), q.now.In(q.Zone))
	}
	if later > 0 {
		line.note = sentences(line.note, fmt.Sprintf("Events dated in the future are left out: %d.", later))
	}
	return line, nil
}

// eventsBefore is the span of the selected events before a time, or zero, and the number of those after it.
func (q *query) eventsBefore(ctx context.Context, until time.Time) (events period.Period, later int64, err error) {
	before := cluster.Filter(storage.During(period.Period{Until: until}))
	before.Aggs = cluster.Aggs{"first": cluster.Min("@timestamp"), "last": cluster.Max("@timestamp")}
	aggs := cluster.Aggs{"before": before, "later": cluster.Filter(storage.During(period.Period{Since: until}))}
	result, err := q.Aggregate(ctx, q.Events(), q.Query(), aggs)
	if err != nil {
		return period.Period{}, 0, err
	}
	first, last := result.Agg("before.first.value"), result.Agg("before.last.value")
	if first.Type == gjson.Number {
		events = period.Period{Since: time.UnixMilli(first.Int()), Until: time.UnixMilli(last.Int() + 1)}
	}
	return events, result.Agg("later.doc_count").Int(), nil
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
			return "", fmt.Errorf("%w: that is more than %d rows; take a longer interval or a shorter period",
				ErrBadRequest, maxPoints)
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
