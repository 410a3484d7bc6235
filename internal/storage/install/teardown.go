package install

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// Removable lists what Teardown would delete: only what recs made.
// It fails while someone else's index or pipeline relies on one of recs's pipelines.
func Removable(ctx context.Context, shop *storage.Shop) ([]Resource, error) {
	server, err := shop.Client().Server(ctx)
	if err != nil {
		return nil, err
	}
	resources, err := inventoryOf(shop).all(ctx, server)
	if err != nil {
		return nil, err
	}
	resources = slices.DeleteFunc(resources, func(r Resource) bool { return !r.mark.IsOurs() })
	for _, resource := range resources {
		if err := resource.checkUsable(); err != nil {
			return nil, err
		}
	}
	return resources, checkUnused(ctx, shop.Client(), resources)
}

// removal is the resources that are about to go.
type removal []Resource

func (r removal) has(kind Kind, name string) bool {
	return slices.ContainsFunc(r, func(resource Resource) bool {
		return resource.Kind == kind && resource.Name == name
	})
}

func checkUnused(ctx context.Context, client *cluster.Client, going removal) error {
	indices, err := client.IndexPipelines(ctx)
	if err != nil {
		return err
	}
	pipelines, err := client.Read(ctx, strings.TrimSuffix(pipelinePath, "/"))
	if err != nil {
		return err
	}
	byName := pipelines.Map()
	for _, index := range indices {
		if going.has(KindIndex, index.Name) {
			continue
		}
		if err := going.checkUnusedBy(index, byName); err != nil {
			return err
		}
	}
	return nil
}

func (r removal) checkUnusedBy(index cluster.Index, pipelines map[string]gjson.Result) error {
	for _, setting := range []string{"default_pipeline", "final_pipeline"} {
		name := index.Settings.Get(setting).Str
		if r.has(KindPipeline, name) {
			return fmt.Errorf("the index %s names the pipeline %s as its %s, and would refuse every write without it; "+
				"remove that setting first", index.Name, name, setting)
		}
		for _, called := range pipelines[name].Get("processors.#.pipeline.name").Array() {
			if r.has(KindPipeline, called.Str) {
				return fmt.Errorf("the index %s runs the pipeline %s, which calls %s; remove that call first",
					index.Name, name, called.Str)
			}
		}
	}
	return nil
}

// Teardown deletes what Removable listed.
func Teardown(ctx context.Context, shop *storage.Shop, resources []Resource) error {
	for _, resource := range resources {
		if err := cluster.IgnoreNotFound(remove(ctx, shop.Client(), resource)); err != nil {
			return fmt.Errorf("delete the %s %s: %w", resource.Kind, resource.Name, err)
		}
	}
	return nil
}

func remove(ctx context.Context, client *cluster.Client, resource Resource) error {
	if resource.Kind == KindTransform {
		return client.Transform(resource.Name).Delete(ctx)
	}
	_, err := client.Do(ctx, cluster.Request{Method: http.MethodDelete, Path: resource.path()})
	return err
}
