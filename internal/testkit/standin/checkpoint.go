package standin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// run is a started transform's life. Refusals fail it at once; outages are retried.
func (s *Server) run(ctx context.Context, t *transform) {
	s.Lock()
	done, triggers := t.done, t.triggerRequests
	s.Unlock()
	set := func(state, reason string) {
		s.Lock()
		defer s.Unlock()
		if t.state != "stopping" || state == "stopped" {
			t.state, t.reason = state, reason
		}
	}
	defer close(done)
	for ctx.Err() == nil {
		set("indexing", "")
		err := s.checkpoint(ctx, t)
		if refusal, ok := errors.AsType[failure](err); ok && refusal.status < 429 && ctx.Err() == nil {
			set("failed", refusal.reason)
			return
		}
		if t.Sync == nil && err == nil {
			break
		}
		set("started", "")
		select {
		case <-ctx.Done():
		case <-triggers:
		case <-time.After(t.frequency()):
		}
	}
	set("stopped", "")
}

func between(field string, from, below int64) object {
	return object{"range": object{field: object{"gte": from, "lt": below, "format": "epoch_millis"}}}
}

// checkpoint does nothing on a source without changes, nor for a batch transform that has run.
func (s *Server) checkpoint(ctx context.Context, t *transform) (err error) {
	s.Lock()
	number, last := t.checkpoint, t.bound
	s.Unlock()
	filters, bound, changed := []any{}, int64(0), number == 0
	if t.Sync != nil {
		delay, _ := time.ParseDuration(cmp.Or(t.Sync.Time.Delay, "60s"))
		bound = time.Now().Add(-delay).UnixMilli()
		filters = append(filters, between(t.Sync.Time.Field, 0, bound))
	}
	if number == 0 {
		err = s.pivot(ctx, t, filters)
	} else if t.Sync != nil {
		err = s.eachPage(ctx, t.config, []any{between(t.Sync.Time.Field, last, bound)}, nil, func(buckets []gjson.Result) error {
			changed = true
			var keys []string
			for _, bucket := range buckets {
				keys = append(keys, bucket.Get("key.*").Str)
			}
			for _, group := range t.Pivot.GroupBy {
				return s.pivot(ctx, t, append(filters[:1:1], object{"terms": object{group.Terms.Field: keys}}))
			}
			return nil
		})
	}
	if err != nil || !changed {
		return err
	}
	if _, err := s.ask(ctx, http.MethodPost, "/"+t.Dest.Index+"/_refresh", nil); err != nil {
		return err
	}
	s.Lock()
	defer s.Unlock()
	t.checkpoint, t.bound = number+1, bound
	return nil
}

type aggregations = map[string]map[string]jsontext.Value

func (s *Server) page(ctx context.Context, c config, filters []any, size int, after jsontext.Value, aggs aggregations) (gjson.Result, error) {
	if c.Source.Query != nil {
		filters = append(filters[:len(filters):len(filters)], c.Source.Query)
	}
	composite := object{"size": size, "sources": []any{c.Pivot.GroupBy}}
	if after != nil {
		composite["after"] = after
	}
	reply, err := s.ask(ctx, http.MethodPost, "/"+strings.Join(c.Source.Index, ",")+"/_search?allow_partial_search_results=false&request_cache=false", object{
		"size": 0, "track_total_hits": false, "query": object{"bool": object{"filter": filters}},
		"aggs": object{"page": object{"composite": composite, "aggs": aggs}},
	})
	return reply.Get("aggregations.page"), err
}

func (s *Server) eachPage(ctx context.Context, c config, filters []any, aggs aggregations, visit func([]gjson.Result) error) error {
	for after := jsontext.Value(nil); ; {
		page, err := s.page(ctx, c, filters, cmp.Or(c.Settings.PageSize, 500), after, aggs)
		buckets := page.Get("buckets").Array()
		if err != nil || len(buckets) == 0 {
			return err
		}
		if err := visit(buckets); err != nil {
			return err
		}
		after = jsontext.Value(page.Get("after_key").Raw)
	}
}

// pivot writes every bucket that comes back, whole, through the destination's pipeline.
func (s *Server) pivot(ctx context.Context, t *transform, filters []any) error {
	return s.eachPage(ctx, t.config, filters, t.Pivot.Aggregations, func(buckets []gjson.Result) error {
		s.Lock()
		hook := s.OnDocument
		s.Unlock()
		var body []byte
		var processed int64
		for _, bucket := range buckets {
			document := t.document(bucket)
			if hook != nil {
				if err := hook(t.ID, document); err != nil {
					return fail(http.StatusBadRequest, "script_exception", "%v", err)
				}
			}
			id := fnv.New64a()
			id.Write([]byte(bucket.Get("key").Raw))
			source, _ := json.Marshal(document)
			body, processed = fmt.Appendf(body, "{\"index\":{\"_id\":\"%x\"}}\n%s\n", id.Sum64(), source), processed+bucket.Get("doc_count").Int()
		}
		// A write that was sent is not called back by a stop.
		reply, err := s.ask(context.WithoutCancel(ctx), http.MethodPost, "/"+t.Dest.Index+"/_bulk?filter_path=items.*.error,items.*.status&pipeline="+cmp.Or(t.Dest.Pipeline, "_none"), body)
		if refused := reply.Get("items.#(index.error).index"); refused.Exists() {
			return fail(int(refused.Get("status").Int()), "bulk_indexing_exception", "%s", refused.Get("error").Raw)
		}
		s.Lock()
		defer s.Unlock()
		t.processed += processed
		return err
	})
}

func (t *transform) document(bucket gjson.Result) object {
	document := object{}
	for name, key := range bucket.Get("key").ForEach {
		document[name.Str] = key.Str
	}
	for name, aggregation := range t.Pivot.Aggregations {
		result := bucket.Get(gjson.Escape(name))
		switch value := result.Get("value"); {
		case strings.HasPrefix(name, "_"):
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
