// Package setup installs, upgrades and removes what recs needs in a cluster.
package setup

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/zeebo/xxh3"

	"recs/internal/basket"
	"recs/internal/cluster"
	"recs/internal/rank"
	"recs/internal/storage"
	"recs/internal/store"
	"recs/mappings"
	"recs/pipelines"
	"recs/transforms"
)

// revision rises with every change to an embedded definition, so that an older recs never downgrades one.
const revision = 2

// pipelineMark opens a pipeline's description, since OpenSearch's pipelines have no _meta.
const pipelineMark = "Managed by recs (format %d, revision %d)."

// layoutOver fills the gaps in a layout from the one that was kept.
func layoutOver(given, kept storage.Layout) storage.Layout {
	return storage.Layout{
		Shards:    cmp.Or(given.Shards, kept.Shards),
		Replicas:  cmp.Or(given.Replicas, kept.Replicas),
		Lifecycle: cmp.Or(given.Lifecycle, kept.Lifecycle),
	}
}

var ownMark = storage.Mark{ManagedBy: storage.Owner, Format: storage.Format, Revision: revision}

// indexSettings are keyed by setting name, of which the cluster has hundreds.
type indexSettings map[string]any

func replicaSettings(l storage.Layout) indexSettings {
	if l.Replicas == nil {
		return indexSettings{"auto_expand_replicas": "0-1"}
	}
	return indexSettings{"auto_expand_replicas": "false", "number_of_replicas": *l.Replicas}
}

type indexDefinition struct {
	Settings indexSettings  `json:"settings"`
	Mappings jsontext.Value `json:"mappings"`
}

// values fill the placeholders that stand for a whole JSON value.
type values map[string]any

var placeholder = regexp.MustCompile(`"\$\{[a-z_.-]+\}"|\$\{[a-z_]+\}`)

// render fills a definition's placeholders in one pass, so that no value is read as a placeholder.
// The files are embedded and the values typed, so a failure is a bug.
func render(s store.Store, files fs.FS, name string, given values) jsontext.Value {
	all := values{
		"prefix":      s.Prefix,
		"date_format": cluster.DateFormat,
		"mark":        ownMark,
		"description": fmt.Sprintf(pipelineMark, storage.Format, revision),
	}
	maps.Copy(all, given)
	text := placeholder.ReplaceAllStringFunc(string(must(fs.ReadFile(files, name+".json"))), func(found string) string {
		key := strings.Trim(found, `"${}`)
		value := all[key]
		if strings.HasSuffix(key, ".painless") {
			value = string(must(fs.ReadFile(files, key)))
		}
		if found[0] != '"' {
			return fmt.Sprint(value)
		}
		return string(must(json.Marshal(value, json.Deterministic(true))))
	})
	return jsontext.Value(text)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// indexFiles maps each fixed index to its file in mappings/.
func indexFiles(s store.Store) map[string]string {
	return map[string]string{
		s.OrderItems():    "order-items",
		s.Orders():        "orders",
		s.Lists():         "lists",
		s.ViewedLists():   "lists",
		s.Products():      "products",
		s.Labels():        "names",
		s.UndatedEvents(): "events",
		s.Searches():      "summaries",
		s.Visits():        "summaries",
		s.State():         "state",
	}
}

func defineIndex(s store.Store, file string, layout storage.Layout) indexDefinition {
	definition := indexDefinition{Settings: replicaSettings(layout)}
	definition.Settings["number_of_shards"] = cmp.Or(layout.Shards, 1)
	if err := json.Unmarshal(render(s, mappings.Files, file, nil), &definition); err != nil {
		panic(err)
	}
	return definition
}

func put(path string, body any) cluster.Request {
	return cluster.Request{Method: http.MethodPut, Path: path, Body: body}
}

func templatePath(s store.Store) string { return "/_index_template/" + s.Named("events") }

func eventsTemplate(s store.Store, layout storage.Layout) cluster.Request {
	definition := defineIndex(s, "events", layout)
	if layout.Lifecycle != "" {
		definition.Settings["lifecycle.name"] = layout.Lifecycle
	}
	return put(templatePath(s), struct {
		Patterns []string        `json:"index_patterns"`
		Priority int             `json:"priority"`
		Meta     storage.Mark    `json:"_meta"`
		Template indexDefinition `json:"template"`
	}{[]string{s.Events()}, 517, ownMark, definition})
}

const pipelinePath = "/_ingest/pipeline/"

func pipeline(s store.Store, name, file string, given values) cluster.Request {
	return put(pipelinePath+name, render(s, pipelines.Files, file, given))
}

// OrdersPipeline writes the first pivot's output, counting each variant as its parent.
// It labels each order with generation, which tells those that a full regrouping did not reach.
func OrdersPipeline(s store.Store, parents map[string]string, generation string) cluster.Request {
	return pipeline(s, s.Orders(), "orders", values{"parents": parents, "max_basket": basket.MaxProducts, "generation": generation})
}

// productsPipeline adds lists to products, matching them on idField, or on _id if that is empty.
func productsPipeline(s store.Store, policy, idField string) cluster.Request {
	if policy == "" {
		return pipeline(s, s.Products(), "products-without-enrich", nil)
	}
	return pipeline(s, s.Products(), "products", values{"policy": policy, "id_field": cmp.Or(idField, "_id")})
}

const transformPath = "/_transform/"

func basketsPivot(s store.Store) cluster.Request {
	return put(transformPath+s.BasketsTransform(), render(s, transforms.Files, "baskets", nil))
}

// ListsPivot counts the partners in the orders that match, keeping depth for each product, page products at a time.
func ListsPivot(s store.Store, orders cluster.Query, depth, page int) cluster.Request {
	// One more is kept because a product is its own partner.
	return put(transformPath+s.ListsTransform(), render(s, transforms.Files, "lists", values{"orders": orders, "keep": depth + 1, "page": page}))
}

func defaultListsPivot(s store.Store) cluster.Request {
	return ListsPivot(s, cluster.Range("products.length", cluster.Bounds{From: 2}), rank.ListLength, 500)
}

const policyPath = "/_enrich/policy/"

// policy is immutable and has no place for a mark, so its name ends in its definition's hash.
func policy(s store.Store) (name string, request cluster.Request) {
	body := render(s, pipelines.Files, "policy", nil)
	name = s.Named(fmt.Sprintf("recommendations-%08x", uint32(xxh3.Hash(body))))
	return name, put(policyPath+name, body)
}

func ownsPolicy(s store.Store, name string) bool {
	return regexp.MustCompile(`^` + regexp.QuoteMeta(s.Prefix) + `-recommendations-[0-9a-f]{8}$`).MatchString(name)
}

// stagingIndex has no replicas: each sync fills it anew.
func stagingIndex(s store.Store) cluster.Request {
	return put("/"+s.Staging(), defineIndex(s, "lists", storage.Layout{Replicas: new(0)}))
}

// EmptyStaging clears the second pivot's destination, which keeps lists that no longer hold.
func EmptyStaging(ctx context.Context, s store.Store) error {
	if err := s.DeleteIndex(ctx, s.Staging()); err != nil {
		return err
	}
	if _, err := s.Do(ctx, stagingIndex(s)); err != nil && !cluster.IsAlreadyThere(err) {
		return err
	}
	return nil
}
