package standin

import (
	"context"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// groupSearch pages through the groups of a transform's source, by a composite aggregation.
type groupSearch struct {
	definition definition
	// filters apply beside the source's own query.
	filters      []any
	aggregations aggregations
	pageSize     int
}

func (g groupSearch) eachPage(ctx context.Context, cluster backend, visit func(buckets []gjson.Result) error) error {
	var after jsontext.Value
	for {
		// A stop is noticed only once the search has been answered.
		page, err := g.page(context.WithoutCancel(ctx), cluster, after)
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		buckets := page.Get("buckets").Array()
		if len(buckets) == 0 {
			return nil
		}
		if err := visit(buckets); err != nil {
			return err
		}
		after = jsontext.Value(page.Get("after_key").Raw)
	}
}

// page is the first one if after is nil.
func (g groupSearch) page(ctx context.Context, cluster backend, after jsontext.Value) (gjson.Result, error) {
	source := g.definition.Source
	filters := slices.Clone(g.filters)
	if source.Query != nil {
		filters = append(filters, source.Query)
	}
	composite := object{"size": g.pageSize, "sources": []any{g.definition.Pivot.GroupBy}}
	if after != nil {
		composite["after"] = after
	}

	path := pathOf(source.Index) + "/_search?allow_partial_search_results=false&request_cache=false"
	reply, err := cluster.sendJSON(ctx, http.MethodPost, path, object{
		"size":             0,
		"track_total_hits": false,
		"query":            object{"bool": object{"filter": filters}},
		"aggs":             object{"page": object{"composite": composite, "aggs": g.aggregations}},
	})
	return reply.Get("aggregations.page"), err
}
