package cluster

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Answer is the result of one aggregation, or one of its buckets. One that is absent reads as zeros.
type Answer struct {
	raw gjson.Result
}

// Answer is the result of the search's aggregation of that name.
func (r Result) Answer(name string) Answer {
	return Answer{raw: gjson.Get(r.reply, "aggregations")}.Answer(name)
}

// Answer is the result of an aggregation within this one.
func (a Answer) Answer(name string) Answer {
	return Answer{raw: a.raw.Get(gjson.Escape(name))}
}

// Count is the number of documents in a bucket, or that passed a filter.
func (a Answer) Count() int64 {
	return a.raw.Get("doc_count").Int()
}

// HasValue reports whether a metric had any document to measure.
func (a Answer) HasValue() bool {
	return a.raw.Get("value").Type == gjson.Number
}

// Float is a metric's value.
func (a Answer) Float() float64 {
	return a.raw.Get("value").Float()
}

// Int is the value of a metric of whole numbers, or of dates in epoch milliseconds.
func (a Answer) Int() int64 {
	return a.raw.Get("value").Int()
}

// Buckets are those of a histogram or of ranges, in order.
func (a Answer) Buckets() []Answer {
	var buckets []Answer
	for _, bucket := range a.raw.Get("buckets").ForEach {
		buckets = append(buckets, Answer{raw: bucket})
	}
	return buckets
}

// Start is the time at which a bucket of a date histogram begins, in epoch milliseconds.
func (a Answer) Start() int64 {
	return a.raw.Get("key").Int()
}

// Step is the number at which a bucket of Steps begins.
func (a Answer) Step() float64 {
	return a.raw.Get("key").Float()
}

// Key is a copy of a group's value of one of the fields that it was grouped by, or empty if it has none.
func (a Answer) Key(field string) string {
	value := a.raw.Get("key." + gjson.Escape(field))
	if value.Type == gjson.Number {
		return strings.Clone(value.Raw)
	}
	return strings.Clone(value.Str)
}
