package facet

import (
	"context"
	"net/http"
	"slices"

	"recs/internal/analytics/scope"
	"recs/internal/cluster"
)

func (t target) addDistinct(ctx context.Context, request Request, result *Result) error {
	result.Distinct = make(map[string]int64)
	for _, name := range request.Distinct {
		field, err := t.field(ctx, name)
		if err != nil {
			return err
		}
		result.Distinct[name], err = t.index.CountDistinct(ctx, t.query, field)
		if err != nil {
			return err
		}
	}
	return nil
}

func (t target) addSumsAndAverages(ctx context.Context, request Request, result *Result) error {
	result.Sums = make(map[string]float64)
	result.Averages = make(map[string]*float64)
	for _, name := range slices.Concat(request.Sums, request.Averages) {
		measured, err := t.measure(ctx, name)
		if err != nil {
			return err
		}
		if slices.Contains(request.Sums, name) {
			result.Sums[name] = measured.sum
		}
		if slices.Contains(request.Averages, name) {
			result.Averages[name] = measured.average
		}
	}
	return nil
}

// measures are those of a field of numbers.
type measures struct {
	sum float64
	// average is nil if no match has the field.
	average *float64
}

func (t target) measure(ctx context.Context, name string) (measures, error) {
	field, err := t.field(ctx, name)
	if err != nil {
		return measures{}, err
	}
	result, err := t.index.Aggregate(ctx, t.query, cluster.Aggs{"sum": cluster.Sum(field), "avg": cluster.Avg(field)})
	if cluster.StatusOf(err) == http.StatusBadRequest {
		return measures{}, scope.BadRequestf("%s is not a field of numbers", name)
	}
	if err != nil {
		return measures{}, err
	}
	measured := measures{sum: result.Answer("sum").Float()}
	if average := result.Answer("avg"); average.HasValue() {
		measured.average = new(average.Float())
	}
	return measured, nil
}
