package facet

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"recs/internal/analytics/scope"
	"recs/internal/cluster"
	"recs/internal/storage"
)

const (
	// maxDepth is the most fields in one path.
	maxDepth = 3
	// maxBuckets stays under what a cluster allows one search.
	maxBuckets = 60_000
)

// tops has one for each of the request's fields, in the same order.
func (t target) tops(ctx context.Context, request Request) ([]cluster.Top, error) {
	var tops []cluster.Top
	buckets := 0
	for _, path := range request.Fields {
		top, err := t.top(ctx, path, request.Limit)
		if err != nil {
			return nil, err
		}
		top.CountValues = request.CountRows && top.Within == nil
		buckets += top.Buckets()
		if buckets > maxBuckets {
			return nil, scope.BadRequestf("that is more than %d values in all; lower the limit", maxBuckets)
		}
		tops = append(tops, *top)
	}
	return tops, nil
}

// top nests each field of a path within the one before it.
func (t target) top(ctx context.Context, path string, limit int) (*cluster.Top, error) {
	var top *cluster.Top
	for _, name := range slices.Backward(strings.SplitN(path, "/", maxDepth)) {
		field, err := t.field(ctx, name)
		if err != nil {
			return nil, err
		}
		top = &cluster.Top{Field: field, Limit: limit, Within: top}
	}
	return top, nil
}

// field is the indexed field that holds the exact values of the one that was named.
func (t target) field(ctx context.Context, name string) (string, error) {
	if t.isEvents {
		name = scope.Field(name)
		if slices.Contains(storage.EventDimensions, name) {
			return name, nil
		}
	}
	for _, candidate := range []string{name, name + ".keyword"} {
		aggregatable, err := t.index.Aggregatable(ctx, candidate)
		if cluster.IsNotFound(err) {
			return "", scope.BadRequestf("there is no index %s", t.index.Name())
		}
		if err != nil {
			return "", err
		}
		if aggregatable {
			return candidate, nil
		}
	}
	if t.isEvents {
		return "", scope.BadRequestf("events have no field %.80q; they have %s, and extra.NAME for those kept",
			name, strings.Join(storage.EventDimensions, ", "))
	}
	return "", scope.BadRequestf(
		"%s has no field %.80q whose values can be counted; take a keyword, number, date or boolean",
		t.index.Name(), name)
}

// CheckPath refuses, without asking the cluster, a field or path that events cannot have.
func CheckPath(path string) error {
	names := strings.Split(path, "/")
	if len(names) > maxDepth {
		return fmt.Errorf("%.80q has more than %d fields", path, maxDepth)
	}
	for _, name := range names {
		if !storage.IsEventField(scope.Field(name)) {
			return fmt.Errorf("events have no field %.80q; they have %s, and extra.NAME for those kept",
				name, strings.Join(storage.EventDimensions, ", "))
		}
	}
	return nil
}
