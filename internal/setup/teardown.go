package setup

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"recs/internal/cluster"
	"recs/internal/store"
)

// Removable lists what Teardown would delete: only what recs made.
// It fails while someone else's index or pipeline relies on one of recs's pipelines.
func Removable(ctx context.Context, s store.Store) ([]Thing, error) {
	server, err := s.Server(ctx)
	if err != nil {
		return nil, err
	}
	things, err := inventory(ctx, s, server)
	if err != nil {
		return nil, err
	}
	things = slices.DeleteFunc(things, func(t Thing) bool { return !t.ours() })
	for _, thing := range things {
		if err := thing.usable(); err != nil {
			return nil, err
		}
	}
	return things, checkUnused(ctx, s, things)
}

func checkUnused(ctx context.Context, s store.Store, things []Thing) error {
	doomed := func(kind Kind, name string) bool {
		return slices.ContainsFunc(things, func(t Thing) bool { return t.Kind == kind && t.Name == name })
	}
	indices, err := s.IndexPipelines(ctx)
	if err != nil {
		return err
	}
	pipelines, err := s.Read(ctx, strings.TrimSuffix(pipelinePath, "/"))
	if err != nil {
		return err
	}
	for _, index := range indices {
		for _, setting := range []string{"default_pipeline", "final_pipeline"} {
			name := index.Settings.Get(setting).Str
			if doomed(KindIndex, index.Name) || name == "" {
				continue
			}
			if doomed(KindPipeline, name) {
				return fmt.Errorf("the index %s names the pipeline %s as its %s, and would refuse every write without it; remove that setting first", index.Name, name, setting)
			}
			for _, called := range pipelines.Map()[name].Get("processors.#.pipeline.name").Array() {
				if doomed(KindPipeline, called.Str) {
					return fmt.Errorf("the index %s runs the pipeline %s, which calls %s; remove that call first", index.Name, name, called.Str)
				}
			}
		}
	}
	return nil
}

// Teardown deletes what Removable listed.
func Teardown(ctx context.Context, s store.Store, things []Thing) error {
	for _, thing := range things {
		if err := remove(ctx, s, thing); err != nil {
			return err
		}
	}
	return nil
}

func remove(ctx context.Context, s store.Store, thing Thing) (err error) {
	if thing.Kind == KindTransform {
		err = s.DeleteTransform(ctx, thing.Name)
	} else {
		_, err = s.Do(ctx, cluster.Request{Method: http.MethodDelete, Path: thing.path})
	}
	if cluster.IgnoreNotFound(err) != nil {
		return fmt.Errorf("delete the %s %s: %w", thing.Kind, thing.Name, err)
	}
	return nil
}
