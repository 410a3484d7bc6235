package standin

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// pivot writes every bucket that the filters leave, whole, through the destination's pipeline.
func (s *Server) pivot(ctx context.Context, t *transform, filters ...any) error {
	search := groupSearch{
		definition:   t.definition,
		filters:      filters,
		aggregations: t.definition.Pivot.Aggregations,
		pageSize:     t.definition.pageSize(),
	}
	return search.eachPage(ctx, s.backend, func(buckets []gjson.Result) error {
		if err := s.write(ctx, t.definition, buckets); err != nil {
			return err
		}
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if err := ctx.Err(); err != nil {
			return err
		}
		t.task.failures = 0
		for _, bucket := range buckets {
			t.documentsProcessed += bucket.Get("doc_count").Int()
		}
		return nil
	})
}

func (s *Server) write(ctx context.Context, d definition, buckets []gjson.Result) error {
	body, err := s.bulkBody(d, buckets)
	if err != nil {
		return err
	}
	path := fmt.Sprintf("/%s/_bulk?filter_path=items.*.error,items.*.status&pipeline=%s",
		d.Dest.Index, cmp.Or(d.Dest.Pipeline, "_none"))
	// A write that was sent is not called back by a stop.
	reply, err := s.backend.send(context.WithoutCancel(ctx), http.MethodPost, path, body)
	if err != nil {
		return err
	}
	failed := reply.Get("items.#(index.error).index")
	if failed.Exists() {
		return refuse(int(failed.Get("status").Int()), "bulk_indexing_exception", "%s", failed.Get("error").Raw)
	}
	return nil
}

func (s *Server) bulkBody(d definition, buckets []gjson.Result) ([]byte, error) {
	s.mutex.Lock()
	onDocument := s.OnDocument
	s.mutex.Unlock()

	var body []byte
	for _, bucket := range buckets {
		document := documentOf(bucket, d.Pivot.Aggregations)
		if onDocument != nil {
			if err := onDocument(d.ID, document); err != nil {
				return nil, refuse(http.StatusBadRequest, "script_exception", "%v", err)
			}
		}
		source, err := json.Marshal(document)
		if err != nil {
			return nil, err
		}
		id := fnv.New64a()
		id.Write([]byte(bucket.Get("key").Raw))
		body = fmt.Appendf(body, `{"index":{"_id":"%x"}}`+"\n%s\n", id.Sum64(), source)
	}
	return body, nil
}

// documentOf is what Elasticsearch writes for a bucket. It leaves out results whose names begin with an underscore.
func documentOf(bucket gjson.Result, asked aggregations) object {
	document := object{}
	for name, key := range bucket.Get("key").Map() {
		document[name] = key.Str
	}
	for name, aggregation := range asked {
		if strings.HasPrefix(name, "_") {
			continue
		}
		result := bucket.Get(gjson.Escape(name))
		value := result.Get("value")
		switch {
		case aggregation["filter"] != nil:
			document[name] = result.Get("doc_count").Int()
		case result.Get("value_as_string").Exists():
			document[name] = result.Get("value_as_string").Str
		case value.Type == gjson.Number && aggregation["scripted_metric"] == nil:
			// A metric is a double unless the destination maps it otherwise; a pipeline must cope with either.
			document[name] = jsontext.Value(strconv.FormatFloat(value.Num, 'f', 1, 64))
		default:
			document[name] = jsontext.Value(value.Raw)
		}
	}
	return document
}
