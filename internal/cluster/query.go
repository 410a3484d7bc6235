package cluster

import (
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Query is one clause of the query language. The zero value matches everything.
type Query struct{ clause any }

// one is the query language's usual shape: an object with a single, variable key.
func one(key string, value any) map[string]any { return map[string]any{key: value} }

// Clause is the query as JSON values.
func (q Query) Clause() any {
	if q.clause == nil {
		return one("match_all", struct{}{})
	}
	return q.clause
}

// MarshalJSONTo implements json.MarshalerTo.
func (q Query) MarshalJSONTo(encoder *jsontext.Encoder) error { return encode(encoder, q.Clause()) }

// IsZero reports whether the query matches everything.
func (q Query) IsZero() bool { return q.clause == nil }

// Term matches a field's exact value.
func Term(field string, value any) Query { return Query{one("term", one(field, value))} }

// MaxTerms is the most numbers that one Terms query should hold, so that it passes a proxy which takes 1 MiB.
const MaxTerms = 25_000

// TermChunks cuts texts into runs that each make a request of half a MiB at most.
func TermChunks(texts []string) iter.Seq[[]string] {
	const maxBytes = 512 << 10
	return func(yield func([]string) bool) {
		start, bytes := 0, 0
		for i, text := range texts {
			bytes += len(text) + len(`"",`)
			if bytes < maxBytes && i+1-start < MaxTerms && i+1 < len(texts) {
				continue
			}
			if !yield(texts[start : i+1]) {
				return
			}
			start, bytes = i+1, 0
		}
	}
}

// AnyOf is Terms for more values than a cluster takes in one clause.
func AnyOf(field string, values []string) Query {
	if len(values) <= MaxTerms {
		return Terms(field, values)
	}
	var clauses []Query
	for some := range slices.Chunk(values, MaxTerms) {
		clauses = append(clauses, Terms(field, some))
	}
	return Any(clauses...)
}

// Nested matches the documents of which an object under a nested field matches.
func Nested(path string, query Query) Query {
	return Query{one("nested", struct {
		Path  string `json:"path"`
		Query Query  `json:"query"`
	}{Path: path, Query: query})}
}

// Terms matches any of up to MaxTerms values.
func Terms[T any](field string, values []T) Query { return Query{one("terms", one(field, values))} }

// Exists matches documents that have the field.
func Exists(field string) Query { return Query{one("exists", one("field", field))} }

// Match finds text's words in any of the fields; the last may be unfinished. The text is not a pattern.
func Match(fields []string, text string) Query {
	return Query{one("multi_match", struct {
		Query    string   `json:"query"`
		Fields   []string `json:"fields"`
		Type     string   `json:"type"`
		Operator string   `json:"operator"`
		Lenient  bool     `json:"lenient"`
	}{text, fields, "bool_prefix", "and", true})}
}

// QueryString is a query in Lucene's syntax.
func QueryString(text string) Query { return Query{one("query_string", one("query", text))} }

// RandomShare keeps each match of q with the given probability, on shards of any size.
func RandomShare(q Query, probability float64) Query {
	return Query{one("function_score", struct {
		Query     Query    `json:"query"`
		Random    struct{} `json:"random_score"`
		BoostMode string   `json:"boost_mode"`
		MinScore  float64  `json:"min_score"`
	}{Query: q, BoostMode: "replace", MinScore: 1 - probability})}
}

// Bounds is a range; a nil end is open.
type Bounds struct {
	From   any    `json:"gte,omitzero"`
	Below  any    `json:"lt,omitzero"`
	Format string `json:"format,omitzero"`
}

// Range matches From <= field < Below.
func Range(field string, bounds Bounds) Query { return Query{one("range", one(field, bounds))} }

// Between matches from <= field < below on a date in epoch milliseconds; 0 leaves an end open.
func Between(field string, from, below int64) Query {
	if from == 0 && below == 0 {
		return Query{}
	}
	bounds := Bounds{Format: "epoch_millis"}
	if from != 0 {
		bounds.From = from
	}
	if below != 0 {
		bounds.Below = below
	}
	return Range(field, bounds)
}

// All matches what every query matches.
func All(queries ...Query) Query {
	var filters []Query
	for _, q := range queries {
		if !q.IsZero() {
			filters = append(filters, q)
		}
	}
	switch len(filters) {
	case 0:
		return Query{}
	case 1:
		return filters[0]
	}
	return Query{one("bool", one("filter", filters))}
}

// Any matches what at least one of the queries, of which there must be one or more, matches.
func Any(queries ...Query) Query { return Query{one("bool", one("should", queries))} }

// Not matches what q does not.
func Not(q Query) Query { return Query{one("bool", one("must_not", q))} }

// Aggs are aggregations by name.
type Aggs map[string]Agg

// Agg is one aggregation; set one kind.
type Agg struct {
	Terms         *termsAgg      `json:"terms,omitzero"`
	Composite     *composite     `json:"composite,omitzero"`
	DateHistogram *DateHistogram `json:"date_histogram,omitzero"`
	DateRange     *dateRange     `json:"date_range,omitzero"`
	Filter        *Query         `json:"filter,omitzero"`
	RandomSampler *RandomSampler `json:"random_sampler,omitzero"`
	Sum           *Field         `json:"sum,omitzero"`
	Avg           *Field         `json:"avg,omitzero"`
	Min           *Field         `json:"min,omitzero"`
	Max           *Field         `json:"max,omitzero"`
	WeightedAvg   *weightedAvg   `json:"weighted_avg,omitzero"`
	Aggs          Aggs           `json:"aggs,omitempty"`
}

// Field names the field that an aggregation reads.
type Field struct {
	Field         string `json:"field"`
	MissingBucket bool   `json:"missing_bucket,omitzero"`
	Missing       int    `json:"missing,omitzero"`
}

// Sum adds a field up.
func Sum(field string) Agg { return Agg{Sum: &Field{Field: field}} }

// Avg is a field's mean.
func Avg(field string) Agg { return Agg{Avg: &Field{Field: field}} }

// Min is a field's least value.
func Min(field string) Agg { return Agg{Min: &Field{Field: field}} }

// Max is a field's greatest value.
func Max(field string) Agg { return Agg{Max: &Field{Field: field}} }

// Filter counts the matches of q.
func Filter(q Query) Agg { return Agg{Filter: &q} }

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
	return Agg{WeightedAvg: &weightedAvg{Field{Field: field}, Field{Field: weight, Missing: 1}}}
}

// DateHistogram groups by time; set one interval.
type DateHistogram struct {
	Field            string  `json:"field"`
	CalendarInterval string  `json:"calendar_interval,omitzero"`
	FixedInterval    string  `json:"fixed_interval,omitzero"`
	TimeZone         string  `json:"time_zone,omitzero"`
	MinDocCount      int     `json:"min_doc_count"`
	Bounds           *Extent `json:"extended_bounds,omitzero"`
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
	Size    int              `json:"size"`
	Sources []map[string]any `json:"sources"`
	After   jsontext.Value   `json:"after,omitzero"`
}
