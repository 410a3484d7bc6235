package cluster

import (
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// keyed is the query language's usual shape: an object with one key, which names a kind of clause or a field.
type keyed struct {
	key   string
	value any
}

// MarshalJSONTo implements json.MarshalerTo.
func (k keyed) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	if err := encoder.WriteToken(jsontext.String(k.key)); err != nil {
		return err
	}
	if err := json.MarshalEncode(encoder, k.value); err != nil {
		return err
	}
	return encoder.WriteToken(jsontext.EndObject)
}

// Query is one clause of the query language. The zero value matches everything.
type Query struct {
	kind string
	body any
}

// IsZero reports whether the query matches everything.
func (q Query) IsZero() bool {
	return q.kind == ""
}

// Clause is a value that is encoded as the query.
func (q Query) Clause() any {
	if q.IsZero() {
		return keyed{key: "match_all", value: struct{}{}}
	}
	return keyed{key: q.kind, value: q.body}
}

// MarshalJSONTo implements json.MarshalerTo.
func (q Query) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, q.Clause())
}

// Term matches a field's exact value.
func Term(field string, value any) Query {
	return Query{kind: "term", body: keyed{key: field, value: value}}
}

// MaxTerms is the most numbers that one Terms query should hold, so that it passes a proxy which takes 1 MiB.
const MaxTerms = 25_000

// Terms matches any of up to MaxTerms values.
func Terms[T any](field string, values []T) Query {
	return Query{kind: "terms", body: keyed{key: field, value: values}}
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

// TermChunks cuts texts into runs that each make a request of half a MiB at most.
func TermChunks(texts []string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		rest := texts
		for len(rest) > 0 {
			length := chunkLength(rest)
			if !yield(rest[:length]) {
				return
			}
			rest = rest[length:]
		}
	}
}

// chunkLength is how many of the first texts fill one request.
func chunkLength(texts []string) int {
	const maxBytes = 512 << 10
	most := min(len(texts), MaxTerms)
	bytes := 0
	for i, text := range texts[:most] {
		bytes += len(text) + len(`"",`)
		if bytes >= maxBytes {
			return i + 1
		}
	}
	return most
}

// Exists matches documents that have the field.
func Exists(field string) Query {
	return Query{kind: "exists", body: Field{Field: field}}
}

// Bounds is a range; a nil end is open.
type Bounds struct {
	From  any `json:"gte,omitzero"`
	Below any `json:"lt,omitzero"`
	// Through is an upper end that is included.
	Through any    `json:"lte,omitzero"`
	Format  string `json:"format,omitzero"`
}

// Range matches From <= field < Below.
func Range(field string, bounds Bounds) Query {
	return Query{kind: "range", body: keyed{key: field, value: bounds}}
}

// Between matches from <= field < below on a date in epoch milliseconds; 0 leaves an end open.
func Between(field string, from, below int64) Query {
	if from == 0 && below == 0 {
		return Query{}
	}
	bounds := Bounds{Format: epochMillis}
	if from != 0 {
		bounds.From = from
	}
	if below != 0 {
		bounds.Below = below
	}
	return Range(field, bounds)
}

// Match finds text's words in any of the fields; the last may be unfinished. The text is not a pattern.
func Match(fields []string, text string) Query {
	type multiMatch struct {
		Query    string   `json:"query"`
		Fields   []string `json:"fields"`
		Type     string   `json:"type"`
		Operator string   `json:"operator"`
		Lenient  bool     `json:"lenient"`
	}
	body := multiMatch{Query: text, Fields: fields, Type: "bool_prefix", Operator: "and", Lenient: true}
	return Query{kind: "multi_match", body: body}
}

// QueryString is a query in Lucene's syntax.
func QueryString(text string) Query {
	type queryString struct {
		Query string `json:"query"`
	}
	return Query{kind: "query_string", body: queryString{Query: text}}
}

// Nested matches the documents of which an object under a nested field matches.
func Nested(path string, query Query) Query {
	type nested struct {
		Path  string `json:"path"`
		Query Query  `json:"query"`
	}
	return Query{kind: "nested", body: nested{Path: path, Query: query}}
}

// RandomShare keeps each match of q with the given probability, on shards of any size.
func RandomShare(q Query, probability float64) Query {
	type randomScore struct {
		Query     Query    `json:"query"`
		Random    struct{} `json:"random_score"`
		BoostMode string   `json:"boost_mode"`
		MinScore  float64  `json:"min_score"`
	}
	return Query{kind: "function_score", body: randomScore{Query: q, BoostMode: "replace", MinScore: 1 - probability}}
}

// All matches what every query matches.
func All(queries ...Query) Query {
	type allOf struct {
		Filter []Query `json:"filter"`
	}
	filters := slices.DeleteFunc(slices.Clone(queries), Query.IsZero)
	switch len(filters) {
	case 0:
		return Query{}
	case 1:
		return filters[0]
	}
	return Query{kind: "bool", body: allOf{Filter: filters}}
}

// Any matches what at least one of the queries, of which there must be one or more, matches.
func Any(queries ...Query) Query {
	type anyOf struct {
		Should []Query `json:"should"`
	}
	return Query{kind: "bool", body: anyOf{Should: queries}}
}

// Not matches what q does not.
func Not(q Query) Query {
	type noneOf struct {
		MustNot Query `json:"must_not"`
	}
	return Query{kind: "bool", body: noneOf{MustNot: q}}
}
