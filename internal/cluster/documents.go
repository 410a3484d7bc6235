package cluster

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/tidwall/gjson"
)

// Ref names a document.
type Ref struct {
	Index  string   `json:"_index"`
	ID     string   `json:"_id"`
	Source []string `json:"_source,omitempty"`
}

// Get reads documents as they are now, refreshed or not. One that is absent, or whose index is, is nil.
func (c *Client) Get(ctx context.Context, refs ...Ref) ([]*Hit, error) {
	hits := make([]*Hit, len(refs))
	if len(refs) == 0 {
		return hits, nil
	}
	err := c.retry(ctx, func() error {
		reply, err := c.WithPatience(1).call(ctx, one("docs", refs), func(body io.Reader) esapi.Request { return esapi.MgetRequest{Body: body} })
		if err != nil {
			return err
		}
		documents := gjson.Get(reply, "docs").Array()
		if len(documents) != len(refs) {
			return fmt.Errorf("%s does not answer like Elasticsearch or OpenSearch; check --url", c.name)
		}
		for i, document := range documents {
			switch kind := document.Get("error.type").Str; {
			case document.Get("found").Bool():
				hits[i] = new(Hit)
				hits[i].read(document)
			case kind == "security_exception":
				return newError(c.name, http.StatusForbidden, document.Raw)
			case kind != "" && kind != "index_not_found_exception":
				return newError(c.name, http.StatusServiceUnavailable, document.Raw)
			}
		}
		return nil
	})
	return hits, err
}

// Version identifies one write of a document. The zero value stands for an absent document.
type Version struct{ SeqNo, PrimaryTerm int64 }

// Version is that of the write that made the hit, which may be nil.
func (h *Hit) Version() Version {
	if h == nil {
		return Version{}
	}
	return Version{h.SeqNo, h.PrimaryTerm}
}

// Swap writes a document only if it still has the given version; otherwise IsConflict holds.
func (c *Client) Swap(ctx context.Context, ref Ref, old Version, document any) (Version, error) {
	condition := "op_type=create"
	if old != (Version{}) {
		condition = fmt.Sprintf("if_seq_no=%d&if_primary_term=%d", old.SeqNo, old.PrimaryTerm)
	}
	reply, err := c.Do(ctx, Request{http.MethodPut, "/" + ref.Index + "/_doc/" + url.PathEscape(ref.ID) + "?" + condition, document})
	return Version{gjson.Get(reply, "_seq_no").Int(), gjson.Get(reply, "_primary_term").Int()}, err
}

// Put writes one document.
func (c *Client) Put(ctx context.Context, ref Ref, document any) error {
	return c.Write(ctx, BulkOptions{Index: ref.Index}, func(bulk *Bulk) error { return bulk.Encode(Item{ID: ref.ID}, document) })
}

// Refresh makes every acknowledged write searchable.
func (c *Client) Refresh(ctx context.Context, indices ...string) error {
	return c.retry(ctx, func() error {
		reply, err := c.once(ctx, esapi.IndicesRefreshRequest{Index: indices})
		// Replicas that are not assigned count as neither successes nor failures.
		if err == nil && gjson.Get(reply, "_shards.failed").Int() > 0 {
			return c.partial(reply)
		}
		return err
	})
}

// Totals summarise documents so that any write or delete among them shows:
// every write gives its document a higher sequence number.
type Totals struct {
	Count int64 `json:"count"`
	// Checksum adds up the sequence numbers.
	Checksum float64 `json:"checksum"`
}

// Equal allows for rounding in checksums too great for a double, past a hundred million writes a shard.
func (t Totals) Equal(other Totals) bool {
	difference := t.Checksum - other.Checksum
	return t.Count == other.Count && max(difference, -difference) <= float64(int64(t.Checksum)>>50)
}

// Totals reads the totals of the matches, and their newest stamp.
func (c *Client) Totals(ctx context.Context, index string, query Query) (totals Totals, newest int64, err error) {
	result, err := c.Aggregate(ctx, index, query, Aggs{"checksum": Sum("_seq_no"), "newest": Max(StampField)})
	return Totals{result.Total(), result.Agg("checksum.value").Float()}, result.Agg("newest.value").Int(), err
}

// Refs names several documents of one index.
func Refs(index string, ids []string) []Ref {
	refs := make([]Ref, len(ids))
	for i, id := range ids {
		refs[i] = Ref{Index: index, ID: id}
	}
	return refs
}
