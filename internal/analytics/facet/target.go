package facet

import (
	"context"
	"slices"
	"strings"

	"recs/internal/analytics/names"
	"recs/internal/analytics/scope"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

// target is the documents that a request is about.
type target struct {
	index aggregator
	query cluster.Query
	// isEvents says that the index is recs's events, whose fields are known and whose values have names.
	isEvents bool
	// names is set only for events.
	names directory
}

// aggregator is the part of storage.Aggregator that facets use.
type aggregator interface {
	Name() string
	Count(ctx context.Context, query cluster.Query) (int64, error)
	CountDistinct(ctx context.Context, query cluster.Query, field string) (int64, error)
	Aggregate(ctx context.Context, query cluster.Query, aggs cluster.Aggs) (cluster.Result, error)
	Tops(ctx context.Context, over cluster.Over, tops []cluster.Top) ([][]cluster.Bucket, int64, error)
	Aggregatable(ctx context.Context, field string) (bool, error)
	HasRandomSampler(ctx context.Context) bool
}

// directory is the part of names.Directory that facets use.
type directory interface {
	Of(ctx context.Context, field string, ids []string) (names.Entries, error)
}

func newTarget(ctx context.Context, shop *storage.Shop, request Request) (target, error) {
	if request.Index != "" && request.Index != shop.Events.Name() {
		return otherIndex(ctx, shop.AggregatorOf(request.Index), request)
	}
	selection, directory, err := scope.Select(ctx, shop, request.Scope)
	if err != nil {
		return target{}, err
	}
	return target{
		index:    shop.Events.Aggregator(),
		query:    cluster.All(request.luceneQuery(), selection.Actions()),
		isEvents: true,
		names:    directory,
	}, nil
}

// otherIndex applies a scope to an index that recs knows nothing of. Every condition must hold, just as it was typed.
func otherIndex(ctx context.Context, index aggregator, request Request) (target, error) {
	if !isIndexPattern(index.Name()) {
		return target{}, scope.BadRequestf("%.100q is not the name or pattern of an index", index.Name())
	}
	span, _, err := period.ParseToNow(request.Since, request.Until, request.Timezone, period.Now())
	if err != nil {
		return target{}, scope.BadRequestf("%w", err)
	}
	t := target{index: index}
	filters := []cluster.Query{request.luceneQuery(), storage.During(span)}
	for _, condition := range slices.Concat(request.Where, request.Within) {
		name, value, hasValue := strings.Cut(condition, "=")
		if !hasValue {
			return target{}, scope.BadRequestf("where takes FIELD=VALUE, not %.80q", condition)
		}
		field, err := t.field(ctx, name)
		if err != nil {
			return target{}, err
		}
		filters = append(filters, cluster.Term(field, value))
	}
	t.query = cluster.All(filters...)
	return t, nil
}

// isIndexPattern reports whether a text would be the name of an index but for its wildcards and commas.
func isIndexPattern(text string) bool {
	return catalog.IsIndexName(strings.NewReplacer("*", "x", ",", "x").Replace(text))
}

// luceneQuery matches everything if the request has no query.
func (r Request) luceneQuery() cluster.Query {
	if r.Query == "" {
		return cluster.Query{}
	}
	return cluster.QueryString(r.Query)
}
