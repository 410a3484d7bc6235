package storage

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/cluster"
)

// SearchStep is a search as one step in what a shopper did.
type SearchStep struct {
	Text string
	Time int64
	// Session and Customer are the first in byte order, of a search that has several.
	Session, Customer string
	Clicked           []string
}

var stepValues = []any{SummaryText, cluster.InMillis(TimeField), EventSession, EventCustomer, SummaryClicked}

// isStep matches the searches that have a place in time and a query.
var isStep = cluster.All(cluster.Exists(TimeField), cluster.Exists(SummaryText))

func decodeStep(hit *cluster.Hit) SearchStep {
	var step SearchStep
	for key, values := range gjson.Parse(strings.Clone(hit.Fields)).ForEach {
		first := values.Get("0")
		switch key.Str {
		case SummaryText:
			step.Text = first.Str
		case TimeField:
			step.Time = first.Int()
		case EventSession:
			step.Session = first.Str
		case EventCustomer:
			step.Customer = first.Str
		case SummaryClicked:
			for _, product := range values.ForEach {
				step.Clicked = append(step.Clicked, product.Str)
			}
		}
	}
	return step
}

// LatestSteps gives, for each of some queries, the latest cluster.MaxTopHits matches that name a session or customer.
func (r Summaries) LatestSteps(ctx context.Context, query cluster.Query, texts []string) ([]SearchStep, error) {
	hasShopper := cluster.Any(cluster.Exists(EventSession), cluster.Exists(EventCustomer))
	wanted := cluster.All(cluster.Terms(SummaryText, texts), query, isStep, hasShopper)
	over := cluster.Over{Index: r.name, Query: wanted}
	// Ties must not go by the order in which the searches were written.
	order := slices.Concat(cluster.Descending(TimeField), []any{EventSession, EventCustomer})
	aggs := cluster.Aggs{"latest": cluster.TopHits(cluster.MaxTopHits, order, stepValues)}
	buckets, _, err := r.client.TopTerms(ctx, over, cluster.Top{Field: SummaryText, Limit: len(texts), Aggs: aggs})
	if err != nil {
		return nil, err
	}
	var steps []SearchStep
	for _, bucket := range buckets {
		for _, hit := range bucket.Answer("latest").Hits() {
			steps = append(steps, decodeStep(&hit))
		}
	}
	return steps, nil
}

// Steps gives all the matches, in no order.
func (r Summaries) Steps(ctx context.Context, query cluster.Query) ([]SearchStep, error) {
	search := cluster.Search{Query: cluster.All(query, isStep), StoredFields: "_none_", DocValues: stepValues}
	var steps []SearchStep
	err := r.client.Scan(ctx, r.name, search, func(hit *cluster.Hit) error {
		steps = append(steps, decodeStep(hit))
		return nil
	})
	return steps, err
}
