// Package facet finds the commonest values of fields, from a sample where that pays.
package facet

import (
	"context"
	"net/http"

	"golang.org/x/sync/errgroup"

	"recs/internal/analytics/scope"
	"recs/internal/cluster"
	"recs/internal/storage"
)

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
	// RowCounts are by field, if they were asked for.
	RowCounts map[string]cluster.ValueCount `json:"row_counts,omitempty"`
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

// Run answers a request.
func Run(ctx context.Context, shop *storage.Shop, request Request) (Result, error) {
	if err := request.check(); err != nil {
		return Result{}, err
	}
	t, err := newTarget(ctx, shop, request)
	if err != nil {
		return Result{}, err
	}
	result, err := t.facets(ctx, request)
	if err != nil {
		return Result{}, err
	}
	if err := t.addDistinct(ctx, request, &result); err != nil {
		return Result{}, err
	}
	if err := t.addSumsAndAverages(ctx, request, &result); err != nil {
		return Result{}, err
	}
	return result, nil
}

// facets counts and names the values of the request's fields.
func (t target) facets(ctx context.Context, request Request) (Result, error) {
	tops, err := t.tops(ctx, request)
	if err != nil {
		return Result{}, err
	}
	total, err := t.index.Count(ctx, t.query)
	if cluster.StatusOf(err) == http.StatusBadRequest {
		// The cluster is the first to read the caller's query.
		return Result{}, scope.BadRequestf("%s", err.Error())
	}
	if err != nil {
		return Result{}, err
	}
	plan := t.plan(ctx, request.shareToCount(total))
	buckets, counted, err := t.index.Tops(ctx, plan.over, tops)
	if err != nil {
		return Result{}, err
	}

	result := Result{Total: total, Sampled: plan.over.Sampled, Facets: make(map[string][]Value)}
	if result.Sampled {
		result.SampleSize = counted
	}
	var naming errgroup.Group
	for i, path := range request.Fields {
		values := result.valuesOf(buckets[i], plan.scale)
		result.Facets[path] = values
		if tops[i].CountValues {
			result.addRowCount(path, cluster.ValuesAmong(buckets[i]))
		}
		naming.Go(func() error { return t.addNames(ctx, &tops[i], values) })
	}
	if err := naming.Wait(); err != nil {
		return Result{}, err
	}
	return result, nil
}

func (r *Result) addRowCount(path string, values cluster.ValueCount) {
	if r.RowCounts == nil {
		r.RowCounts = make(map[string]cluster.ValueCount)
	}
	// A sample may lack the rare values.
	values.AtLeast = values.AtLeast || r.Sampled
	r.RowCounts[path] = values
}

// valuesOf names each value by its key. scale is the factor by which the cluster has multiplied a sample's counts.
func (r Result) valuesOf(buckets []cluster.Bucket, scale float64) []Value {
	values := make([]Value, len(buckets))
	for i, bucket := range buckets {
		counted := exactly(bucket.Count)
		if r.Sampled {
			counted = estimateCount(float64(bucket.Count)/scale, float64(r.SampleSize), float64(r.Total))
		}
		values[i] = Value{
			Key:    bucket.Key,
			Name:   bucket.Key,
			Count:  counted.count,
			Low:    counted.low,
			High:   counted.high,
			Within: r.valuesOf(bucket.Within, scale),
		}
	}
	return values
}
