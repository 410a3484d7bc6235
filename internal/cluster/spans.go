package cluster

import (
	"context"
	"strconv"
)

// Span is [From, Below) in epoch milliseconds.
type Span struct {
	From, Below int64
}

// CountInSpans counts the matches of a query whose date field is in each span, in the order of spans.
func (c *Client) CountInSpans(ctx context.Context, over Over, field string, spans []Span) ([]int64, error) {
	if len(spans) == 0 {
		return nil, nil
	}
	ranges := &dateRange{Field: field, Format: epochMillis}
	for i, span := range spans {
		ranges.Ranges = append(ranges.Ranges, dateBucket{
			Key:  strconv.Itoa(i),
			From: strconv.FormatInt(span.From, 10),
			To:   strconv.FormatInt(span.Below, 10),
		})
	}
	result, err := c.Aggregate(ctx, over.Index, over.Query, Aggs{"spans": {DateRange: ranges}})
	if err != nil {
		return nil, err
	}
	counts := make([]int64, len(spans))
	// The cluster sorts the ranges, so each is known by its key.
	for _, bucket := range result.Answer("spans").Buckets() {
		counts[bucket.raw.Get("key").Int()] = bucket.Count()
	}
	return counts, nil
}
