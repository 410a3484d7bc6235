package input

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // The binary must know time zones where the system has none.

	"github.com/itchyny/timefmt-go"
)

// layouts are the spellings of one order of day and month, each with every spelling of the time.
func layouts(dates ...string) func() []string {
	return sync.OnceValue(func() (all []string) {
		for _, clock := range []string{" 15:04:05", "", " 15:04", "T15:04:05", "T15:04", " 3:04:05 PM", " 3:04 PM", " 3:04:05PM", " 3:04PM"} {
			for _, zone := range []string{"", "Z07:00", " Z0700", "Z0700", " Z07:00", "Z07"} {
				for _, date := range dates {
					if clock != "" || zone == "" {
						all = append(all, date+clock+zone)
					}
				}
			}
		}
		return all
	})
}

var (
	plainLayouts = layouts("2006-1-2", "2006/1/2", "2006.1.2", "20060102", "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006",
		"2-Jan-2006", "2-Jan-06", "2 Jan 06", "2. Jan 2006", "2. January 2006", "Mon 2 Jan 2006", "Mon Jan 2 2006", "Monday January 2 2006", "Monday 2 January 2006")
	dayFirst   = layouts("2/1/2006", "2.1.2006", "2-1-2006", "2/1/06", "2.1.06", "2-1-06")
	monthFirst = layouts("1/2/2006", "1.2.2006", "1-2-2006", "1/2/06", "1.2.06", "1-2-06")

	dayAndMonth = regexp.MustCompile(`^(\d\d?)([./-])(\d\d?)[./-]\d\d`)
	// tidy works on upper case. Go reads the names of months in any case.
	tidy = strings.NewReplacer(", ", " ", " AT ", " ", " UHR", "", "\u202f", " ", "\u00a0", " ", "JANUARY", "JAN", "JANUAR", "JAN", "FEBRUARY", "FEB", "FEBRUAR", "FEB",
		"MÄRZ", "MAR", "MRZ", "MAR", "MÄR", "MAR", "MAI", "MAY", "JUNI", "JUN", "JULI", "JUL", "SEPT ", "SEP ", "OKTOBER", "OCT", "OKT", "OCT", "DEZEMBER", "DEC", "DEZ", "DEC")
)

// Dates reads a column of times, or times that stand alone if it has no table.
type Dates struct {
	table   *Table
	column  int
	options Options
	// numeric are the layouts of dates such as 3/4/2026, once the column has settled them.
	numeric []string
	// The last layout and value mostly fit the next row too.
	layout, lastText string
	lastTime         int64
}

// Dates returns the reader of a column.
func (t *Table) Dates(column int) *Dates {
	dates := NewDates(t.options)
	dates.table, dates.column = t, column
	return dates
}

// NewDates returns a reader that takes only spellings which cannot be mistaken. It is not safe for concurrent use.
func NewDates(options Options) *Dates {
	options.Timezone = cmp.Or(options.Timezone, time.UTC)
	return &Dates{options: options, layout: time.RFC3339}
}

// Parse returns epoch milliseconds. clock is the time of day, where it has a column of its own.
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
	d.lastText, d.lastTime = text, parsed.UnixMilli()
	return d.lastTime, nil
}

func joinClock(date, clock string) string {
	// A workbook holds a time as a fraction of a day.
	if fraction, err := strconv.ParseFloat(clock, 64); err == nil && fraction < 1 {
		clock = time.Unix(int64(math.Round(fraction*86400)), 0).UTC().Format(time.TimeOnly)
	}
	if date = strings.TrimSuffix(date, " 00:00:00"); strings.Contains(date, ":") || !strings.Contains(clock, ":") {
		return date
	}
	return date + " " + clock
}

func (d *Dates) parse(text string) (time.Time, error) {
	zone := d.options.Timezone
	if format := d.options.DateFormat; format != "" {
		parsed, err := timefmt.ParseInLocation(text, format, zone)
		if err != nil {
			return parsed, fmt.Errorf("%.40q does not fit --date-format %q", text, format)
		}
		return parsed, nil
	}
	if parsed, err := time.ParseInLocation(d.layout, text, zone); err == nil {
		return parsed, nil
	}
	if parsed, ok := d.parseNumber(text); ok {
		return parsed, nil
	}
	candidates, tidied := plainLayouts(), tidy.Replace(strings.ToUpper(text))
	if dayAndMonth.MatchString(text) {
		if err := d.settle(text); err != nil {
			return time.Time{}, err
		}
		candidates = d.numeric
	}
	if strings.HasSuffix(tidied, " UTC") || strings.HasSuffix(tidied, " GMT") {
		tidied = tidied[:len(tidied)-4] + "Z"
	}
	if parsed, err := time.ParseInLocation(d.layout, tidied, zone); err == nil {
		return parsed, nil
	}
	const longestDate = 60
	for i := 0; i < len(candidates) && len(text) <= longestDate && strings.ContainsAny(text, "0123456789"); i++ {
		if parsed, err := time.ParseInLocation(candidates[i], tidied, zone); err == nil {
			d.layout = candidates[i]
			return parsed, nil
		}
	}
	return time.Time{}, fmt.Errorf("%.40q is not a date that recs can read; mend it, or give its spelling with --date-format", text)
}

// parseNumber reads a spreadsheet's count of days, or an epoch time.
func (d *Dates) parseNumber(text string) (time.Time, bool) {
	digits, clock, _ := strings.Cut(text, " ")
	number, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	switch {
	case err != nil:
	case number >= 20_000 && number < 80_000 && d.table != nil:
		wall := time.Date(1899, 12, 30, 0, 0, int(math.Round((number+d.table.serialShift)*86400)), 0, time.UTC)
		spelt := joinClock(wall.Format(time.DateTime), clock)
		parsed, err := d.parse(spelt)
		return parsed, err == nil
	case number >= 1e8 && number < 1e13 && clock == "":
		return time.UnixMilli(Epoch(number)), true
	}
	return time.Time{}, false
}

// Epoch converts seconds, or milli-, micro- or nanoseconds, to milliseconds. Their sizes tell them apart from 1973 to 5138.
func Epoch(number float64) int64 {
	if math.Abs(number) < 1e11 {
		number *= 1000
	}
	for range 2 {
		if math.Abs(number) >= 1e14 {
			number /= 1000
		}
	}
	return int64(math.Round(max(min(number, 1e15), -1e15)))
}

// settle reads the whole column for days above 12.
func (d *Dates) settle(example string) error {
	if d.numeric != nil {
		return nil
	}
	if d.table == nil {
		return fmt.Errorf("%.40q may begin with the day or the month; give its spelling with --date-format", example)
	}
	var days, months, unclear int
	var last string
	err := d.table.Each(func(row *Row) error {
		cell := row.Cells[d.column]
		if cell = cell[:min(len(cell), len("00/00/00"))]; cell == last {
			return nil
		}
		last = cell
		if parts := dayAndMonth.FindStringSubmatch(cell); parts != nil {
			first, _ := strconv.Atoi(parts[1])
			second, _ := strconv.Atoi(parts[3])
			switch {
			case first > 12 && first <= 31 && second <= 12:
				days++
			case second > 12 && second <= 31 && first <= 12:
				months++
			case first != second:
				unclear++
			}
		}
		return nil
	})
	// One stray value in fifty is a bad row, not a second spelling.
	const strays = 50
	switch {
	case err != nil:
		return AmbiguousError{err}
	case days > strays*months, days+months+unclear == 0:
		d.numeric = dayFirst()
	case months > strays*days:
		d.numeric = monthFirst()
	default:
		return AmbiguousError{d.ambiguity(example, days > 0)}
	}
	return nil
}

func (d *Dates) ambiguity(example string, mixed bool) error {
	parts := dayAndMonth.FindStringSubmatch(example)
	date, clock, _ := strings.Cut(example, " ")
	rest := parts[2] + "%Y"
	if len(date) == len(parts[0]) {
		rest = parts[2] + "%y"
	}
	if colons := strings.Count(clock, ":"); colons > 0 {
		timeFormat := []string{" %H:%M", " %H:%M:%S"}[min(colons, 2)-1]
		if strings.HasSuffix(strings.ToUpper(clock), "M") {
			timeFormat = strings.Replace(timeFormat, "%H", "%I", 1) + " %p"
		}
		rest += timeFormat
	}
	problem := fmt.Sprintf("day and month cannot be told apart in %q (such as %q)", d.table.Header[d.column], example)
	if mixed {
		problem = fmt.Sprintf("%q has dates with the day first and dates with the month first", d.table.Header[d.column])
	}
	return errors.New(problem + "; give --date-format '%d" + parts[2] + "%m" + rest + "' or --date-format '%m" + parts[2] + "%d" + rest + "'")
}
