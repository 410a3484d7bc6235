package install

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

// listMapping stores lists without indexing them, so that they never count against the limit on fields.
const listMapping = `{"properties":{"` + storage.ListField + `":{"type":"object","enabled":false}}}`

// AdoptProducts adds the field for lists to the indices behind a name, after checking that patching them is safe.
func AdoptProducts(ctx context.Context, shop *storage.Shop, name string) error {
	indices, err := shop.Client().Indices(ctx, name)
	if err != nil {
		return err
	}
	for _, index := range indices {
		if !keepsWholeSource(index) {
			return advice.Errorf("%s does not keep whole documents in _source, so a patch would lose fields; "+
				"use %s with the %s pipeline", index.Name, advice.Named("no-patch"), shop.Names.Products())
		}
		if err := mapLists(ctx, shop.Client(), index); err != nil {
			return err
		}
	}
	return nil
}

func keepsWholeSource(index cluster.Index) bool {
	source := index.Mappings.Get("_source")
	mode := index.Settings.Get("mapping.source.mode").Str + source.Get("mode").Str
	filtered := len(source.Get("includes").Array())+len(source.Get("excludes").Array()) > 0
	return source.Get("enabled").Raw != "false" && !filtered && !strings.EqualFold(mode, "disabled")
}

func mapLists(ctx context.Context, client *cluster.Client, index cluster.Index) error {
	field := index.Mappings.Get("properties." + storage.ListField)
	if kind := field.Get("type").Str; kind != "" && kind != "object" && kind != "nested" {
		return fmt.Errorf("%s maps %s as %s, but recs writes objects there; rebuild the index without that field",
			index.Name, storage.ListField, kind)
	}
	if field.Exists() {
		return nil
	}
	if _, err := client.Do(ctx, put("/"+index.Name+"/_mapping", jsontext.Value(listMapping))); err != nil {
		return fmt.Errorf("add %s to %s: %w", storage.ListField, index.Name, err)
	}
	return nil
}

// KeepSettings stores what leads from base to changed, with the pipeline that follows from it.
func KeepSettings(
	ctx context.Context, shop *storage.Shop, installed storage.Installation, base, changed settings.Settings,
) error {
	if changed.Products.IDField != base.Products.IDField {
		if err := CheckRevision(installed.Revision); err != nil {
			return err
		}
		pipeline := definitions{names: shop.Names}.productsPipeline(installed.Policy, changed.Products.SourceID())
		if err := send(ctx, shop.Client(), pipeline); err != nil {
			return err
		}
	}
	return shop.Settings.Keep(ctx, base, changed)
}
