package input

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // The binary must know time zones where the system has none.

	"github.com/itchyny/timefmt-go"

	"recs/internal/base/advice"
)

const (
	secondsPerDay = 24 * 60 * 60
	longestDate   = 60

	// A number is a spreadsheet's count of days from 1954 to 2119, and an epoch time from 1973 on.
	leastDayCount = 20_000
	dayCountLimit = 80_000
	leastEpoch    = 1e8
	epochLimit    = 1e13
	// Micro- and nanoseconds end in 2128, short of digits such as 20260314100500123 that spell a date.
	leastEpochMicros = 1e14
	epochMicrosLimit = 5e15
)

// Dates reads a column of times, or times that stand alone. It is not safe for concurrent use.
type Dates struct {
	// table is nil for times that stand alone.
	table  *Table
	column int
	format string
	zone   *time.Location
	// numericLayouts are those of dates such as 3/4/2026, once the column has settled them.
	numericLayouts []string

	// The last layout and value mostly fit the next row too.
	lastLayout string
	lastText   string
	lastTime   int64
}

// Dates returns the reader of a column.
func (t *Table) Dates(column int) *Dates {
	dates := NewDates(t.options)
	dates.table = t
	dates.column = column
	return dates
}

// NewDates returns a reader that takes only spellings which cannot be mistaken.
func NewDates(options Options) *Dates {
	return &Dates{format: options.DateFormat, zone: cmp.Or(options.Timezone, time.UTC), lastLayout: time.RFC3339}
}

// Parse returns epoch milliseconds. clock is the time of day, where it has a column of its own.
// See Ambiguous for the errors that must stop the file.
func (d *Dates) Parse(text, clock string) (int64, error) {
	if clock != "" {
		text = joinClock(text, clock)
	}
	if text == d.lastText {
		return d.lastTime, nil
	}
	parsed, err := d.parse(text)
	if err != nil {
		return 0, err
	}
	d.lastText = text
	d.lastTime = parsed.UnixMilli()
	return d.lastTime, nil
}

// joinClock adds a time of day to a date that has none but midnight.
func joinClock(date, clock string) string {
	// A workbook holds a time as a fraction of a day.
	if fraction, err := strconv.ParseFloat(clock, 64); err == nil && fraction < 1 {
		seconds := int64(math.Round(fraction * secondsPerDay))
		clock = time.Unix(seconds, 0).UTC().Format(time.TimeOnly)
	}
	date = strings.TrimSuffix(date, " 00:00:00")
	if strings.Contains(date, ":") || !strings.Contains(clock, ":") {
		return date
	}
	return date + " " + clock
}

func (d *Dates) parse(text string) (time.Time, error) {
	if d.format != "" {
		return d.parseInFormat(text)
	}
	if parsed, err := time.ParseInLocation(d.lastLayout, text, d.zone); err == nil {
		return parsed, nil
	}
	if parsed, ok := d.parseNumber(text); ok {
		return parsed, nil
	}
	layouts, err := d.layoutsFor(text)
	if err != nil {
		return time.Time{}, err
	}
	tidied, abbreviation := cutZoneAbbreviation(tidyDate(text))
	zone := d.zone
	if abbreviation != "" {
		// No hour is skipped in UTC, so the clock is kept as it was written.
		zone = time.UTC
	}
	parsed, ok := d.parseInAny(layouts, tidied, zone)
	if !ok {
		return time.Time{}, advice.Errorf(
			"%.40q is not a date that recs can read; mend it, or give its spelling with %s",
			text, advice.Named(dateFormatOption))
	}
	if abbreviation == "" || strings.Contains(d.lastLayout, offsetInLayout) {
		return parsed, nil
	}
	return d.inAbbreviatedZone(parsed, abbreviation)
}

func (d *Dates) parseInFormat(text string) (time.Time, error) {
	parsed, err := timefmt.ParseInLocation(text, d.format, d.zone)
	if err != nil {
		given := advice.Set(dateFormatOption, strconv.Quote(d.format))
		return time.Time{}, advice.Errorf("%.40q does not fit %s", text, given)
	}
	// The library takes an abbreviation that the zone does not use for UTC.
	if strings.Contains(d.format, "%Z") && !strings.Contains(d.format, "z") {
		abbreviation, _ := parsed.Zone()
		return d.inAbbreviatedZone(parsed, abbreviation)
	}
	return parsed, nil
}

// layoutsFor is the layouts that a text may be in. The first date such as 3/4/2026 has the whole column read.
func (d *Dates) layoutsFor(text string) ([]string, error) {
	if !numericDate.MatchString(text) {
		return unmistakableLayouts(), nil
	}
	if d.table == nil {
		return nil, advice.Errorf("%.40q may begin with the day or the month; give its spelling with %s",
			text, advice.Named(dateFormatOption))
	}
	if d.numericLayouts == nil {
		settled, err := d.table.numericLayouts(d.column, text)
		if err != nil {
			return nil, ambiguousError{cause: err}
		}
		d.numericLayouts = settled
	}
	return d.numericLayouts, nil
}

// parseInAny remembers the layout that fits.
func (d *Dates) parseInAny(layouts []string, tidied string, zone *time.Location) (time.Time, bool) {
	if parsed, err := time.ParseInLocation(d.lastLayout, tidied, zone); err == nil {
		return parsed, true
	}
	// There are hundreds of layouts, so what is plainly no date is spared them.
	if len(tidied) > longestDate || !strings.ContainsAny(tidied, decimalDigits) {
		return time.Time{}, false
	}
	for _, layout := range layouts {
		if parsed, err := time.ParseInLocation(layout, tidied, zone); err == nil {
			d.lastLayout = layout
			return parsed, true
		}
	}
	return time.Time{}, false
}

// parseNumber reads a spreadsheet's count of days, or an epoch time.
func (d *Dates) parseNumber(text string) (time.Time, bool) {
	digits, clock, _ := strings.Cut(text, " ")
	number, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	switch {
	case err != nil:
		return time.Time{}, false
	case number >= leastDayCount && number < dayCountLimit && d.table != nil:
		return d.parseDayCount(number+d.table.layout.dayShift, clock)
	case isEpoch(number) && clock == "":
		return time.UnixMilli(Epoch(number)), true
	}
	return time.Time{}, false
}

func isEpoch(number float64) bool {
	isMicros := func(count float64) bool { return count >= leastEpochMicros && count < epochMicrosLimit }
	return number >= leastEpoch && number < epochLimit || isMicros(number) || isMicros(number/1000)
}

// parseDayCount goes by way of text, since a spreadsheet counts what the clock on the wall showed, in any zone.
func (d *Dates) parseDayCount(days float64, clock string) (time.Time, bool) {
	seconds := int(math.Round(days * secondsPerDay))
	wall := time.Date(1899, time.December, 30, 0, 0, seconds, 0, time.UTC)
	parsed, err := d.parse(joinClock(wall.Format(time.DateTime), clock))
	return parsed, err == nil
}

// Epoch converts seconds, or milli-, micro- or nanoseconds, to milliseconds.
// Their sizes tell them apart for times from 1973 to 5138.
func Epoch(number float64) int64 {
	const (
		leastMillis = 1e11
		leastMicros = 1e14
		leastNanos  = 1e17
		// farthest keeps any number within what a cluster can index.
		farthest = 1e15
	)
	millis := number
	switch size := math.Abs(number); {
	case size < leastMillis:
		millis = number * 1000
	case size >= leastNanos:
		// In two steps, since ids depend on how this is rounded.
		millis = number / 1000 / 1000
	case size >= leastMicros:
		millis = number / 1000
	}
	return int64(math.Round(max(min(millis, farthest), -farthest)))
}
