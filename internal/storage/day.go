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

// OnDays matches the documents of some days, of which there must be from one to a few hundred.
func OnDays(days []Day) cluster.Query {
	var spans []cluster.Query
	for _, day := range days {
		spans = append(spans, During(period.Period{Since: day.Start(), Until: day.End()}))
	}
	return cluster.Any(spans...)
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

// CustomerEvents is the number of one customer's events on one day. Customer is empty for those of nobody known.
type CustomerEvents struct {
	Day      Day
	Customer string
	Events   int64
}

// EachCustomerOfEachDay groups the matches that have a time by customer and day.
func (r Events) EachCustomerOfEachDay(ctx context.Context, query cluster.Query, visit func(CustomerEvents)) error {
	grouping := cluster.Grouping{
		Index:    r.name,
		Query:    query,
		Fields:   []cluster.Field{{Field: EventCustomer, MissingBucket: true}},
		Calendar: &cluster.Calendar{Field: TimeField, Interval: string(period.Daily), TimeZone: "UTC"},
	}
	return r.client.Groups(ctx, grouping, func(group cluster.Answer) {
		start, _ := strconv.ParseInt(group.Key(TimeField), 10, 64)
		visit(CustomerEvents{Day: Day(start), Customer: group.Key(EventCustomer), Events: group.Count()})
	})
}
