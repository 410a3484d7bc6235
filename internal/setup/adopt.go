package setup

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"recs/internal/catalog"
	"recs/internal/cluster"
	"recs/internal/settings"
	"recs/internal/storage"
	"recs/internal/store"
)

// AdoptProductsIndex adds the one unindexed field to a shop's own index, after checking that patching it is safe.
func AdoptProductsIndex(ctx context.Context, s store.Store, indices []cluster.Index) error {
	for _, index := range indices {
		source := index.Mappings.Get("_source")
		rebuilt := index.Settings.Get("mapping.source.mode").Str + source.Get("mode").Str
		if source.Get("enabled").Raw == "false" || len(source.Get("includes").Array())+len(source.Get("excludes").Array()) > 0 || strings.EqualFold(rebuilt, "disabled") {
			return fmt.Errorf("%s does not keep whole documents in _source, so a patch would lose fields; use --no-patch with the %s pipeline", index.Name, s.Products())
		}
		field := index.Mappings.Get("properties." + catalog.ListField)
		if kind := field.Get("type").Str; kind != "" && kind != "object" && kind != "nested" {
			return fmt.Errorf("%s maps %s as %s, but recs writes objects there; rebuild the index without that field", index.Name, catalog.ListField, kind)
		}
		if !field.Exists() {
			body := jsontext.Value(`{"properties":{"` + catalog.ListField + `":{"type":"object","enabled":false}}}`)
			if _, err := s.Do(ctx, put("/"+index.Name+"/_mapping", body)); err != nil {
				return fmt.Errorf("add %s to %s: %w", catalog.ListField, index.Name, err)
			}
		}
	}
	return nil
}

// Keep stores a shop's settings, with the pipeline that follows from them, and reports whether they are new.
func Keep(ctx context.Context, s store.Store, i storage.Installation, wanted settings.Settings) (changed bool, err error) {
	kept, err := settings.Load(ctx, s, nil)
	if err != nil || kept.Equal(wanted) {
		return false, err
	}
	if wanted.Products.IDField != kept.Products.IDField {
		if err := CheckRevision(i.Revision); err != nil {
			return false, err
		}
		if _, err := s.Do(ctx, productsPipeline(s, i.Policy, wanted.Products.SourceID())); err != nil {
			return false, err
		}
	}
	return true, settings.Kept.Save(ctx, s, wanted)
}
