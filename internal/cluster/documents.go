package cluster

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/tidwall/gjson"
)

// Ref names a document.
type Ref struct {
	Index string `json:"_index"`
	ID    string `json:"_id"`
	// Source, if it is set, has the only fields to read.
	Source []string `json:"_source,omitempty"`
}

// Refs names several documents of one index.
func Refs(index string, ids []string) []Ref {
	refs := make([]Ref, len(ids))
	for i, id := range ids {
		refs[i] = Ref{Index: index, ID: id}
	}
	return refs
}

type multiGet struct {
	Docs []Ref `json:"docs"`
}

// Get reads documents as they are now, refreshed or not. One that is absent, or whose index is, is nil.
func (c *Client) Get(ctx context.Context, refs ...Ref) ([]*Hit, error) {
	hits := make([]*Hit, len(refs))
	if len(refs) == 0 {
		return hits, nil
	}
	body, err := encodeBody(multiGet{Docs: refs})
	if err != nil {
		return hits, err
	}
	err = c.retry(ctx, func() error {
		reply, err := c.once(ctx, esapi.MgetRequest{Body: bytes.NewReader(body)})
		if err != nil {
			return err
		}
		return c.readDocuments(reply, hits)
	})
	return hits, err
}

func (c *Client) readDocuments(reply string, into []*Hit) error {
	documents := gjson.Get(reply, "docs").Array()
	if len(documents) != len(into) {
		return c.notACluster()
	}
	clear(into)
	for i, document := range documents {
		if document.Get("found").Bool() {
			into[i] = new(Hit)
			into[i].read(document)
			continue
		}
		if err := c.checkAbsent(document); err != nil {
			return err
		}
	}
	return nil
}

// checkAbsent fails for a document that was not found because it could not be read. The reply gives it no status.
func (c *Client) checkAbsent(document gjson.Result) error {
	switch document.Get("error.type").Str {
	case "", "index_not_found_exception":
		return nil
	case "security_exception":
		return newError(c.name, http.StatusForbidden, document.Raw)
	}
	return newError(c.name, http.StatusServiceUnavailable, document.Raw)
}

// Version identifies one write of a document. The zero value stands for an absent document.
type Version struct {
	SeqNo, PrimaryTerm int64
}

// Swap writes a document only if it still has the given version; otherwise IsConflict holds.
func (c *Client) Swap(ctx context.Context, ref Ref, old Version, document any) (Version, error) {
	condition := "op_type=create"
	if old != (Version{}) {
		condition = fmt.Sprintf("if_seq_no=%d&if_primary_term=%d", old.SeqNo, old.PrimaryTerm)
	}
	path := "/" + ref.Index + "/_doc/" + url.PathEscape(ref.ID) + "?" + condition
	reply, err := c.Do(ctx, Request{Method: http.MethodPut, Path: path, Body: document})
	if err != nil {
		return Version{}, err
	}
	var written Hit
	written.read(gjson.Parse(reply))
	return written.Version(), nil
}

// Put writes one document.
func (c *Client) Put(ctx context.Context, ref Ref, document any) error {
	return c.Write(ctx, BulkOptions{Index: ref.Index}, func(bulk *Bulk) error {
		return bulk.Encode(Item{ID: ref.ID}, document)
	})
}
