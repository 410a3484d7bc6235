package cluster

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
)

// maxBuckets stays under search.max_buckets, which is 65,535 or 65,536.
const maxBuckets = 60_000

// GroupPages is the number of searches in which Groups reads so many groups that have no filters.
func GroupPages(groups int64) int64 {
	return groups/maxBuckets + 1
}

// Grouping asks for every combination of some fields' values.
type Grouping struct {
	Index  string
	Query  Query
	Fields []Field
	// Calendar, if set, also groups by intervals of time. The key is an interval's start in epoch milliseconds.
	Calendar *Calendar
	// Aggs are metrics and filters, computed for each group.
	Aggs Aggs
}

// Calendar cuts a date field into intervals.
type Calendar struct {
	Field    string `json:"field"`
	Interval string `json:"calendar_interval"`
	TimeZone string `json:"time_zone"`
}

// page asks for the groups after a key, which is JSON, or empty for the first page.
func (g Grouping) page(size int, after string) Search {
	page := &composite{Size: size}
	if after != "" {
		page.After = jsontext.Value(after)
	}
	for _, field := range g.Fields {
		page.Sources = append(page.Sources, keyed{key: field.Field, value: compositeSource{Terms: field}})
	}
	if g.Calendar != nil {
		page.Sources = append(page.Sources, keyed{key: g.Calendar.Field, value: compositeSource{Calendar: g.Calendar}})
	}
	return Search{Query: g.Query, Aggs: Aggs{"page": {Composite: page, Aggs: g.Aggs}}}
}

// Groups visits every group, in the order of its keys.
func (c *Client) Groups(ctx context.Context, g Grouping, visit func(group Answer)) error {
	return c.pageGroups(ctx, g, nil, visit)
}

// CountDistinct is the exact number of values of a field, which cardinality only estimates.
func (c *Client) CountDistinct(ctx context.Context, index string, query Query, field string) (int64, error) {
	grouping := Grouping{Index: index, Query: query, Fields: []Field{{Field: field}}}
	withoutKeys := []string{"aggregations.page.after_key", "aggregations.page.buckets.doc_count"}
	var distinct int64
	if err := c.pageGroups(ctx, grouping, withoutKeys, func(Answer) { distinct++ }); err != nil {
		return 0, err
	}
	return distinct, nil
}

// pageGroups is Groups with a Search.FilterPath.
func (c *Client) pageGroups(ctx context.Context, g Grouping, filterPath []string, visit func(Answer)) error {
	size := maxBuckets / (1 + g.Aggs.filters())
	after := ""
	for {
		search := g.page(size, after)
		search.FilterPath = filterPath
		result, err := c.Search(ctx, g.Index, search)
		if err != nil {
			return err
		}
		page := result.Answer("page").raw
		found := 0
		for _, bucket := range page.Get("buckets").ForEach {
			visit(Answer{raw: bucket})
			found++
		}
		if found < size {
			return nil
		}
		after = page.Get("after_key").Raw
	}
}

// filters counts those at every depth. Each is a bucket, which a metric is not.
func (a Aggs) filters() int {
	count := 0
	for _, agg := range a {
		if agg.Filter != nil {
			count += 1 + agg.Aggs.filters()
		}
	}
	return count
}
