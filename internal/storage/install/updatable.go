package install

import (
	"context"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

// newSemanticFormat is the version of the first indices, those of Elasticsearch 8.18, that keep what
// was inferred for a semantic_text field apart from its text.
const newSemanticFormat = 8_524_000

// CheckProducts refuses a shop's own index that the cluster would not let a sync follow or patch.
// It passes one that does not exist yet.
func CheckProducts(ctx context.Context, shop *storage.Shop, chosen settings.Settings) error {
	catalog := shop.Catalog(chosen.Products)
	if !catalog.IsOwn() {
		return nil
	}
	indices, err := catalog.Indices(ctx)
	if err != nil {
		return err
	}
	for _, index := range indices {
		if err := checkUpdatable(index, chosen.NoPatch, shop.Names); err != nil {
			return err
		}
		if len(index.NestedPaths(chosen.Products.SourceID())) == 0 {
			continue
		}
		// Ids in a nested field are found by a query that counts as expensive. Any id shows that.
		if _, err := catalog.FindsByID(ctx, []string{"0"}); cluster.IsTooExpensive(err) {
			return err
		}
	}
	return nil
}

func checkUpdatable(index cluster.Index, noPatch bool, names storage.Names) error {
	if index.Settings.Get("disable_sequence_numbers").Bool() {
		return advice.Errorf("%s has index.disable_sequence_numbers, so recs can neither see what changes in it "+
			`nor update it; reindex it without that setting, or name another with %s ("" for recs's own)`,
			index.Name, advice.Named("products-index"))
	}
	if noPatch || !hasOldSemanticFormat(index) {
		return nil
	}
	field := copiedSemanticField(index)
	if field == "" {
		return nil
	}
	return advice.Errorf("%s fills the semantic_text field %s by copy_to, in the format from before "+
		"Elasticsearch 8.18, which refuses partial updates; "+
		"reindex it on 8.18 or later, or use %s with the %s pipeline",
		index.Name, field, advice.Named("no-patch"), names.Products())
}

// hasOldSemanticFormat says no on Serverless, which hides both settings.
func hasOldSemanticFormat(index cluster.Index) bool {
	if index.Settings.Get("mapping.semantic_text.use_legacy_format").Bool() {
		return true
	}
	created := index.Settings.Get("version.created")
	return created.Exists() && created.Int() < newSemanticFormat
}

// copiedSemanticField is a semantic_text field that another is copied to, or empty.
func copiedSemanticField(index cluster.Index) string {
	fields := make(map[string]gjson.Result)
	collectFields(index.Mappings, "", fields)
	for _, path := range slices.Sorted(maps.Keys(fields)) {
		for _, target := range fields[path].Get("copy_to").Array() {
			if fields[target.Str].Get("type").Str == "semantic_text" {
				return target.Str
			}
		}
	}
	return ""
}

// collectFields adds the mapping of each field within an object, under its dotted path.
func collectFields(object gjson.Result, prefix string, fields map[string]gjson.Result) {
	for name, field := range object.Get("properties").Map() {
		fields[prefix+name] = field
		collectFields(field, prefix+name+".", fields)
	}
}
