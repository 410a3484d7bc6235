package install

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// Kind is a kind of resource.
type Kind string

// The kinds, in the order in which they can be removed.
const (
	KindTransform Kind = "transform"
	KindTemplate  Kind = "index template"
	KindIndex     Kind = "index"
	KindPipeline  Kind = "pipeline"
	KindPolicy    Kind = "enrich policy"
)

// Resource is something in the cluster under one of recs's names.
type Resource struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	mark storage.Mark
}

var paths = map[Kind]string{
	KindTransform: transformPath,
	KindTemplate:  templatePath,
	KindIndex:     "/",
	KindPipeline:  pipelinePath,
	KindPolicy:    policyPath,
}

func (r Resource) path() string {
	return paths[r.Kind] + r.Name
}

// checkUsable refuses a resource that someone else made, or a newer recs.
func (r Resource) checkUsable() error {
	if !r.mark.IsOurs() {
		return advice.Errorf("the %s %s exists but recs did not make it, so recs will not touch it; choose another %s",
			r.Kind, r.Name, advice.Named("prefix"))
	}
	if r.mark.Format > storage.Format {
		return fmt.Errorf("the %s %s is in format %d, and this recs reads up to format %d; upgrade recs",
			r.Kind, r.Name, r.mark.Format, storage.Format)
	}
	return nil
}

// inventory finds what is under one shop's names, whoever made it.
type inventory struct {
	client *cluster.Client
	define definitions
}

func inventoryOf(shop *storage.Shop) inventory {
	return inventory{client: shop.Client(), define: definitions{names: shop.Names}}
}

// all are in the order of their kinds.
func (v inventory) all(ctx context.Context, server cluster.Server) ([]Resource, error) {
	type finder func(context.Context) ([]Resource, error)
	finders := []finder{v.templates, v.allIndices, v.pipelines}
	if server.Elasticsearch {
		finders = []finder{v.transforms, v.templates, v.allIndices, v.pipelines, v.policies}
	}
	var all []Resource
	for _, find := range finders {
		found, err := find(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (v inventory) fixedIndices(ctx context.Context) ([]Resource, error) {
	return v.indices(ctx, slices.Sorted(maps.Keys(v.define.indexFiles())))
}

func (v inventory) allIndices(ctx context.Context) ([]Resource, error) {
	fixed := slices.Sorted(maps.Keys(v.define.indexFiles()))
	return v.indices(ctx, append(fixed, v.define.names.Staging(), v.define.names.Events()))
}

func (v inventory) indices(ctx context.Context, names []string) ([]Resource, error) {
	indices, err := v.client.OpenOrClosedIndices(ctx, names...)
	var found []Resource
	for _, index := range indices {
		found = append(found, Resource{Kind: KindIndex, Name: index.Name, mark: storage.MarkOf(index)})
	}
	return found, err
}

func (v inventory) templates(ctx context.Context) ([]Resource, error) {
	name := v.define.templateName()
	reply, err := v.client.Read(ctx, templatePath+name)
	template := reply.Get("index_templates.0.index_template")
	if err != nil || !template.Exists() {
		return nil, err
	}
	return []Resource{{Kind: KindTemplate, Name: name, mark: storage.ParseMark(template.Get("_meta").Raw)}}, nil
}

func (v inventory) pipelines(ctx context.Context) ([]Resource, error) {
	names := v.define.names
	var found []Resource
	for _, name := range []string{names.Products(), names.Staging(), names.Orders(), names.OrderItems()} {
		reply, err := v.client.Read(ctx, pipelinePath+name)
		if err != nil {
			return nil, err
		}
		if pipeline := reply.Get("*"); pipeline.Exists() {
			mark := markInDescription(pipeline.Get("description").Str)
			found = append(found, Resource{Kind: KindPipeline, Name: name, mark: mark})
		}
	}
	return found, nil
}

func markInDescription(description string) storage.Mark {
	mark := storage.Mark{ManagedBy: storage.Owner}
	if _, err := fmt.Sscanf(description, pipelineMark, &mark.Format, &mark.Revision); err != nil {
		return storage.Mark{}
	}
	return mark
}

func (v inventory) transforms(ctx context.Context) ([]Resource, error) {
	var found []Resource
	for _, id := range []string{v.define.names.ListsTransform(), v.define.names.BasketsTransform()} {
		reply, err := v.client.Read(ctx, transformPath+id)
		if err != nil && !isRefusal(err) {
			return nil, err
		}
		if transform := reply.Get("transforms.0"); transform.Exists() {
			mark := storage.ParseMark(transform.Get("_meta").Raw)
			found = append(found, Resource{Kind: KindTransform, Name: id, mark: mark})
		}
	}
	return found, nil
}

func (v inventory) policies(ctx context.Context) ([]Resource, error) {
	reply, err := v.client.Read(ctx, "/_enrich/policy")
	if err != nil && !isRefusal(err) {
		return nil, err
	}
	var found []Resource
	for _, name := range reply.Get("policies.#.config.match.name").Array() {
		if v.define.isPolicyName(name.Str) {
			mark := storage.Mark{ManagedBy: storage.Owner}
			found = append(found, Resource{Kind: KindPolicy, Name: name.Str, mark: mark})
		}
	}
	return found, nil
}

// isRefusal reports whether the cluster will not offer a feature: no privilege, no scripts, or no such API.
func isRefusal(err error) bool {
	status := cluster.StatusOf(err)
	return status >= http.StatusBadRequest && status != http.StatusUnauthorized && !cluster.Passing(err)
}
