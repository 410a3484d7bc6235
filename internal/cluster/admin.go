package cluster

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/tidwall/gjson"
)

// Server is what kind of cluster answers.
type Server struct {
	// Elasticsearch has transforms, enrich and random_sampler; OpenSearch has none of them.
	Elasticsearch bool   `json:"elasticsearch"`
	Version       string `json:"version"`
}

func (s Server) String() string {
	if s.Elasticsearch {
		return "Elasticsearch " + s.Version
	}
	return "OpenSearch " + s.Version
}

// AtLeast compares the version with major.minor.patch.
func (s Server) AtLeast(major, minor, patch int) bool {
	version := make([]int, 3)
	_, _ = fmt.Sscanf(s.Version, "%d.%d.%d", &version[0], &version[1], &version[2])
	return slices.Compare(version, []int{major, minor, patch}) >= 0
}

// Server needs the cluster privilege "monitor".
func (c *Client) Server(ctx context.Context) (Server, error) {
	reply, err := c.send(ctx, esapi.InfoRequest{})
	version := gjson.Get(reply, "version")
	if err == nil && !version.Get("number").Exists() {
		err = fmt.Errorf("%s does not answer like Elasticsearch or OpenSearch; check --url", c.name)
	}
	return Server{Elasticsearch: version.Get("distribution").Str != "opensearch", Version: version.Get("number").Str}, err
}

// Index is a concrete index's definition.
type Index struct {
	Name     string
	Mappings gjson.Result
	// Settings are those under "index".
	Settings gjson.Result
}

// UUID tells an index from any other that had its name.
func (i Index) UUID() string { return i.Settings.Get("uuid").Str }

// Meta is the JSON under _meta in the index's mappings, or empty.
func (i Index) Meta() string { return i.Mappings.Get("_meta").Raw }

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

// OpenOrClosedIndices is Indices, but a pattern also matches closed ones.
func (c *Client) OpenOrClosedIndices(ctx context.Context, names ...string) ([]Index, error) {
	request := esapi.IndicesGetRequest{Index: names, IgnoreUnavailable: new(true), ExpandWildcards: "open,closed"}
	reply, err := c.send(ctx, request)
	return readIndices(reply), err
}

// Indices resolves names, aliases and patterns, passing over those that match nothing.
func (c *Client) Indices(ctx context.Context, names ...string) ([]Index, error) {
	reply, err := c.send(ctx, esapi.IndicesGetRequest{Index: names, IgnoreUnavailable: new(true)})
	return readIndices(reply), err
}

// IndexPipelines returns every index that has a default or final pipeline, with only those settings.
func (c *Client) IndexPipelines(ctx context.Context) ([]Index, error) {
	reply, err := c.send(ctx, esapi.IndicesGetSettingsRequest{Index: []string{"*"}, Name: []string{"index.default_pipeline", "index.final_pipeline"}})
	return readIndices(reply), err
}

func readIndices(reply string) (indices []Index) {
	for name, definition := range gjson.Parse(reply).ForEach {
		indices = append(indices, Index{name.Str, definition.Get("mappings"), definition.Get("settings.index")})
	}
	slices.SortFunc(indices, func(a, b Index) int { return strings.Compare(a.Name, b.Name) })
	return indices
}

// DeleteIndex succeeds if the index is already gone.
func (c *Client) DeleteIndex(ctx context.Context, name string) error {
	_, err := c.send(ctx, esapi.IndicesDeleteRequest{Index: []string{name}})
	return IgnoreNotFound(err)
}

// Read gets a path that may not exist, in which case the result does not either.
func (c *Client) Read(ctx context.Context, path string) (gjson.Result, error) {
	reply, err := c.Do(ctx, Request{Method: http.MethodGet, Path: path})
	return gjson.Parse(reply), IgnoreNotFound(err)
}

// FullestDisk is the used share, from 0 to 1, of the fullest node's disk.
func (c *Client) FullestDisk(ctx context.Context) (used float64, err error) {
	reply, err := c.send(ctx, esapi.NodesStatsRequest{Metric: []string{"fs"}})
	for _, node := range gjson.Get(reply, "nodes").ForEach {
		if total := node.Get("fs.total.total_in_bytes").Float(); total > 0 {
			used = max(used, 1-node.Get("fs.total.available_in_bytes").Float()/total)
		}
	}
	return used, err
}

// MissingPrivileges lists which of the cluster privileges, and of those on pattern, the user lacks.
// It fails on a cluster without Elasticsearch's security.
func (c *Client) MissingPrivileges(ctx context.Context, onCluster []string, pattern string, onIndices []string) (missing []string, err error) {
	type indexPrivileges struct {
		Names      []string `json:"names"`
		Privileges []string `json:"privileges"`
	}
	reply, err := c.WithPatience(1).Do(ctx, Request{http.MethodPost, "/_security/user/_has_privileges", struct {
		Cluster []string          `json:"cluster"`
		Index   []indexPrivileges `json:"index"`
	}{onCluster, []indexPrivileges{{[]string{pattern}, onIndices}}}})
	for _, path := range []string{"cluster", "index.*"} {
		for privilege, held := range gjson.Get(reply, path).ForEach {
			if !held.Bool() {
				missing = append(missing, privilege.Str)
			}
		}
	}
	return missing, err
}

// Aggregatable reports whether the indices of a pattern have a field, and it can be aggregated in all that do.
func (c *Client) Aggregatable(ctx context.Context, index, field string) (bool, error) {
	// The name must not be read as a list or a pattern.
	if field == "" || strings.ContainsAny(field, ",*") {
		return false, nil
	}
	reply, err := c.send(ctx, esapi.FieldCapsRequest{Index: []string{index}, Fields: []string{field}})
	flags := gjson.Get(reply, "fields."+gjson.Escape(field)+".@values.#.aggregatable").Array()
	return len(flags) > 0 && !slices.ContainsFunc(flags, func(flag gjson.Result) bool { return !flag.Bool() }), err
}
