package cluster

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// maxBuckets stays under search.max_buckets, which is 65,535 or 65,536.
const maxBuckets = 60_000

// Grouping asks for every combination of some fields' values.
type Grouping struct {
	Index  string
	Query  Query
	Fields []Field
	// Aggs are computed for each group.
	Aggs Aggs
}

func (g Grouping) page(size int, after string) Search {
	page := &composite{Size: size, After: jsontext.Value(after)}
	if after == "" {
		page.After = nil
	}
	for _, field := range g.Fields {
		page.Sources = append(page.Sources, one(field.Field, one("terms", field)))
	}
	return Search{Query: g.Query, Aggs: Aggs{"page": {Composite: page, Aggs: g.Aggs}}}
}

// Groups visits every group, in the order of its keys.
func (c *Client) Groups(ctx context.Context, g Grouping, visit func(group Answer)) error {
	return c.EachGroup(ctx, g, func(_ []gjson.Result, bucket gjson.Result) { visit(Answer{bucket}) })
}

// EachGroup visits every group in the order of its keys, which come in the order of g.Fields.
func (c *Client) EachGroup(ctx context.Context, g Grouping, visit func(keys []gjson.Result, bucket gjson.Result)) error {
	size := maxBuckets / (1 + len(g.Aggs))
	for after := ""; ; {
		result, err := c.Search(ctx, g.Index, g.page(size, after))
		if err != nil {
			return err
		}
		buckets := result.Agg("page.buckets").Array()
		for _, bucket := range buckets {
			visit(bucket.Get("key.@values").Array(), bucket)
		}
		if len(buckets) < size {
			return nil
		}
		after = result.Agg("page.after_key").Raw
	}
}

// CountDistinct is the exact number of values of a field, which cardinality only estimates.
func (c *Client) CountDistinct(ctx context.Context, index string, query Query, field string) (int64, error) {
	grouping := Grouping{Index: index, Query: query, Fields: []Field{{Field: field}}}
	var distinct int64
	for after := ""; ; {
		search := grouping.page(maxBuckets, after)
		search.FilterPath = []string{"aggregations.page.after_key", "aggregations.page.buckets.doc_count"}
		result, err := c.Search(ctx, index, search)
		if err != nil {
			return 0, err
		}
		found := result.Agg("page.buckets.#").Int()
		distinct += found
		if found < maxBuckets {
			return distinct, nil
		}
		after = result.Agg("page.after_key").Raw
	}
}
