package input

import (
	"strings"
	"time"

	"recs/internal/base/advice"
)

// zoneHours are the offsets of the abbreviations that shops use in one sense only.
var zoneHours = map[string]float64{
	"Z": 0, "UTC": 0, "GMT": 0,
	"WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3,
	"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10,
	"BRT": -3, "SAST": 2, "MSK": 3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9,
	"AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}

// sharedAbbreviations each stand for several zones, of which these are examples.
var sharedAbbreviations = map[string]string{
	"CST": "America/Chicago or Asia/Shanghai",
	"IST": "Asia/Kolkata or Europe/Dublin",
	"AST": "America/Halifax",
}

// cutZoneAbbreviation takes a word such as PST off the end of a tidied date that has a clock.
func cutZoneAbbreviation(date string) (rest, abbreviation string) {
	const shortest, longest = 3, 5
	before := strings.TrimRightFunc(date, func(r rune) bool { return r >= 'A' && r <= 'Z' })
	abbreviation = date[len(before):]
	rest, isWord := strings.CutSuffix(before, " ")
	if !isWord || len(abbreviation) < shortest || len(abbreviation) > longest || !strings.Contains(rest, ":") {
		return date, ""
	}
	return rest, abbreviation
}

// inAbbreviatedZone is when the clocks of a zone showed what wall shows. The operator's zone is asked first.
func (d *Dates) inAbbreviatedZone(wall time.Time, abbreviation string) (time.Time, error) {
	const clock = "2006-01-02 15:04:05.999999999"
	shown := wall.Format(clock)
	// Package time makes up a zone at UTC for an abbreviation that the location does not use.
	own, err := time.ParseInLocation(clock+" MST", shown+" "+abbreviation, d.zone)
	if err == nil && own.Location() == d.zone {
		return own, nil
	}
	if hours, ok := zoneHours[abbreviation]; ok {
		return time.ParseInLocation(clock, shown, time.FixedZone(abbreviation, int(hours*60*60)))
	}
	if examples, ok := sharedAbbreviations[abbreviation]; ok {
		return time.Time{}, ambiguousError{cause: advice.Errorf(
			"%s stands for several time zones; name the one that is meant with %s, such as %s",
			abbreviation, advice.Named(timezoneOption), examples)}
	}
	return time.Time{}, advice.Errorf("%.10q is no time zone that recs knows; name a zone that uses it with %s",
		abbreviation, advice.Named(timezoneOption))
}
