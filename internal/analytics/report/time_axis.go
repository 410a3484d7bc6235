package report

import (
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// timeAgg is the name of the histogram in a search.
const timeAgg = "time"

// timeAxis cuts a span into intervals. An interval is known by its start, in epoch milliseconds.
type timeAxis struct {
	span     period.Period
	interval period.Interval
	zone     *time.Location
}

type intervalCount struct {
	start, count int64
}

// countsByStart lacks the intervals that are empty.
type countsByStart map[int64]int64

func countsOf(buckets []cluster.Answer) countsByStart {
	counts := make(countsByStart, len(buckets))
	for _, bucket := range buckets {
		counts[bucket.Start()] = bucket.Count()
	}
	return counts
}

func (a timeAxis) histogram() *cluster.DateHistogram {
	return &cluster.DateHistogram{
		Field:            storage.TimeField,
		CalendarInterval: string(a.interval),
		TimeZone:         a.zone.String(),
	}
}

// unlessEmpty counts in each interval that has a document.
func (a timeAxis) unlessEmpty() cluster.Aggs {
	histogram := a.histogram()
	histogram.MinDocCount = 1
	return cluster.Aggs{timeAgg: {DateHistogram: histogram}}
}

// whole has every interval, even the empty ones.
func (a timeAxis) whole() *cluster.DateHistogram {
	histogram := a.histogram()
	histogram.Bounds = &cluster.Extent{Min: a.span.Since.UnixMilli(), Max: a.span.Until.UnixMilli() - 1}
	return histogram
}

func (a timeAxis) row(counted intervalCount, columns any) timedRow {
	start := time.UnixMilli(counted.start)
	key := timeKey(start.In(a.zone), a.interval)
	return timedRow{start: start, row: Row{Key: key, Name: key, Count: counted.count, Columns: columns}}
}

// timeKey gives an hour its offset, which tells apart the two that clocks show alike when they are put back.
func timeKey(start time.Time, interval period.Interval) string {
	if interval == period.Hourly {
		return start.Format(time.RFC3339)
	}
	return start.Format(time.DateOnly)
}
