// Package facet finds the commonest values of fields, from a sample where that pays.
package facet

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"recs/internal/analytics/report"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
	"recs/internal/store"
)

const (
	// DefaultLimit is the number of values of a facet.
	DefaultLimit = 10
	// defaultSample puts a value that has a hundredth of the documents within 14% of its count.
	defaultSample = 20_000
	// Up to exactUpTo documents, counting them all takes no longer than anyone notices.
	exactUpTo  = 200_000
	maxFields  = 20
	maxBuckets = 60_000
)

// Request asks for facets.
type Request struct {
	report.Scope
	// Fields may each be a path such as "category/shop", for one facet within another.
	Fields []string
	// Index is empty for recs's events.
	Index string
	// Query is in Lucene's syntax.
	Query string
	Exact bool
	// Sample is 0 to choose by the number of matches.
	Sample int
	Limit  int
	// Sums, Averages and Distinct name fields, and are always exact.
	Sums, Averages, Distinct []string
}

// Value is one value of a facet. If it is exact, Low and High equal Count.
type Value struct {
	Key   string `json:"key"`
	Name  string `json:"name"`
	Count int64  `json:"count"`
	Low   int64  `json:"low"`
	High  int64  `json:"high"`
	// Within is the facet nested in this one.
	Within []Value `json:"within,omitempty"`
}

// Result is the facets.
type Result struct {
	Total int64 `json:"total"`
	// Sampled says that the counts are estimates from SampleSize documents.
	Sampled    bool                `json:"sampled"`
	SampleSize int64               `json:"sample_size,omitzero"`
	Facets     map[string][]Value  `json:"facets"`
	Sums       map[string]float64  `json:"sums,omitempty"`
	Averages   map[string]*float64 `json:"averages,omitempty"`
	Distinct   map[string]int64    `json:"distinct,omitempty"`
}

// target is the documents that a request is about.
type target struct {
	store.Store
	index string
	query cluster.Query
	// names is nil on any index but recs's events.
	names *report.Names
}

func bad(format string, values ...any) error {
	return fmt.Errorf("%w: %s", report.ErrBadRequest, fmt.Sprintf(format, values...))
}

func (r Request) check() error {
	named := len(r.Fields) + len(r.Sums) + len(r.Averages) + len(r.Distinct)
	switch {
	case len(r.Fields) == 0 || named > maxFields:
		return bad("name 1 to %d fields", maxFields)
	case r.Limit < 1 || r.Limit > cluster.MaxTop:
		return bad("the limit must be from 1 to %d", cluster.MaxTop)
	case r.Sample < 0:
		return bad("the sample cannot be negative")
	case r.Sample > 0 && r.Exact:
		return bad("exact counts take no sample; give exact or sample, not both")
	}
	return nil
}

// Run answers a request.
func Run(ctx context.Context, shop *storage.Shop, request Request) (Result, error) {
	s := store.New(shop.Client(), shop.Names.Prefix)
	if err := request.check(); err != nil {
		return Result{}, err
	}
	t, err := newTarget(ctx, s, request)
	if err != nil {
		return Result{}, err
	}
	tops, err := t.tops(ctx, request)
	if err != nil {
		return Result{}, err
	}
	total, err := s.Count(ctx, t.index, t.query)
	if cluster.StatusOf(err) == http.StatusBadRequest {
		return Result{}, bad("%v", err)
	}
	if err != nil {
		return Result{}, err
	}
	sample := int64(cmp.Or(request.Sample, defaultSample))
	sampled := !request.Exact && total > sample && (request.Sample > 0 || total > exactUpTo)
	over, scale := t.over(ctx, sampled, float64(sample)/float64(max(total, 1)))
	buckets, counted, err := s.Tops(ctx, over, tops...)
	if err != nil {
		return Result{}, err
	}
	result := Result{Total: total, Sampled: sampled, Facets: make(map[string][]Value)}
	if sampled {
		result.SampleSize = counted
	}
	var naming errgroup.Group
	for i, field := range request.Fields {
		values := result.values(buckets[i], scale)
		result.Facets[field] = values
		naming.Go(func() error { return t.name(ctx, &tops[i], values) })
	}
	if err := naming.Wait(); err != nil {
		return Result{}, err
	}
	if err := t.metrics(ctx, request, &result); err != nil {
		return Result{}, err
	}
	return result, nil
}

func newTarget(ctx context.Context, s store.Store, request Request) (target, error) {
	t := target{Store: s, index: cmp.Or(request.Index, s.Events())}
	if request.Query != "" {
		t.query = cluster.QueryString(request.Query)
	}
	if t.index != s.Events() {
		return t.narrowed(ctx, request.Scope)
	}
	selection, err := report.Select(ctx, s.Shop(), request.Scope)
	if err != nil {
		return target{}, err
	}
	t.query = cluster.All(t.query, selection.Query())
	t.names = selection.Names
	return t, nil
}

// narrowed applies a scope to an index other than recs's events.
func (t target) narrowed(ctx context.Context, scope report.Scope) (target, error) {
	asOneName := catalog.Location{Index: strings.NewReplacer("*", "x", ",", "x").Replace(t.index)}
	if asOneName.Check() != nil {
		return target{}, bad("%.100q is not the name or pattern of an index", t.index)
	}
	span, _, err := period.ParseToNow(scope.Since, scope.Until, scope.Timezone, period.Now())
	if err != nil {
		return target{}, bad("%v", err)
	}
	t.query = cluster.All(t.query, storage.During(span))
	for _, condition := range scope.Where {
		name, value, found := strings.Cut(condition, "=")
		if !found {
			return target{}, bad("where takes FIELD=VALUE, not %.80q", condition)
		}
		field, err := t.field(ctx, name)
		if err != nil {
			return target{}, err
		}
		t.query = cluster.All(t.query, cluster.Term(field, value))
	}
	return t, nil
}

// field is the indexed field that holds a field's exact values.
func (t target) field(ctx context.Context, name string) (string, error) {
	if t.names != nil {
		if name = report.Field(name); slices.Contains(storage.EventDimensions, name) {
			return name, nil
		}
	}
	for _, candidate := range []string{name, name + ".keyword"} {
		aggregatable, err := t.Aggregatable(ctx, t.index, candidate)
		if cluster.IsNotFound(err) {
			return "", bad("there is no index %s", t.index)
		} else if err != nil || aggregatable {
			return candidate, err
		}
	}
	if t.names != nil {
		return "", bad("events have no field %.80q; they have %s, and extra.NAME for those kept", name, strings.Join(storage.EventDimensions, ", "))
	}
	return "", bad("%s has no field %.80q whose values can be counted; take a keyword, number, date or boolean", t.index, name)
}

func (t target) tops(ctx context.Context, request Request) (tops []cluster.Top, err error) {
	const deepest = 3
	buckets := 0
	for _, path := range request.Fields {
		var top *cluster.Top
		names := strings.SplitN(path, "/", deepest)
		for _, name := range slices.Backward(names) {
			top = &cluster.Top{Limit: request.Limit, Within: top}
			if top.Field, err = t.field(ctx, name); err != nil {
				return nil, err
			}
		}
		if tops, buckets = append(tops, *top), buckets+top.Buckets(); buckets > maxBuckets {
			return nil, bad("that is more than %d values in all; lower the limit", maxBuckets)
		}
	}
	return tops, nil
}

// over is the documents to count, and the factor by which the cluster will have scaled the counts.
func (t target) over(ctx context.Context, sampled bool, share float64) (over cluster.Over, scale float64) {
	over, scale = cluster.Over{Index: t.index, Query: t.query, Sampled: sampled, CountMatches: sampled}, 1
	switch {
	case !sampled:
	case t.names != nil:
		// A range on the stored hash never visits the other events.
		over.Query = cluster.All(t.query, cluster.Range("sample", cluster.Bounds{Below: int(math.Ceil(share * event.SampleRange))}))
	case share < 0.5 && t.hasRandomSampler(ctx):
		over.Sampler, scale = &cluster.RandomSampler{Probability: share}, 1/share
	default:
		over.Query = cluster.RandomShare(t.query, share)
	}
	return over, scale
}

// hasRandomSampler says no if the user may not ask for the version.
func (t target) hasRandomSampler(ctx context.Context) bool {
	server, err := t.Server(ctx)
	return err == nil && server.Elasticsearch && server.AtLeast(8, 2, 0)
}

func (r Result) values(buckets []cluster.Bucket, scale float64) []Value {
	values := make([]Value, len(buckets))
	for i, bucket := range buckets {
		v := Value{Key: bucket.Key, Name: bucket.Key, Count: bucket.Count, Low: bucket.Count, High: bucket.Count, Within: r.values(bucket.Within, scale)}
		if r.Sampled {
			v.Count, v.Low, v.High = estimate(float64(bucket.Count)/scale, float64(r.SampleSize), float64(r.Total))
		}
		values[i] = v
	}
	return values
}

// name names the values of one level of a facet, then those of the next.
func (t target) name(ctx context.Context, top *cluster.Top, values []Value) error {
	var level []*Value
	for i := range values {
		level = append(level, &values[i])
	}
	for ; top != nil && t.names != nil; top = top.Within {
		var ids []string
		for _, value := range level {
			ids = append(ids, value.Key)
		}
		names, err := t.names.Of(ctx, top.Field, ids)
		if err != nil {
			return err
		}
		var next []*Value
		for _, value := range level {
			value.Name = cmp.Or(names[value.Key].Name, value.Key)
			for i := range value.Within {
				next = append(next, &value.Within[i])
			}
		}
		level = next
	}
	return nil
}

// metrics are never sampled: one large value can be most of a sum, and distinct counts do not scale.
func (t target) metrics(ctx context.Context, request Request, result *Result) error {
	result.Sums, result.Averages, result.Distinct = make(map[string]float64), make(map[string]*float64), make(map[string]int64)
	for _, name := range request.Distinct {
		field, err := t.field(ctx, name)
		if err == nil {
			result.Distinct[name], err = t.CountDistinct(ctx, t.index, t.query, field)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range slices.Concat(request.Sums, request.Averages) {
		field, err := t.field(ctx, name)
		if err != nil {
			return err
		}
		answer, err := t.Aggregate(ctx, t.index, t.query, cluster.Aggs{"sum": cluster.Sum(field), "avg": cluster.Avg(field)})
		if cluster.StatusOf(err) == 400 {
			return bad("%s is not a field of numbers", name)
		} else if err != nil {
			return err
		}
		if slices.Contains(request.Sums, name) {
			result.Sums[name] = answer.Agg("sum.value").Float()
		}
		if average := answer.Agg("avg.value"); slices.Contains(request.Averages, name) {
			if result.Averages[name] = nil; average.Raw != "null" {
				result.Averages[name] = new(average.Float())
			}
		}
	}
	return nil
}
