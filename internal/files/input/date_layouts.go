package input

import "sync"

// The spellings of a time of day and of its zone, as layouts of package time. The usual ones come first.
var (
	clockLayouts = []string{
		" 15:04:05", "", " 15:04", "T15:04:05", "T15:04", " 3:04:05 PM", " 3:04 PM", " 3:04:05PM", " 3:04PM",
	}
	zoneLayouts = []string{"", "Z07:00", " Z0700", "Z0700", " Z07:00", "Z07"}
)

// offsetInLayout is part of every layout that has a zone.
const offsetInLayout = "Z07"

var (
	// unmistakableLayouts begin with the year, or name the month.
	unmistakableLayouts = withEveryClock(
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102",
		"Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006",
		"2-Jan-2006", "2-Jan-06", "2 Jan 06", "2. Jan 2006", "2. January 2006",
		"Mon 2 Jan 2006", "Mon Jan 2 2006", "Monday January 2 2006", "Monday 2 January 2006",
		"Monday Jan 2 2006", "Monday 2 Jan 2006", "Jan-2-06", "Jan-2-2006", "2/Jan/2006", "2/Jan/06",
	)
	dayFirstLayouts   = withEveryClock("2/1/2006", "2.1.2006", "2-1-2006", "2/1/06", "2.1.06", "2-1-06")
	monthFirstLayouts = withEveryClock("1/2/2006", "1.2.2006", "1-2-2006", "1/2/06", "1.2.06", "1-2-06")
)

// withEveryClock joins dates with every clock and zone, when they are first needed.
func withEveryClock(dates ...string) func() []string {
	return sync.OnceValue(func() []string {
		var layouts []string
		for _, clock := range clockLayouts {
			for _, zone := range zoneLayouts {
				if clock == "" && zone != "" {
					continue
				}
				for _, date := range dates {
					layouts = append(layouts, date+clock+zone)
				}
			}
		}
		return layouts
	})
}
