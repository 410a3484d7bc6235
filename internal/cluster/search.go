package cluster

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
)

// Search is the body of a search.
type Search struct {
	// Query is always sent: OpenSearch 3 pages a composite aggregation ten times slower without one.
	Query          Query        `json:"query"`
	Size           int          `json:"size"`
	Sort           []any        `json:"sort,omitempty"`
	Source         SourceFilter `json:"_source,omitzero"`
	StoredFields   string       `json:"stored_fields,omitzero"`
	DocValues      []any        `json:"docvalue_fields,omitempty"`
	Collapse       *Field       `json:"collapse,omitzero"`
	SeqNo          bool         `json:"seq_no_primary_term,omitzero"`
	TrackTotalHits bool         `json:"track_total_hits"`
	Aggs           Aggs         `json:"aggs,omitempty"`

	// FilterPath trims the reply to these paths.
	FilterPath []string `json:"-"`
}

// SourceFilter says which paths of a source to return. The zero value is all.
type SourceFilter struct {
	Includes []string `json:"includes,omitempty"`
	Excludes []string `json:"excludes,omitempty"`
}

// Ascending sorts by a field, least first.
func Ascending(field string) []any {
	return []any{keyed{key: field, value: "asc"}}
}

// Descending sorts by a field, greatest first.
func Descending(field string) []any {
	return []any{keyed{key: field, value: "desc"}}
}

// Result is a whole answer to a search.
type Result struct {
	reply string
}

// Total is the number of matches, where the search tracked it.
func (r Result) Total() int64 {
	return gjson.Get(r.reply, "hits.total.value").Int()
}

// Hits are the documents returned.
func (r Result) Hits() []Hit {
	var hits []Hit
	// The only errors are the visitor's.
	_ = eachHit(r.reply, func(hit *Hit) error {
		hits = append(hits, *hit)
		return nil
	})
	return hits
}

// neverFiltered are the parts of a reply that tell whether it is whole.
var neverFiltered = []string{"timed_out", "_shards", "error", "hits.total"}

// Search fails on a time-out or a failed shard, so that a short answer never passes for a whole one.
func (c *Client) Search(ctx context.Context, index string, search Search) (Result, error) {
	var request esapi.SearchRequest
	if search.FilterPath != nil {
		request.FilterPath = slices.Concat(neverFiltered, search.FilterPath)
	}
	return c.search(ctx, index, search, request)
}

// search takes the URL's parameters from request.
func (c *Client) search(ctx context.Context, index string, search Search, request esapi.SearchRequest) (Result, error) {
	// The cluster caches an answer by its request, in which the order of the aggregations counts.
	body, err := json.Marshal(search, json.Deterministic(true))
	if err != nil {
		return Result{}, fmt.Errorf("encode a search: %w", err)
	}
	request.Index = []string{index}
	request.AllowPartialSearchResults = new(false)
	reply, err := c.retryForReply(ctx, func() (string, error) {
		request.Body = bytes.NewReader(body)
		reply, err := c.once(ctx, request)
		if err != nil {
			return "", err
		}
		return reply, c.checkWhole(reply)
	})
	if err != nil {
		return Result{}, fmt.Errorf("search %s: %w", index, err)
	}
	return Result{reply: reply}, nil
}

// checkWhole turns a 200 reply that lacks some shards' share into an error.
func (c *Client) checkWhole(reply string) error {
	// These keys come before the hits, which may be megabytes long.
	const headBytes = 64 << 10
	head := reply[:min(len(reply), headBytes)]
	if gjson.Get(head, "timed_out").Bool() {
		const reason = "the search ran out of time"
		return &Error{Cluster: c.name, Status: http.StatusGatewayTimeout, Type: "timed_out", Reason: reason}
	}
	shards := gjson.Get(head, "_shards")
	missing := shards.Get("total").Int() - shards.Get("successful").Int()
	if missing > 0 || shards.Get("failed").Int() > 0 {
		const unexplained = "some shards are unavailable; see the cluster's health"
		reason := cmp.Or(shards.Get("failures.0.reason.reason").Str, unexplained)
		return &Error{Cluster: c.name, Status: http.StatusServiceUnavailable, Type: "shard_failure", Reason: reason}
	}
	return nil
}

// Aggregate runs aggregations over the matches of a query, and counts them.
func (c *Client) Aggregate(ctx context.Context, index string, query Query, aggs Aggs) (Result, error) {
	return c.Search(ctx, index, Search{Query: query, Aggs: aggs, TrackTotalHits: true})
}

// Count is the exact number of matches.
func (c *Client) Count(ctx context.Context, index string, query Query) (int64, error) {
	result, err := c.Aggregate(ctx, index, query, nil)
	return result.Total(), err
}

// Now is the cluster's clock in epoch milliseconds. It needs only the right to read index.
func (c *Client) Now(ctx context.Context, index string) (int64, error) {
	// The answer for a range that ends now says when that is, even though nothing matches.
	untilNow := &dateRange{Field: StampField, Ranges: []dateBucket{{To: "now"}}}
	nothing := Terms("_id", []string{"-"})
	result, err := c.Aggregate(ctx, index, nothing, Aggs{"clock": {DateRange: untilNow}})
	if err != nil {
		return 0, err
	}
	now := result.Answer("clock").raw.Get("buckets.0.to").Int()
	if now == 0 {
		return 0, fmt.Errorf("%s did not tell its time", c.name)
	}
	return now, nil
}
