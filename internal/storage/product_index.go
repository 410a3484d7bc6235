package storage

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"recs/internal/base/intern"
	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/lists/catalog"
)

const (
	// searchedIDs are looked up at once, mostly without the cost of a scroll.
	searchedIDs  = 1000
	productsPage = 2 * searchedIDs
	// lightPage is for scans that read a few fields of each product.
	lightPage = 10_000
)

// productIndex is one index, or alias, of product documents.
type productIndex struct {
	index
	location catalog.Location
	// idField is nil until the mapping is read.
	idField atomic.Pointer[idField]
}

func newProductIndex(client *cluster.Client, location catalog.Location) *productIndex {
	return &productIndex{index: index{client: client, name: location.Index}, location: location}
}

// idField is how an index is searched for products' ids.
type idField struct {
	// path is the field itself, or its keyword where it is text.
	path string
	// kind is the type that path is mapped as, or empty.
	kind string
	// nesting is the nested fields that it lies within, the outermost first.
	nesting []string
}

func mappingAt(index cluster.Index, path string) gjson.Result {
	names := strings.Split(path, ".")
	for i, name := range names {
		names[i] = "properties." + gjson.Escape(name)
	}
	return index.Mappings.Get(strings.Join(names, "."))
}

func idFieldOf(index cluster.Index, path string) idField {
	mapping := mappingAt(index, path)
	field := idField{path: path, kind: mapping.Get("type").Str, nesting: index.NestedPaths(path)}
	if !field.isText() {
		return field
	}
	for name, subfield := range mapping.Get("fields").ForEach {
		if subfield.Get("type").Str == "keyword" {
			field.path += "." + name.Str
			field.kind = "keyword"
			break
		}
	}
	return field
}

// isText says that the field is cut into words, among which a whole id is not found.
func (f idField) isText() bool {
	return f.kind == "text" || f.kind == "match_only_text"
}

// mayHold is false for an id that a numeric field would refuse the whole search for.
func (f idField) mayHold(id string) bool {
	var err error
	switch f.kind {
	case "long":
		_, err = strconv.ParseInt(id, 10, 64)
	case "unsigned_long":
		_, err = strconv.ParseUint(id, 10, 64)
	case "integer", "short", "byte":
		_, err = strconv.ParseInt(id, 10, 32)
	case "double", "float":
		_, err = strconv.ParseFloat(id, 32)
		return err == nil && gjson.Valid(id)
	}
	return err == nil
}

func (x *productIndex) readIDField(ctx context.Context) (idField, error) {
	if x.location.SourceID() == "" {
		return idField{path: "_id"}, nil
	}
	if known := x.idField.Load(); known != nil {
		return *known, nil
	}
	field := idField{path: x.location.IDField}
	indices, err := x.client.Indices(ctx, x.name)
	if err != nil || len(indices) == 0 {
		return field, err
	}
	// An index that has no documents yet may not map it.
	mapped := slices.IndexFunc(indices, func(found cluster.Index) bool { return found.Maps(x.location.SourceID()) })
	field = idFieldOf(indices[max(mapped, 0)], x.location.IDField)
	x.idField.Store(&field)
	return field, nil
}

// matching is a query for the documents of some products.
func (x *productIndex) matching(ctx context.Context, ids []string) (cluster.Query, error) {
	field, err := x.readIDField(ctx)
	if err != nil {
		return cluster.Query{}, err
	}
	possible := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !field.mayHold(id) })
	query := cluster.Terms(field.path, possible)
	for _, path := range slices.Backward(field.nesting) {
		query = cluster.Nested(path, query)
	}
	return query, nil
}

// each visits, once each, the documents of some products, or of all if ids is nil.
func (x *productIndex) each(
	ctx context.Context, ids []string, source cluster.SourceFilter, visit func(*cluster.Hit) error,
) error {
	search := cluster.Search{Source: source, SeqNo: true, Size: productsPage}
	if ids == nil {
		if source.Includes != nil && !slices.Contains(source.Includes, ListField) {
			search.Size = lightPage
		}
		return x.client.Scan(ctx, x.name, search, visit)
	}
	if len(ids) > searchedIDs && x.location.SourceID() != "" {
		visit = onceEach(visit)
	}
	for some := range slices.Chunk(ids, searchedIDs) {
		var err error
		search.Query, err = x.matching(ctx, some)
		if err != nil {
			return err
		}
		if err := x.client.Each(ctx, x.name, search, visit); err != nil {
			// The index may have been rebuilt with another mapping.
			x.idField.Store(nil)
			return err
		}
	}
	return nil
}

// onceEach passes over a document that was met before, under another of its ids.
func onceEach(visit func(*cluster.Hit) error) func(*cluster.Hit) error {
	seen := make(map[string]bool)
	return func(hit *cluster.Hit) error {
		key := hit.Index + "/" + hit.Routing + "/" + hit.ID
		if seen[key] {
			return nil
		}
		seen[key] = true
		return visit(hit)
	}
}

func (x *productIndex) sourceFor(whole bool) cluster.SourceFilter {
	if whole {
		return cluster.SourceFilter{Excludes: []string{ListField}}
	}
	return cluster.SourceFilter{Includes: x.location.SourceFields()}
}

func (x *productIndex) read(
	ctx context.Context, request ProductRequest, isTarget bool,
) (map[string]catalog.Product, error) {
	products := make(map[string]catalog.Product, len(request.IDs))
	var indices intern.Table
	err := x.each(ctx, request.IDs, x.sourceFor(request.Whole), func(hit *cluster.Hit) error {
		index := indices.At(indices.Add(hit.Index))
		for _, product := range x.parse(hit, request.Whole) {
			product.Index = index
			product.InTarget = isTarget
			if earlier, has := products[product.ID]; has {
				product = earlier.With(product)
			}
			products[product.ID] = product
		}
		return nil
	})
	return products, err
}

func (x *productIndex) parse(hit *cluster.Hit, whole bool) []catalog.Product {
	if whole {
		return x.location.ParseWhole(hit.ID, strings.Clone(hit.Source))
	}
	return x.location.Parse(hit.ID, hit.Source)
}

func (x *productIndex) find(ctx context.Context, text string, limit int) ([]catalog.Product, error) {
	byName := cluster.Match(x.location.FieldsOf(catalog.RoleName), text)
	query := cluster.Any(byName, cluster.Terms("_id", []string{text}))
	result, err := x.client.Search(ctx, x.name, cluster.Search{Query: query, Size: limit, Source: x.sourceFor(false)})
	var found []catalog.Product
	for _, hit := range result.Hits() {
		// The variants of one document are one product.
		if products := x.location.Parse(hit.ID, hit.Source); len(products) > 0 {
			found = append(found, products[0])
		}
	}
	return found, err
}

var errFound = errors.New("found")

// hasField is false for an object, which says nothing by itself. It looks in the documents
// too, since a shop need not map all that it stores. An empty index has every field.
func (x *productIndex) hasField(ctx context.Context, path string) (bool, error) {
	mapsValue := func(index cluster.Index) bool {
		return !slices.Contains([]string{"", "object", "nested"}, mappingAt(index, path).Get("type").Str)
	}
	isValue := func(value gjson.Result) bool { return !value.IsObject() }
	indices, err := x.client.Indices(ctx, x.name)
	if err != nil || slices.ContainsFunc(indices, mapsValue) {
		return true, err
	}
	empty := true
	err = x.each(ctx, nil, cluster.SourceFilter{Includes: []string{path}}, func(hit *cluster.Hit) error {
		empty = false
		if slices.ContainsFunc(rawjson.Values(hit.Source, path), isValue) {
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return true, nil
	}
	return empty, err
}
