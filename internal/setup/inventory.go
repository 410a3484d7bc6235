package setup

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/storage"
	"recs/internal/store"
)

// Kind is a kind of thing in a cluster.
type Kind string

// The kinds, in the order in which they can be removed.
const (
	KindTransform Kind = "transform"
	KindTemplate  Kind = "index template"
	KindIndex     Kind = "index"
	KindPipeline  Kind = "pipeline"
	KindPolicy    Kind = "enrich policy"
)

// Thing is something in the cluster under one of recs's names.
type Thing struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	path string
	mark storage.Mark
}

func (t Thing) ours() bool { return t.mark.ManagedBy == "recs" }

// usable refuses a thing that someone else made, or a newer recs.
func (t Thing) usable() error {
	switch {
	case !t.ours():
		return fmt.Errorf("the %s %s exists but recs did not make it, so recs will not touch it; choose another --prefix", t.Kind, t.Name)
	case t.mark.Format > storage.Format:
		return fmt.Errorf("the %s %s is in format %d, and this recs reads up to format %d; upgrade recs", t.Kind, t.Name, t.mark.Format, storage.Format)
	}
	return nil
}

func listIndices(ctx context.Context, s store.Store, more ...string) (things []Thing, err error) {
	indices, err := s.Indices(ctx, append(slices.Sorted(maps.Keys(indexFiles(s))), more...)...)
	for _, index := range indices {
		things = append(things, Thing{KindIndex, index.Name, "/" + index.Name, storage.MarkOf(index)})
	}
	return things, err
}

// inventory finds everything under recs's names, whoever made it.
func inventory(ctx context.Context, s store.Store, server cluster.Server) (things []Thing, err error) {
	read := func(path, selector string, optional bool) gjson.Result {
		found, readErr := s.Read(ctx, path)
		if err == nil && (!optional || !refused(readErr)) {
			err = readErr
		}
		return found.Get(selector)
	}
	if server.Elasticsearch {
		for _, id := range []string{s.ListsTransform(), s.BasketsTransform()} {
			if found := read(transformPath+id, "transforms.0", true); found.Exists() {
				things = append(things, Thing{KindTransform, id, transformPath + id, storage.ParseMark(found.Get("_meta").Raw)})
			}
		}
	}
	if found := read(templatePath(s), "index_templates.0.index_template", false); found.Exists() {
		things = append(things, Thing{KindTemplate, s.Named("events"), templatePath(s), storage.ParseMark(found.Get("_meta").Raw)})
	}
	indices, indicesErr := listIndices(ctx, s, s.Staging(), s.Events())
	if indicesErr != nil {
		return nil, indicesErr
	}
	things = append(things, indices...)
	for _, name := range []string{s.Products(), s.Staging(), s.Orders(), s.OrderItems()} {
		if found := read(pipelinePath+name, "*", false); found.Exists() {
			var m storage.Mark
			if _, scanErr := fmt.Sscanf(found.Get("description").Str, pipelineMark, &m.Format, &m.Revision); scanErr == nil {
				m.ManagedBy = "recs"
			}
			things = append(things, Thing{KindPipeline, name, pipelinePath + name, m})
		}
	}
	if server.Elasticsearch {
		for _, name := range read("/_enrich/policy", "policies.#.config.match.name", true).Array() {
			if ownsPolicy(s, name.Str) {
				things = append(things, Thing{KindPolicy, name.Str, policyPath + name.Str, storage.Mark{ManagedBy: "recs"}})
			}
		}
	}
	return things, err
}

// refused reports whether the cluster will not offer a feature: no privilege, no scripts, or no such API.
func refused(err error) bool {
	status := cluster.StatusOf(err)
	return status >= 400 && status != 401 && !cluster.Passing(err)
}
