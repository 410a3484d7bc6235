package cluster

import "github.com/go-json-experiment/json/jsontext"

// Aggs are aggregations by name.
type Aggs map[string]Agg

// Agg is one aggregation; set one kind.
type Agg struct {
	Terms         *termsAgg      `json:"terms,omitzero"`
	Composite     *composite     `json:"composite,omitzero"`
	DateHistogram *DateHistogram `json:"date_histogram,omitzero"`
	Histogram     *histogram     `json:"histogram,omitzero"`
	DateRange     *dateRange     `json:"date_range,omitzero"`
	Filter        *Query         `json:"filter,omitzero"`
	Nested        *nestedAgg     `json:"nested,omitzero"`
	RandomSampler *RandomSampler `json:"random_sampler,omitzero"`
	Sum           *Field         `json:"sum,omitzero"`
	Avg           *Field         `json:"avg,omitzero"`
	Min           *Field         `json:"min,omitzero"`
	Max           *Field         `json:"max,omitzero"`
	ValueCount    *Field         `json:"value_count,omitzero"`
	Cardinality   *Field         `json:"cardinality,omitzero"`
	WeightedAvg   *weightedAvg   `json:"weighted_avg,omitzero"`
	TopHits       *topHits       `json:"top_hits,omitzero"`
	Aggs          Aggs           `json:"aggs,omitempty"`
}

// Field names the field that an aggregation reads.
type Field struct {
	Field string `json:"field"`
	// MissingBucket gives the documents that lack the field a group of their own.
	MissingBucket bool `json:"missing_bucket,omitzero"`
	// Missing is the value of the documents that lack the field.
	Missing int `json:"missing,omitzero"`
}

// Sum adds a field up.
func Sum(field string) Agg {
	return Agg{Sum: &Field{Field: field}}
}

// Avg is a field's mean.
func Avg(field string) Agg {
	return Agg{Avg: &Field{Field: field}}
}

// Min is a field's least value.
func Min(field string) Agg {
	return Agg{Min: &Field{Field: field}}
}

// Max is a field's greatest value.
func Max(field string) Agg {
	return Agg{Max: &Field{Field: field}}
}

// NumberOfValues counts a field's values, with their repeats.
func NumberOfValues(field string) Agg {
	return Agg{ValueCount: &Field{Field: field}}
}

// Cardinality is an estimate of the number of a field's values.
func Cardinality(field string) Agg {
	return Agg{Cardinality: &Field{Field: field}}
}

// Filter counts the matches of q.
func Filter(q Query) Agg {
	return Agg{Filter: &q}
}

type termsAgg struct {
	Field     string   `json:"field"`
	Size      int      `json:"size"`
	ShardSize int      `json:"shard_size"`
	Include   []string `json:"include,omitempty"`
	Exclude   []string `json:"exclude,omitempty"`
	ShowError bool     `json:"show_term_doc_count_error"`
}

type weightedAvg struct {
	Value  Field `json:"value"`
	Weight Field `json:"weight"`
}

// WeightedAvg is the mean of a field, weighted by another that is 1 where it is missing.
func WeightedAvg(field, weight string) Agg {
	return Agg{WeightedAvg: &weightedAvg{Value: Field{Field: field}, Weight: Field{Field: weight, Missing: 1}}}
}

type histogram struct {
	Field       string  `json:"field"`
	Interval    float64 `json:"interval"`
	MinDocCount int     `json:"min_doc_count"`
}

// Steps computes aggs for each step of a number that has any document. The cluster reads the numbers as doubles.
func Steps(field string, width float64, aggs Aggs) Agg {
	return Agg{Histogram: &histogram{Field: field, Interval: width, MinDocCount: 1}, Aggs: aggs}
}

// DateHistogram groups by time; set one interval.
type DateHistogram struct {
	Field            string  `json:"field"`
	CalendarInterval string  `json:"calendar_interval,omitzero"`
	FixedInterval    string  `json:"fixed_interval,omitzero"`
	TimeZone         string  `json:"time_zone,omitzero"`
	MinDocCount      int     `json:"min_doc_count"`
	Bounds           *Extent `json:"extended_bounds,omitzero"`
	// Missing is the time of the documents that have none.
	Missing string `json:"missing,omitzero"`
}

// Computing computes aggs for each interval. The query must match only documents that have a time.
func (h DateHistogram) Computing(aggs Aggs) Agg {
	// This turns off a shortcut that fails on OpenSearch 3.5 where the query is one range and there are aggs.
	h.Missing = "1970-01-01"
	return Agg{DateHistogram: &h, Aggs: aggs}
}

// Extent makes a histogram have buckets from Min to Max, even empty ones.
type Extent struct {
	Min int64 `json:"min"`
	Max int64 `json:"max"`
}

// RandomSampler is Elasticsearch's sampler, which scales the counts under it.
type RandomSampler struct {
	Probability float64 `json:"probability"`
}

type dateRange struct {
	Field  string       `json:"field"`
	Format string       `json:"format,omitzero"`
	Ranges []dateBucket `json:"ranges"`
}

type dateBucket struct {
	Key  string `json:"key,omitzero"`
	From string `json:"from,omitzero"`
	To   string `json:"to,omitzero"`
}

type composite struct {
	Size int `json:"size"`
	// Sources each have a name and a compositeSource.
	Sources []keyed        `json:"sources"`
	After   jsontext.Value `json:"after,omitzero"`
}

type compositeSource struct {
	Terms    Field     `json:"terms,omitzero"`
	Calendar *Calendar `json:"date_histogram,omitzero"`
}
