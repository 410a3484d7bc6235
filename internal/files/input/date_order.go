package input

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"recs/internal/base/advice"
)

// numericDate matches the start of a date such as 3/4/2026, up to the second digit of its year.
var numericDate = regexp.MustCompile(`^(\d\d?)([./-])(\d\d?)[./-]\d\d`)

// dateStart is what numericDate matched.
type dateStart struct {
	text          string
	first, second int
	separator     string
}

func cutDateStart(date string) (dateStart, bool) {
	parts := numericDate.FindStringSubmatch(date)
	if parts == nil {
		return dateStart{}, false
	}
	start := dateStart{text: parts[0], separator: parts[2]}
	start.first, _ = strconv.Atoi(parts[1])
	start.second, _ = strconv.Atoi(parts[3])
	return start, true
}

// dateVotes counts dates by what they show of the order of day and month. One such as 3/3 reads the same in both.
type dateVotes struct {
	dayFirst, monthFirst, unclear int
}

func (v *dateVotes) add(date dateStart) {
	isOnlyDay := func(number int) bool { return number > 12 && number <= 31 }
	switch {
	case isOnlyDay(date.first) && date.second <= 12:
		v.dayFirst++
	case isOnlyDay(date.second) && date.first <= 12:
		v.monthFirst++
	case date.first != date.second:
		v.unclear++
	}
}

// numericLayouts reads a whole column for days above 12, which show whether its dates begin with the day or the month.
func (t *Table) numericLayouts(column int, example string) ([]string, error) {
	votes, err := t.countDateVotes(column)
	if err != nil {
		return nil, err
	}
	// One stray value in fifty is a bad row, not a second spelling.
	const strays = 50
	switch {
	case votes.dayFirst == 0 && t.monthFirst:
		return monthFirstLayouts(), nil
	case votes.dayFirst > strays*votes.monthFirst, votes == dateVotes{}:
		return dayFirstLayouts(), nil
	case votes.monthFirst > strays*votes.dayFirst:
		return monthFirstLayouts(), nil
	}
	header := t.Name(column)
	problem := fmt.Sprintf("day and month cannot be told apart in %q (such as %q)", header, example)
	if votes.dayFirst > 0 {
		problem = fmt.Sprintf("%q has dates with the day first and dates with the month first", header)
	}
	return nil, advice.Errorf("%s; give %s or %s",
		problem, formatLike(example, "%d", "%m"), formatLike(example, "%m", "%d"))
}

// countDateVotes counts a run of rows with the same day once.
func (t *Table) countDateVotes(column int) (dateVotes, error) {
	var votes dateVotes
	var previous string
	err := t.Each(func(row *Row) error {
		cell := row.Cell(column)
		day := cell[:min(len(cell), len("00/00/00"))]
		if day == previous {
			return nil
		}
		previous = day
		if start, ok := cutDateStart(day); ok {
			votes.add(start)
		}
		return nil
	})
	return votes, err
}

// formatLike is the advice to give the strftime format of an example, whose first two numbers are as given.
func formatLike(example, first, second string) advice.Option {
	start, _ := cutDateStart(example)
	date, clock, _ := strings.Cut(example, " ")
	year := "%Y"
	if date == start.text {
		year = "%y"
	}
	format := strings.Join([]string{first, second, year}, start.separator) + clockFormat(clock)
	// A shell and YAML both need the quotes.
	return advice.Set(dateFormatOption, "'"+format+"'")
}

func clockFormat(clock string) string {
	var minutes string
	switch strings.Count(clock, ":") {
	case 0:
		return ""
	case 1:
		minutes = ":%M"
	default:
		minutes = ":%M:%S"
	}
	if strings.HasSuffix(strings.ToUpper(clock), "M") {
		return " %I" + minutes + " %p"
	}
	return " %H" + minutes
}
