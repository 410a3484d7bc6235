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
	// CountValues fills Bucket.Among as far as MaxCountedValues, which costs a longer reply but no further search.
	CountValues bool
	// Deep skips the first, shallow search, which seldom settles a list that reaches into the rare values.
	Deep bool
}

// MaxCountedValues is how far Top.CountValues counts.
const MaxCountedValues = 1000

// ValueCount is how many values a field has.
type ValueCount struct {
	Count int `json:"count"`
	// AtLeast says that the counting stopped there.
	AtLeast bool `json:"at_least"`
}

// ValuesAmong is the number of values from which a Top chose its buckets.
func ValuesAmong(buckets []Bucket) ValueCount {
	if len(buckets) == 0 {
		return ValueCount{}
	}
	return buckets[0].Among
}

// MaxTop is the greatest Top.Limit.
const MaxTop = 10_000

// Bucket is one value of a Top.
type Bucket struct {
	Key    string
	Count  int64
	Aggs   gjson.Result
	Within []Bucket
	// Among counts the values that this is one of, also those past the limit. It needs Top.CountValues.
	Among ValueCount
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

// How many values each shard is asked for, which is the depth. Each takes about a microsecond.
const (
	firstExactDepth   = 3000
	firstSampledDepth = 200
	// depthFactor is how many times as many each further search asks for.
	depthFactor = 30
	maxDepth    = 1 << 30
)

// The names of the aggregations.
const (
	sampleAgg = "sample"
	withinAgg = "within"
)

func topAgg(place int) string {
	return "top" + strconv.Itoa(place)
}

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
	buckets = make([][]Bucket, len(tops))
	// pending has the tops that the next search asks for, by their place in tops.
	pending := maps.Collect(slices.All(tops))
	for depth := over.firstDepth(); len(pending) > 0; depth = min(depth*depthFactor, maxDepth) {
		result, err := c.Search(ctx, over.Index, over.search(pending, depth))
		if err != nil {
			return nil, 0, err
		}
		if counted, known := over.total(result); known {
			total = counted
		}
		for place, top := range pending {
			var settled bool
			buckets[place], settled = top.read(over.answer(result, place), over.Sampled)
			if settled {
				delete(pending, place)
			}
		}
		// Each search draws a new random sample, and all fields must come from one.
		if over.Sampled && len(pending) > 0 {
			maps.Insert(pending, slices.All(tops))
		}
	}
	return buckets, total, nil
}

func (o Over) firstDepth() int {
	if o.Sampled {
		return firstSampledDepth
	}
	return firstExactDepth
}

func (o Over) search(tops map[int]Top, depth int) Search {
	aggs := make(Aggs)
	for place, top := range tops {
		aggs[topAgg(place)] = top.agg(depth)
	}
	if o.Sampler != nil {
		aggs = Aggs{sampleAgg: {RandomSampler: o.Sampler, Aggs: aggs}}
	}
	return Search{Query: o.Query, TrackTotalHits: o.CountMatches, Aggs: aggs}
}

func (o Over) answer(result Result, place int) Answer {
	if o.Sampler != nil {
		return result.Answer(sampleAgg).Answer(topAgg(place))
	}
	return result.Answer(topAgg(place))
}

// total is not known from a search that left out the first top, where it is the total of that top's values.
func (o Over) total(result Result) (total int64, known bool) {
	if o.Sampler != nil {
		return result.Answer(sampleAgg).Count(), true
	}
	if o.CountMatches {
		return result.Total(), true
	}
	first := o.answer(result, 0)
	total = first.raw.Get("sum_other_doc_count").Int()
	for _, bucket := range first.Buckets() {
		total += bucket.Count()
	}
	return total, first.raw.Exists()
}

// size asks for runners-up too, whose counts bound those of all the rest.
func (t Top) size() int {
	size := t.Limit + min(t.Limit, 100) + 5
	if t.CountValues {
		return max(size, MaxCountedValues)
	}
	return size
}

// Buckets is the most that the answer can have; a search may have up to 65,535.
func (t Top) Buckets() int {
	if t.Within == nil {
		return t.size()
	}
	return t.size() * (1 + t.Within.Buckets())
}

func (t Top) agg(depth int) Agg {
	aggs := make(Aggs)
	maps.Copy(aggs, t.Aggs)
	if t.Deep {
		depth = min(depth*depthFactor, maxDepth)
	}
	if t.Within != nil {
		// Each value brings a list of its own, so fewer are asked for.
		depth /= depthFactor
		aggs[withinAgg] = t.Within.agg(depth)
	}
	terms := &termsAgg{
		Field:     t.Field,
		Size:      t.size(),
		ShardSize: max(5*t.size(), depth),
		Include:   t.Include,
		Exclude:   t.Exclude,
		ShowError: true,
	}
	return Agg{Terms: terms, Aggs: aggs}
}

// read gives the leading buckets, and reports whether they are good enough that no deeper search is needed.
func (t Top) read(answer Answer, sampled bool) (buckets []Bucket, settled bool) {
	all := answer.Buckets()
	leaders := all[:min(t.Limit, len(all))]
	if sampled {
		settled = !slices.ContainsFunc(leaders, exceedsSamplingError)
	} else {
		settled = areExact(leaders, all[len(leaders):], uncounted(answer))
	}
	for _, leader := range leaders {
		key := cmp.Or(leader.raw.Get("key_as_string").Str, leader.raw.Get("key").String())
		bucket := Bucket{Key: key, Count: leader.Count(), Aggs: leader.raw}
		if t.CountValues {
			bucket.Among = ValueCount{Count: len(all), AtLeast: len(all) == t.size()}
		}
		if t.Within != nil {
			within, settledWithin := t.Within.read(leader.Answer(withinAgg), sampled)
			bucket.Within = within
			settled = settled && settledWithin
		}
		buckets = append(buckets, bucket)
	}
	return buckets, settled
}

// uncounted is the most documents that the shards' cut-off lists can
// have hidden: of a bucket's value, or for a whole answer of any one value.
func uncounted(answer Answer) int64 {
	return answer.raw.Get("doc_count_error_upper_bound").Int()
}

func exceedsSamplingError(bucket Answer) bool {
	standardError := math.Sqrt(float64(bucket.Count()))
	return float64(uncounted(bucket)) > standardError/2
}

// areExact reports whether the leaders' counts are exact, and no other value could displace one of them.
func areExact(leaders, runnersUp []Answer, mostUncounted int64) bool {
	if mostUncounted == 0 {
		return true
	}
	if len(runnersUp) == 0 {
		return false
	}
	for _, leader := range leaders {
		if uncounted(leader) != 0 {
			return false
		}
	}
	cutoff := leaders[len(leaders)-1].Count()
	for _, runnerUp := range runnersUp {
		if uncounted(runnerUp) != 0 && runnerUp.Count()+uncounted(runnerUp) >= cutoff {
			return false
		}
	}
	// A value that is not listed was counted no more often than the last one that is.
	return runnersUp[len(runnersUp)-1].Count()+mostUncounted < cutoff
}
