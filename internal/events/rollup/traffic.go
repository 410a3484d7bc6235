package rollup

import (
	"context"
	"fmt"
	"sort"
	"time"

	"golang.org/x/sync/errgroup"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

const trafficName = "traffic"

// quarterHour is what a block's traffic is stored by, since every time zone's hours begin at one.
const quarterHour = 15 * time.Minute

func quarterHours() *cluster.DateHistogram {
	interval := fmt.Sprint(quarterHour.Minutes(), "m")
	return &cluster.DateHistogram{Field: storage.TimeField, FixedInterval: interval, MinDocCount: 1}
}

// Total is the traffic of a whole scope.
func (r *Reader) Total(ctx context.Context, scope Scope) (storage.Traffic, error) {
	whole, err := r.Timeline(ctx, scope, nil)
	if err != nil {
		return storage.Traffic{}, err
	}
	return whole[0].Traffic, nil
}

// Timeline is the traffic in each interval of a histogram, whose bounds must hold all the scope's events.
// Without a histogram there is one interval.
func (r *Reader) Timeline(
	ctx context.Context, scope Scope, histogram *cluster.DateHistogram,
) ([]storage.Interval, error) {
	return r.addRollups(ctx, scope, func(rest Scope) ([]storage.Interval, error) {
		return r.rollups.countTraffic(ctx, rest, histogram)
	})
}

// EventTimeline is a quicker Timeline, of which only the events and the views may be read.
func (r *Reader) EventTimeline(
	ctx context.Context, scope Scope, histogram *cluster.DateHistogram,
) ([]storage.Interval, error) {
	return r.addRollups(ctx, scope, func(rest Scope) ([]storage.Interval, error) {
		return ofEvents.count(ctx, events(r.rollups.shop), rest.Actions, histogram)
	})
}

// addRollups adds the traffic in the rollups to what count gives for the rest of a scope.
func (r *Reader) addRollups(
	ctx context.Context, scope Scope, count func(rest Scope) ([]storage.Interval, error),
) ([]storage.Interval, error) {
	wholeDays := scope
	wholeDays.Period = scope.Period.Outward(period.Day)
	rollups, err := r.read(ctx, trafficName, wholeDays)
	if err != nil {
		return nil, err
	}
	spans, stored := trafficWithin(scope.Period, rollups)
	intervals, err := count(scope.without(spans))
	if err != nil {
		return nil, err
	}
	addWithin(intervals, stored)
	return intervals, nil
}

// trafficWithin gives what rollups have of a period's whole quarter hours, and the spans that this tells of.
func trafficWithin(span period.Period, rollups []storage.Rollup) (spans []period.Period, parts []storage.Interval) {
	quarters := span.Inward(quarterHour)
	for _, rollup := range rollups {
		if known := rollup.Block.Span().Within(quarters); !known.Empty() {
			spans = append(spans, known)
		}
		for _, part := range rollup.Traffic {
			if quarters.Holds(time.UnixMilli(part.Start)) {
				parts = append(parts, part)
			}
		}
	}
	return spans, parts
}

// addWithin adds each part to the last interval that begins no later. It leaves out a part that precedes them all.
func addWithin(intervals, parts []storage.Interval) {
	for _, part := range parts {
		next := sort.Search(len(intervals), func(i int) bool { return intervals[i].Start > part.Start })
		if next > 0 {
			intervals[next-1].Add(part.Traffic)
		}
	}
}

// countTraffic asks its three questions at once.
func (r Rollups) countTraffic(
	ctx context.Context, scope Scope, histogram *cluster.DateHistogram,
) ([]storage.Interval, error) {
	// The events give the intervals. A visit may have begun years before them all.
	sparse := histogram
	if histogram != nil {
		sparse = new(*histogram)
		sparse.MinDocCount = 1
		sparse.Bounds = nil
	}
	var events, visits, searches []storage.Interval
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		events, err = ofEvents.count(ctx, r.shop.Events.Aggregator(), scope.Actions, histogram)
		return err
	})
	group.Go(func() (err error) {
		visits, err = ofVisits.count(ctx, r.shop.Visits.Aggregator(), scope.Query, sparse)
		return err
	})
	group.Go(func() (err error) {
		searches, err = ofSearches.count(ctx, r.shop.Searches.Aggregator(), scope.Query, sparse)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	addWithin(events, visits)
	addWithin(events, searches)
	return events, nil
}

// share is the part of the traffic that one kind of document tells.
type share struct {
	aggs cluster.Aggs
	read func(documents int64, answer func(name string) cluster.Answer) storage.Traffic
}

var ofEvents = share{
	aggs: cluster.Aggs{"views": cluster.Filter(storage.Views())},
	read: func(events int64, answer func(string) cluster.Answer) storage.Traffic {
		return storage.Traffic{Events: events, Views: answer("views").Count()}
	},
}

var ofVisits = share{
	aggs: cluster.Aggs{
		"bounced":   cluster.Filter(cluster.Term(storage.SummaryEvents, 1)),
		"purchased": cluster.Sum(storage.SummaryPurchased),
	},
	read: func(visits int64, answer func(string) cluster.Answer) storage.Traffic {
		return storage.Traffic{Visits: visits, Bounced: answer("bounced").Count(), Purchased: answer("purchased").Int()}
	},
}

var ofSearches = share{
	aggs: storage.OutcomeAggs(),
	read: func(searches int64, answer func(string) cluster.Answer) storage.Traffic {
		return storage.Traffic{Searches: searches, SearchOutcomes: storage.ReadOutcomes(answer)}
	},
}

func (s share) count(
	ctx context.Context, documents storage.Aggregator, query cluster.Query, histogram *cluster.DateHistogram,
) ([]storage.Interval, error) {
	if histogram == nil {
		result, err := documents.Aggregate(ctx, query, s.aggs)
		return []storage.Interval{{Traffic: s.read(result.Total(), result.Answer)}}, err
	}
	result, err := documents.Aggregate(ctx, query, cluster.Aggs{"time": histogram.Computing(s.aggs)})
	var intervals []storage.Interval
	for _, bucket := range result.Answer("time").Buckets() {
		traffic := s.read(bucket.Count(), bucket.Answer)
		intervals = append(intervals, storage.Interval{Start: bucket.Start(), Traffic: traffic})
	}
	return intervals, err
}
