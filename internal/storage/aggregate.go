package storage

import (
	"context"
	"maps"
	"slices"
	"time"

	"recs/internal/base/period"
	"recs/internal/base/rawjson"
	"recs/internal/cluster"
)

// Aggregator counts and adds up the documents of one index, as of its last refresh. It never writes.
type Aggregator struct {
	client *cluster.Client
	name   string
}

// Aggregator is the one for the repository's documents.
func (x index) Aggregator() Aggregator {
	return Aggregator(x)
}

// AggregatorOf is the one for any index or pattern, which need not be recs's own.
func (s *Shop) AggregatorOf(indexName string) Aggregator {
	return Aggregator{client: s.client, name: indexName}
}

// Name is that of the index, or the pattern of the indices.
func (a Aggregator) Name() string {
	return a.name
}

// Count is the exact number of matches.
func (a Aggregator) Count(ctx context.Context, query cluster.Query) (int64, error) {
	return a.client.Count(ctx, a.name, query)
}

// CountDistinct is the exact number of values that the matches have in a field.
func (a Aggregator) CountDistinct(ctx context.Context, query cluster.Query, field string) (int64, error) {
	return a.client.CountDistinct(ctx, a.name, query, field)
}

// CountInSpans counts the matches whose TimeField is in each span, in the order of spans.
func (a Aggregator) CountInSpans(ctx context.Context, query cluster.Query, spans []cluster.Span) ([]int64, error) {
	return a.client.CountInSpans(ctx, cluster.Over{Index: a.name, Query: query}, TimeField, spans)
}

// TimeSpan is the least period that holds the matches, which must all have a TimeField. It is zero if there are none.
func (a Aggregator) TimeSpan(ctx context.Context, query cluster.Query) (period.Period, error) {
	byDay, err := index(a).CountByDay(ctx, During(period.Period{Until: time.Now()}))
	if err != nil {
		return period.Period{}, err
	}
	var firstDay, fromLastDay period.Period
	if days := slices.Sorted(maps.Keys(byDay)); len(days) > 0 {
		firstDay.Until = days[0].End()
		fromLastDay.Since = days[len(days)-1].Start()
	}
	first, found, err := a.leadingTimeNear(ctx, query, During(firstDay), TimeField, cluster.Ascending(TimeField))
	if err != nil || !found {
		return period.Period{}, err
	}
	last, _, err := a.leadingTimeNear(ctx, query, During(fromLastDay), TimeField, cluster.Descending(TimeField))
	if err != nil {
		return period.Period{}, err
	}
	return period.Period{Since: time.UnixMilli(first), Until: time.UnixMilli(max(first, last) + 1)}, nil
}

// leadingTimeNear first looks at the end of time that a sort begins with, since a sort under a condition skips little.
func (a Aggregator) leadingTimeNear(
	ctx context.Context, query, end cluster.Query, field string, sort []any,
) (millis int64, found bool, err error) {
	millis, found, err = a.leadingTime(ctx, cluster.All(query, end), field, sort)
	if err != nil || found {
		return millis, found, err
	}
	return a.leadingTime(ctx, query, field, sort)
}

// leadingTime sorts, since a sort can skip most documents, while min and max visit each.
func (a Aggregator) leadingTime(
	ctx context.Context, query cluster.Query, field string, sort []any,
) (millis int64, found bool, err error) {
	search := cluster.Search{
		Query:        query,
		Size:         1,
		Sort:         sort,
		StoredFields: "_none_",
		DocValues:    []any{cluster.InMillis(field)},
	}
	result, err := a.client.Search(ctx, a.name, search)
	if err != nil {
		return 0, false, err
	}
	hits := result.Hits()
	if len(hits) == 0 {
		return 0, false, nil
	}
	return rawjson.Field(hits[0].Fields, field).Get("0").Int(), true, nil
}

// Aggregate runs aggregations over the matches, and counts them.
func (a Aggregator) Aggregate(ctx context.Context, query cluster.Query, aggs cluster.Aggs) (cluster.Result, error) {
	return a.client.Aggregate(ctx, a.name, query, aggs)
}

// Groups visits every group, in the order of its keys. It ignores grouping.Index.
func (a Aggregator) Groups(ctx context.Context, grouping cluster.Grouping, visit func(group cluster.Answer)) error {
	grouping.Index = a.name
	return a.client.Groups(ctx, grouping, visit)
}

// Top gives a field's commonest values, and the total that over asks for. It ignores over.Index.
func (a Aggregator) Top(
	ctx context.Context, over cluster.Over, top cluster.Top,
) (buckets []cluster.Bucket, total int64, err error) {
	over.Index = a.name
	return a.client.TopTerms(ctx, over, top)
}

// Tops is Top for several fields of the same documents. The lists of buckets are in the order of tops.
func (a Aggregator) Tops(
	ctx context.Context, over cluster.Over, tops []cluster.Top,
) (buckets [][]cluster.Bucket, total int64, err error) {
	over.Index = a.name
	return a.client.Tops(ctx, over, tops...)
}

// Aggregatable reports whether a field is mapped so that its values can be counted.
func (a Aggregator) Aggregatable(ctx context.Context, field string) (bool, error) {
	return a.client.Aggregatable(ctx, a.name, field)
}

// HasRandomSampler reports whether the cluster takes a cluster.RandomSampler.
// It says no if the user may not ask for the cluster's version.
func (a Aggregator) HasRandomSampler(ctx context.Context) bool {
	server, err := a.client.Server(ctx)
	return err == nil && server.Elasticsearch && !server.Serverless && server.AtLeast(8, 2, 0)
}
