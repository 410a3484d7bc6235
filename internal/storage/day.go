package storage

import (
	"context"
	"strconv"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
)

// Day is a day in UTC, as its start in epoch milliseconds.
type Day int64

// DayOf is the day that holds a time.
func DayOf(t time.Time) Day {
	return Day(t.Truncate(period.Day).UnixMilli())
}

// Start is the day's first instant.
func (d Day) Start() time.Time {
	return time.UnixMilli(int64(d))
}

// End is the next day's first instant.
func (d Day) End() time.Time {
	return d.Start().Add(period.Day)
}

// Span is the time that it covers.
func (d Day) Span() period.Period {
	return period.Period{Since: d.Start(), Until: d.End()}
}

// FirstOpenDay is the earliest day that a collector still dates events in. Such a day changes too often to store.
func FirstOpenDay(now time.Time) Day {
	return DayOf(now.Add(-period.Day))
}

// OnDays matches the documents of one or more days, which may have up to a few hundred gaps.
func OnDays(days []Day) cluster.Query {
	var spans []period.Period
	for _, day := range days {
		spans = append(spans, day.Span())
	}
	var queries []cluster.Query
	for _, run := range joined(spans) {
		queries = append(queries, During(run))
	}
	return cluster.Any(queries...)
}

// CountByDay counts the matches of each day that has any.
func (x index) CountByDay(ctx context.Context, query cluster.Query) (map[Day]int64, error) {
	histogram := cluster.DateHistogram{Field: TimeField, FixedInterval: "1d", MinDocCount: 1}
	result, err := x.client.Aggregate(ctx, x.name, query, cluster.Aggs{"days": {DateHistogram: &histogram}})
	if err != nil {
		return nil, err
	}
	counts := make(map[Day]int64)
	for _, bucket := range result.Answer("days").Buckets() {
		counts[Day(bucket.Start())] = bucket.Count()
	}
	return counts, nil
}

// EachCustomerOfEachHour groups the matches that have a time by customer and hour, and visits them in that order.
func (r Events) EachCustomerOfEachHour(
	ctx context.Context, query cluster.Query, visit func(customer string, hour time.Time),
) error {
	grouping := cluster.Grouping{
		Index:    r.name,
		Query:    query,
		Fields:   []cluster.Field{{Field: EventCustomer}},
		Calendar: &cluster.Calendar{Field: TimeField, Interval: string(period.Hourly), TimeZone: "UTC"},
	}
	return r.client.Groups(ctx, grouping, func(group cluster.Answer) {
		start, _ := strconv.ParseInt(group.Key(TimeField), 10, 64)
		visit(group.Key(EventCustomer), time.UnixMilli(start).UTC())
	})
}
