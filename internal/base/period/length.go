package period

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
)

// Day is 24 hours, whatever the clocks do.
const Day = 24 * time.Hour

const (
	year = 365 * Day
	// longest keeps a length well inside what a time.Duration can hold.
	longest = 200 * year
)

var (
	longLength = regexp.MustCompile(`^(\d+(?:\.\d+)?)(d|w|mo|y)$`)
	longUnits  = map[string]time.Duration{"d": Day, "w": 7 * Day, "mo": year / 12, "y": year}
)

// Duration is time.ParseDuration with days (d), weeks (w), years of 365 days (y), and twelfths of those (mo).
func Duration(text string) (time.Duration, error) {
	if match := longLength.FindStringSubmatch(text); match != nil {
		number, unit := match[1], longUnits[match[2]]
		count, _ := strconv.ParseFloat(number, 64)
		return time.Duration(min(count*float64(unit), float64(longest))), nil
	}
	length, err := time.ParseDuration(text)
	if err != nil || length < 0 {
		return 0, fmt.Errorf("%q is not a length of time such as 90s, 12h, 7d, 6mo or 1y", text)
	}
	return length, nil
}

// LongDuration is Duration for a length past which data is deleted or left out. It is 0, for none, or a day at least.
func LongDuration(text string) (time.Duration, error) {
	length, err := Duration(text)
	if err != nil {
		return 0, err
	}
	if UnderADay(length) {
		return 0, tooShort(text)
	}
	return length, nil
}

// UnderADay reports whether a length is one that LongDuration refuses.
func UnderADay(length time.Duration) bool { return 0 < length && length < Day }

// CheckCutoff refuses an end of a span to delete that is a length under a day. Dates and times pass.
func CheckCutoff(text string) error {
	length, err := Duration(text)
	isLength := err == nil
	switch {
	case isLength && length == 0:
		return fmt.Errorf("%q would mean this moment, not none; write now if that is meant", text)
	case isLength && UnderADay(length):
		return fmt.Errorf("%w, or give a time such as 2026-03-02T09:00", tooShort(text))
	}
	return nil
}

func tooShort(text string) error {
	return fmt.Errorf("%q is under a day (m is minutes, and mo is months); for a year, write 12mo or 365d", text)
}
