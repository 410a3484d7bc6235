package period

import "time"

// Interval is the calendar unit of a trend's rows.
type Interval string

// The intervals. A week begins on Monday.
const (
	Hourly  Interval = "hour"
	Daily   Interval = "day"
	Weekly  Interval = "week"
	Monthly Interval = "month"
	Yearly  Interval = "year"
)

// Intervals are all of them, the shortest first.
var Intervals = []Interval{Hourly, Daily, Weekly, Monthly, Yearly}

var usualLengths = map[Interval]time.Duration{
	Hourly:  time.Hour,
	Daily:   Day,
	Weekly:  7 * Day,
	Monthly: 30 * Day,
	Yearly:  year,
}

// CountIn is about how many of the interval a period with both ends holds.
func (i Interval) CountIn(p Period) int64 {
	return (p.Until.UnixMilli() - 1 - p.Since.UnixMilli()) / usualLengths[i].Milliseconds()
}
