package cluster

import (
	"context"
	"slices"
	"strings"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/tidwall/gjson"
)

// Index is a concrete index's definition.
type Index struct {
	Name     string
	Mappings gjson.Result
	// Settings are those under "index".
	Settings gjson.Result
}

// UUID tells an index from any other that had its name. It is empty on Serverless, which hides it.
func (i Index) UUID() string {
	return i.Settings.Get("uuid").Str
}

// Meta is the JSON under _meta in the index's mappings, or empty.
func (i Index) Meta() string {
	return i.Mappings.Get("_meta").Raw
}

// mappingAt is the mapping of the field at a dotted path.
func (i Index) mappingAt(path string) gjson.Result {
	mapping := i.Mappings
	for name := range strings.SplitSeq(path, ".") {
		mapping = mapping.Get("properties." + gjson.Escape(name))
	}
	return mapping
}

// Maps reports whether the index maps a field.
func (i Index) Maps(path string) bool {
	return i.mappingAt(path).Exists()
}

// NestedPaths are those of the nested fields that a field lies within, the outermost first.
func (i Index) NestedPaths(path string) []string {
	var nested []string
	for end := range len(path) {
		if path[end] == '.' && i.mappingAt(path[:end]).Get("type").Str == "nested" {
			nested = append(nested, path[:end])
		}
	}
	return nested
}

// Indices resolves names, aliases and patterns, passing over those that match nothing.
func (c *Client) Indices(ctx context.Context, names ...string) ([]Index, error) {
	return c.readIndices(ctx, esapi.IndicesGetRequest{Index: names, IgnoreUnavailable: new(true)})
}

// OpenOrClosedIndices is Indices, but a pattern also matches closed ones.
func (c *Client) OpenOrClosedIndices(ctx context.Context, names ...string) ([]Index, error) {
	request := esapi.IndicesGetRequest{Index: names, IgnoreUnavailable: new(true), ExpandWildcards: "open,closed"}
	return c.readIndices(ctx, request)
}

// IndexPipelines returns every index that has a default or final pipeline, with only those settings.
func (c *Client) IndexPipelines(ctx context.Context) ([]Index, error) {
	return c.readIndices(ctx, esapi.IndicesGetSettingsRequest{
		Index: []string{"*"},
		Name:  []string{"index.default_pipeline", "index.final_pipeline"},
	})
}

// readIndices sorts them by name.
func (c *Client) readIndices(ctx context.Context, request esapi.Request) ([]Index, error) {
	reply, err := c.send(ctx, request)
	if err != nil {
		return nil, err
	}
	var indices []Index
	for name, definition := range gjson.Parse(reply).ForEach {
		indices = append(indices, Index{
			Name:     name.Str,
			Mappings: definition.Get("mappings"),
			Settings: definition.Get("settings.index"),
		})
	}
	slices.SortFunc(indices, func(a, b Index) int { return strings.Compare(a.Name, b.Name) })
	return indices, nil
}

// DeleteIndex succeeds if the index is already gone.
func (c *Client) DeleteIndex(ctx context.Context, name string) error {
	_, err := c.send(ctx, esapi.IndicesDeleteRequest{Index: []string{name}})
	return IgnoreNotFound(err)
}

// Refresh makes every acknowledged write searchable.
func (c *Client) Refresh(ctx context.Context, indices ...string) error {
	return c.retry(ctx, func() error {
		reply, err := c.once(ctx, esapi.IndicesRefreshRequest{Index: indices})
		if err != nil {
			return err
		}
		// Replicas that are not assigned count as neither successes nor failures, and do no harm.
		if gjson.Get(reply, "_shards.failed").Int() == 0 {
			return nil
		}
		return c.checkWhole(reply)
	})
}

// Aggregatable reports whether the indices of a pattern have a field, and it can be aggregated in all that do.
func (c *Client) Aggregatable(ctx context.Context, index, field string) (bool, error) {
	// The name must not be read as a list or a pattern.
	if field == "" || strings.ContainsAny(field, ",*") {
		return false, nil
	}
	reply, err := c.send(ctx, esapi.FieldCapsRequest{Index: []string{index}, Fields: []string{field}})
	if err != nil {
		return false, err
	}
	// The reply has an entry for each type that the field has in some index.
	types := gjson.Get(reply, "fields."+gjson.Escape(field)).Map()
	for _, capabilities := range types {
		if !capabilities.Get("aggregatable").Bool() {
			return false, nil
		}
	}
	return len(types) > 0, nil
}
