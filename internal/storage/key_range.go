package storage

import (
	"context"
	"math"
	"strconv"

	"recs/internal/cluster"
	"recs/internal/events/event"
)

// KeyRanges is the number of equal ranges that the keys of summaries are cut into. One search can total them all.
const KeyRanges = 1 << 14

const keyRangeWidth = (math.MaxInt64 + 1) / KeyRanges

// KeyRange is one of those, counted from 0.
type KeyRange int64

// inKeyRanges matches the documents whose key, in a field, is in any of some ranges.
func inKeyRanges(field string, ranges []KeyRange) cluster.Query {
	var queries []cluster.Query
	for _, keys := range ranges {
		first := int64(keys) * keyRangeWidth
		last := first + (keyRangeWidth - 1)
		queries = append(queries, cluster.Range(field, cluster.Bounds{From: first, Through: last}))
	}
	return cluster.Any(queries...)
}

// byKeyRange runs aggs over the matches of each range that has any.
func (x index) byKeyRange(
	ctx context.Context, field string, query cluster.Query, aggs cluster.Aggs, read func(cluster.Answer) cluster.Totals,
) (map[KeyRange]cluster.Totals, error) {
	byRange := cluster.Aggs{"keys": cluster.Steps(field, keyRangeWidth, aggs)}
	result, err := x.client.Aggregate(ctx, x.name, query, byRange)
	if err != nil {
		return nil, err
	}
	totals := make(map[KeyRange]cluster.Totals)
	for _, bucket := range result.Answer("keys").Buckets() {
		totals[KeyRange(math.Round(bucket.Step()/keyRangeWidth))] = read(bucket)
	}
	return totals, nil
}

func (x index) keysIn(ctx context.Context, field string, query cluster.Query) ([]event.Key, error) {
	values, err := x.Values(ctx, field, query)
	if err != nil {
		return nil, err
	}
	keys := make([]event.Key, len(values))
	for i, value := range values {
		key, err := strconv.ParseInt(value, 10, 64)
		if err != nil {
			return nil, err
		}
		keys[i] = event.Key(key)
	}
	return keys, nil
}

// TotalsByKeyRange are those of the events that belong to a kind of summary, as of the last refresh.
func (r Events) TotalsByKeyRange(ctx context.Context, kind SummaryKind) (map[KeyRange]cluster.Totals, error) {
	aggs := cluster.Aggs{checksumField: cluster.Checksum()}
	return r.byKeyRange(ctx, kind.KeyField, kind.Events(), aggs, func(bucket cluster.Answer) cluster.Totals {
		return cluster.Totals{Count: bucket.Count(), Checksum: bucket.Answer(checksumField).Float()}
	})
}

// KeysIn lists the keys of one kind that events have in some ranges.
func (r Events) KeysIn(ctx context.Context, kind SummaryKind, ranges []KeyRange) ([]event.Key, error) {
	return r.keysIn(ctx, kind.KeyField, cluster.All(kind.Events(), inKeyRanges(kind.KeyField, ranges)))
}

// AccountedByKeyRange refreshes the summaries, and reads the totals of the events that they account for.
func (r Summaries) AccountedByKeyRange(ctx context.Context) (map[KeyRange]cluster.Totals, error) {
	if err := r.Refresh(ctx); err != nil {
		return nil, err
	}
	read := func(bucket cluster.Answer) cluster.Totals { return wholeLedger.read(bucket.Answer) }
	return r.byKeyRange(ctx, summaryKey, cluster.Query{}, wholeLedger.aggs(), read)
}

// KeysIn lists the keys of the summaries in some ranges, as of the last refresh.
func (r Summaries) KeysIn(ctx context.Context, ranges []KeyRange) ([]event.Key, error) {
	return r.keysIn(ctx, summaryKey, inKeyRanges(summaryKey, ranges))
}
