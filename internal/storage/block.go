package storage

import (
	"time"

	"recs/internal/base/period"
)

// Block is a day or a month in UTC, such as "2026-03-02" or "2026-03".
type Block string

// BusyEvents is the number of events below which a block is as quick to count as what is stored of it is to read.
const BusyEvents = 20_000

const monthLayout = "2006-01"

// Block is the day as one.
func (d Day) Block() Block {
	return Block(d.Start().UTC().Format(time.DateOnly))
}

// Month is the block of the day's month.
func (d Day) Month() Block {
	return Block(d.Start().UTC().Format(monthLayout))
}

// IsMonth is false for a day.
func (b Block) IsMonth() bool {
	return len(b) == len(monthLayout)
}

// Span is the time that it covers.
func (b Block) Span() period.Period {
	// Only Day makes blocks, so they parse.
	if b.IsMonth() {
		start, _ := time.Parse(monthLayout, string(b))
		return period.Period{Since: start, Until: start.AddDate(0, 1, 0)}
	}
	start, _ := time.Parse(time.DateOnly, string(b))
	return period.Period{Since: start, Until: start.Add(period.Day)}
}
