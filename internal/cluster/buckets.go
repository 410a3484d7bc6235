package cluster

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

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

// Top asks for a field's commonest values.
type Top struct {
	Field            string
	Limit            int
	Include, Exclude []string
	// Aggs are computed for each value.
	Aggs Aggs
	// Within asks for another field's commonest values within each value.
	Within *Top
}

// MaxTop is the greatest Top.Limit.
const MaxTop = 10_000

// Bucket is one value of a Top.
type Bucket struct {
	Key    string
	Count  int64
	Aggs   gjson.Result
	Within []Bucket
}

// Tops is the answer to several Tops over the same documents.
type Tops struct {
	// Total is the number of matches, or of those sampled.
	Total int64
	// Buckets are in the order of the Tops, the commonest first and ties by value.
	Buckets [][]Bucket
}

// TopTerms is Tops for one field, unsampled.
func (c *Client) TopTerms(ctx context.Context, index string, query Query, top Top) (buckets []Bucket, total int64, err error) {
	tops, err := c.Tops(ctx, index, query, nil, top)
	if err != nil {
		return nil, 0, err
	}
	return tops.Buckets[0], tops.Total, nil
}

// Tops counts exactly, over the matches or a sample of them. Each shard is first asked
// for its leaders only, and for more of its values while that leaves the order in doubt.
func (c *Client) Tops(ctx context.Context, index string, query Query, sampler *RandomSampler, tops ...Top) (Tops, error) {
	answer := Tops{Buckets: make([][]Bucket, len(tops))}
	settled := make([]bool, len(tops))
	for depth := 5; slices.Contains(settled, false); depth = min(depth*30, 1<<30) {
		aggs := make(Aggs)
		for i, top := range tops {
			if !settled[i] {
				aggs["top"+strconv.Itoa(i)] = top.agg(depth)
			}
		}
		path := "top"
		if sampler != nil {
			aggs, path = Aggs{"sample": {RandomSampler: sampler, Aggs: aggs}}, "sample.top"
		}
		result, err := c.Aggregate(ctx, index, query, aggs)
		if err != nil {
			return Tops{}, err
		}
		if answer.Total = result.Total(); sampler != nil {
			answer.Total = result.Agg("sample.doc_count").Int()
		}
		for i, top := range tops {
			if !settled[i] {
				answer.Buckets[i], settled[i] = top.read(result.Agg(path + strconv.Itoa(i)))
			}
		}
	}
	return answer, nil
}

// size asks for runners-up too, whose counts bound those of all the rest.
func (t Top) size() int { return t.Limit + min(t.Limit, 100) + 5 }

// Buckets is the most that the answer can have; a search may have up to 65,535.
func (t Top) Buckets() int {
	if t.Within == nil {
		return t.size()
	}
	return t.size() * (1 + t.Within.Buckets())
}

func (t Top) agg(depth int) Agg {
	agg := Agg{Aggs: maps.Clone(t.Aggs), Terms: &termsAgg{
		Field: t.Field, Size: t.size(), ShardSize: min(t.size()*depth, 1<<30), Include: t.Include, Exclude: t.Exclude, ShowError: true,
	}}
	if t.Within != nil {
		if agg.Aggs == nil {
			agg.Aggs = make(Aggs)
		}
		agg.Aggs["within"] = t.Within.agg(depth)
	}
	return agg
}

func (t Top) read(agg gjson.Result) (buckets []Bucket, exact bool) {
	all := agg.Get("buckets").Array()
	exact = certain(all, t.Limit, agg.Get("doc_count_error_upper_bound").Int())
	for _, raw := range all[:min(t.Limit, len(all))] {
		bucket := Bucket{Key: cmp.Or(raw.Get("key_as_string").Str, raw.Get("key").String()), Count: raw.Get("doc_count").Int(), Aggs: raw}
		if t.Within != nil {
			var innerExact bool
			bucket.Within, innerExact = t.Within.read(raw.Get("within"))
			exact = exact && innerExact
		}
		buckets = append(buckets, bucket)
	}
	return buckets, exact
}

// certain reports whether the first limit buckets are exact and no other value could displace them.
// slack is the most that shards' cut-off lists can hide of any one value.
func certain(buckets []gjson.Result, limit int, slack int64) bool {
	if slack == 0 {
		return true
	}
	if len(buckets) <= limit {
		return false
	}
	cutoff := buckets[limit-1].Get("doc_count").Int()
	for i, bucket := range buckets {
		hidden := bucket.Get("doc_count_error_upper_bound").Int()
		if hidden != 0 && (i < limit || bucket.Get("doc_count").Int()+hidden >= cutoff) {
			return false
		}
	}
	return buckets[len(buckets)-1].Get("doc_count").Int()+slack < cutoff
}
