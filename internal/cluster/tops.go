package cluster

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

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

// Over is the documents that Tops counts.
type Over struct {
	Index string
	Query Query
	// Sampled says that the query, or Sampler, picks a sample. A count may then fall short by up to
	// half its standard error, and a value that barely missed the list may have deserved a place.
	Sampled bool
	Sampler *RandomSampler
	// CountMatches makes the total that of the documents. Otherwise it is that of the
	// first field's values, which takes a tenth less time.
	CountMatches bool
}

// How many values each shard is asked for at first. Each takes about a microsecond.
const (
	exactDepth   = 3000
	sampledDepth = 200
	// deeper is the factor by which each further search asks for more.
	deeper = 30
)

// TopTerms is Tops for one field.
func (c *Client) TopTerms(ctx context.Context, over Over, top Top) (buckets []Bucket, total int64, err error) {
	all, total, err := c.Tops(ctx, over, top)
	if err != nil {
		return nil, 0, err
	}
	return all[0], total, nil
}

// Tops gives each top's buckets with exact counts, the commonest first and ties by value. Each shard
// is first asked for its leaders only, and for more of its values while that leaves the order in doubt.
func (c *Client) Tops(ctx context.Context, over Over, tops ...Top) (buckets [][]Bucket, total int64, err error) {
	buckets, settled, depth := make([][]Bucket, len(tops)), make([]bool, len(tops)), exactDepth
	if over.Sampled {
		depth = sampledDepth
	}
	for ; slices.Contains(settled, false); depth = min(depth*deeper, 1<<30) {
		search, path := Search{Query: over.Query, TrackTotalHits: over.CountMatches, Aggs: make(Aggs)}, "top"
		for i, top := range tops {
			// Each search draws a new random sample, and all fields must come from one.
			if !settled[i] || over.Sampled {
				search.Aggs["top"+strconv.Itoa(i)] = top.agg(depth)
			}
		}
		if over.Sampler != nil {
			search.Aggs, path = Aggs{"sample": {RandomSampler: over.Sampler, Aggs: search.Aggs}}, "sample.top"
		}
		result, err := c.Search(ctx, over.Index, search)
		if err != nil {
			return nil, 0, err
		}
		for i, top := range tops {
			if !settled[i] || over.Sampled {
				buckets[i], settled[i] = top.read(result.Agg(path+strconv.Itoa(i)), over.Sampled)
			}
		}
		switch first := result.Agg("top0"); {
		case over.Sampler != nil:
			total = result.Agg("sample.doc_count").Int()
		case over.CountMatches:
			total = result.Total()
		case first.Exists():
			total = first.Get("sum_other_doc_count").Int()
			for _, count := range first.Get("buckets.#.doc_count").Array() {
				total += count.Int()
			}
		}
	}
	return buckets, total, nil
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
		Field: t.Field, Size: t.size(), ShardSize: max(5*t.size(), depth), Include: t.Include, Exclude: t.Exclude, ShowError: true,
	}}
	if t.Within != nil {
		// Each value brings a list of its own, so fewer are asked for.
		agg.Terms.ShardSize = max(5*t.size(), depth/deeper)
		if agg.Aggs == nil {
			agg.Aggs = make(Aggs)
		}
		agg.Aggs["within"] = t.Within.agg(depth / deeper)
	}
	return agg
}

func (t Top) read(agg gjson.Result, sampled bool) (buckets []Bucket, exact bool) {
	all := agg.Get("buckets").Array()
	exact = certain(all, t.Limit, agg.Get("doc_count_error_upper_bound").Int())
	if sampled {
		exact = !slices.ContainsFunc(all[:min(t.Limit, len(all))], func(b gjson.Result) bool {
			return b.Get("doc_count_error_upper_bound").Float() > math.Sqrt(b.Get("doc_count").Float())/2
		})
	}
	for _, raw := range all[:min(t.Limit, len(all))] {
		bucket := Bucket{Key: cmp.Or(raw.Get("key_as_string").Str, raw.Get("key").String()), Count: raw.Get("doc_count").Int(), Aggs: raw}
		if t.Within != nil {
			var innerExact bool
			bucket.Within, innerExact = t.Within.read(raw.Get("within"), sampled)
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
