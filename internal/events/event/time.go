package event

import (
	"sync"
	"time"
)

// Undated is the partition of the events whose own time is missing or not believed.
const Undated = "undated"

const (
	yearLayout  = "2006"
	monthLayout = "2006.01"
)

// How far from its receipt the time of a public event is believed. A page may keep
// an event through a night offline, and a shopper's clock may run a little ahead.
const (
	MaxPublicAge  = 24 * time.Hour
	MaxPublicLead = 5 * time.Minute
)

// The plausible times. Only those since monthlySince get an index a month,
// so that no run of wild clocks can make more than 261 indices.
var (
	earliest     = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	monthlySince = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	latest       = time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC)
)

// Plausible reports whether a time in epoch milliseconds can be that of a trusted event.
func Plausible(millis int64) bool {
	return millis >= earliest.UnixMilli() && millis < latest.UnixMilli()
}

// NearReceipt reports whether a time can be that of a public event. Both are in epoch milliseconds.
func NearReceipt(millis, received int64) bool {
	return millis >= received-MaxPublicAge.Milliseconds() && millis <= received+MaxPublicLead.Milliseconds()
}

// partitions has the partition of each plausible month, which spares every event the formatting.
var partitions = sync.OnceValue(func() []string {
	var names []string
	for month := earliest; month.Before(latest); month = month.AddDate(0, 1, 0) {
		names = append(names, partitionAt(month))
	}
	return names
})

// PartitionOf is the partition of the events with a plausible time.
func PartitionOf(millis int64) string {
	at := time.UnixMilli(millis).UTC()
	if !Plausible(millis) {
		return partitionAt(at)
	}
	const monthsInYear = 12
	year, month, _ := at.Date()
	return partitions()[(year-earliest.Year())*monthsInYear+int(month-time.January)]
}

func partitionAt(at time.Time) string {
	if at.Before(monthlySince) {
		return at.Format(yearLayout)
	}
	return at.Format(monthLayout)
}

// PartitionSpan is when a partition starts and ends, if it is dated.
func PartitionSpan(partition string) (start, end time.Time, dated bool) {
	if month, err := time.Parse(monthLayout, partition); err == nil {
		return month, month.AddDate(0, 1, 0), true
	}
	if year, err := time.Parse(yearLayout, partition); err == nil {
		return year, year.AddDate(1, 0, 0), true
	}
	return time.Time{}, time.Time{}, false
}

// IsPartition reports whether a text names a partition.
func IsPartition(text string) bool {
	_, _, dated := PartitionSpan(text)
	return dated || text == Undated
}
