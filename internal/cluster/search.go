package cluster

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

func encode(encoder *jsontext.Encoder, value any) error { return json.MarshalEncode(encoder, value) }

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

// Descending sorts by a field, greatest first.
func Descending(field string) []any { return []any{one(field, "desc")} }

// Result is a whole answer to a search.
type Result struct{ reply string }

// Total is the number of matches, where the search tracked it.
func (r Result) Total() int64 { return gjson.Get(r.reply, "hits.total.value").Int() }

// Agg reads the aggregations by a gjson path.
func (r Result) Agg(path string) gjson.Result { return gjson.Get(r.reply, "aggregations."+path) }

// Hits are the documents returned.
func (r Result) Hits() (hits []Hit) {
	_, _ = eachHit(r.reply, func(hit *Hit) error {
		hits = append(hits, *hit)
		return nil
	})
	return hits
}

// Search fails on a time-out or a failed shard, so that a short answer never passes for a whole one.
func (c *Client) Search(ctx context.Context, index string, search Search) (Result, error) {
	request := esapi.SearchRequest{Index: []string{index}}
	if search.FilterPath != nil {
		request.FilterPath = append([]string{"timed_out", "_shards", "error", "hits.total"}, search.FilterPath...)
	}
	reply, err := c.search(ctx, request, search)
	return Result{reply}, err
}

func (c *Client) search(ctx context.Context, request esapi.SearchRequest, search Search) (reply string, err error) {
	body, err := json.Marshal(search)
	if err != nil {
		return "", fmt.Errorf("encode a search: %w", err)
	}
	request.AllowPartialSearchResults = new(false)
	err = c.retry(ctx, func() error {
		request.Body = bytes.NewReader(body)
		if reply, err = c.once(ctx, request); err != nil {
			return err
		}
		return c.partial(reply)
	})
	if err != nil {
		return "", fmt.Errorf("search %s: %w", request.Index[0], err)
	}
	return reply, nil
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
	result, err := c.Aggregate(ctx, index, Terms("_id", []string{"-"}), Aggs{
		"clock": {DateRange: &dateRange{Field: StampField, Ranges: []dateBucket{{To: "now"}}}},
	})
	now := result.Agg("clock.buckets.0.to").Int()
	if err == nil && now == 0 {
		err = fmt.Errorf("%s did not tell its time", c.name)
	}
	return now, err
}

// DeleteByQuery deletes every match, again if other writers got in the way, and refreshes.
func (c *Client) DeleteByQuery(ctx context.Context, index string, query Query) (deleted int64, err error) {
	// Bounded steps keep each request well inside the time-out.
	const step = 200_000
	for {
		if err := c.Refresh(ctx, index); err != nil {
			return deleted, err
		}
		reply, err := c.call(ctx, one("query", query), func(body io.Reader) esapi.Request {
			return esapi.DeleteByQueryRequest{Index: []string{index}, Body: body, Conflicts: "proceed", MaxDocs: new(step), ScrollSize: new(10_000)}
		})
		if failure := gjson.Get(reply, "failures.0"); err == nil && failure.Exists() {
			err = fmt.Errorf("%s", failure.Get("[cause.reason,reason.reason]|0").Str)
		}
		if err != nil {
			return deleted, fmt.Errorf("delete from %s: %w", index, err)
		}
		deleted += gjson.Get(reply, "deleted").Int()
		if gjson.Get(reply, "total").Int() == 0 {
			return deleted, nil
		}
	}
}

// Rewrite indexes the matches again as they are, which runs the index's default pipeline on them.
func (c *Client) Rewrite(ctx context.Context, index string, query Query) error {
	_, err := c.call(ctx, one("query", query), func(body io.Reader) esapi.Request {
		return esapi.UpdateByQueryRequest{Index: []string{index}, Body: body, Conflicts: "proceed"}
	})
	return err
}
