// Package catalog reads products from recs's own index and from a shop's.
package catalog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/store"
)

// ListField is the field of a product document that holds its list.
const ListField = "recommendation_ids"

// FromOrdersField marks a product that an order file, and no catalogue, has named.
const FromOrdersField = "recs_from_orders"

// Product is what recs uses of a catalogue entry.
type Product struct {
	ID, Name, Category, Seller, Parent string
	Unavailable                        bool
	// InTarget says that the index that gets the lists has this product.
	InTarget bool
	// FromOrders says that only an order file has named it.
	FromOrders bool
	// Fields is the whole entry as a JSON object, where it was asked for.
	Fields string
}

// Over fills the gaps in p from another entry for the same product.
func (p Product) Over(other Product) Product {
	return Product{
		ID: p.ID, Name: cmp.Or(p.Name, other.Name), Category: cmp.Or(p.Category, other.Category),
		Seller: cmp.Or(p.Seller, other.Seller), Parent: cmp.Or(p.Parent, other.Parent),
		Unavailable: p.Unavailable || other.Unavailable, InTarget: p.InTarget || other.InTarget, FromOrders: p.FromOrders,
		Fields: cmp.Or(p.Fields, other.Fields),
	}
}

// Has reports whether a field, or one of its values, is the given text in any letter case.
func (p Product) Has(field, text string) bool {
	values := p.field(field).Array()
	if known, ok := map[string]string{"name": p.Name, "category": p.Category, "seller_id": p.Seller}[field]; ok && strings.EqualFold(known, text) {
		return true
	}
	return slices.ContainsFunc(values, func(value gjson.Result) bool { return strings.EqualFold(value.String(), text) })
}

func (p Product) field(name string) gjson.Result {
	for key, value := range gjson.Parse(p.Fields).ForEach {
		if strings.EqualFold(key.Str, name) {
			return value
		}
	}
	return Field(p.Fields, name)
}

// Field reads a field of a source as the cluster would: a dot goes into an object, or is part of a key.
func Field(source, name string) gjson.Result {
	escaped := gjson.Escape(name)
	if value := gjson.Get(source, escaped); value.Exists() || !strings.Contains(name, ".") {
		return value
	}
	return gjson.Get(source, strings.ReplaceAll(escaped, `\.`, "."))
}

// usualFields are where each role is looked for, unless Location.Fields says otherwise.
var usualFields = map[string][]string{
	"name":      {"name", "title", "product_name"},
	"category":  {"category", "categories", "product_type"},
	"seller":    {"seller_id", "vendor"},
	"parent":    {"parent_id"},
	"available": {"available", "in_stock", "availability"},
}

// Location is a shop's own index of products. The zero value is recs's index alone.
type Location struct {
	Index string `json:"index"`
	// IDField holds the product's id, if _id does not.
	IDField string `json:"id_field"`
	// Fields names the field of a role.
	Fields map[string]string `json:"fields"`
}

var indexName = regexp.MustCompile(`^[^\\/*?"<>| ,#:%_+-][^\\/*?"<>| ,#:%]*$`)

// Check refuses patterns and unknown roles.
func (l Location) Check() error {
	if l.Index != "" && !indexName.MatchString(l.Index) {
		return fmt.Errorf("--products-index %q must name one index or alias", l.Index)
	}
	for role := range l.Fields {
		if usualFields[role] == nil {
			return fmt.Errorf("--products-field %q is not one of %v", role, slices.Sorted(maps.Keys(usualFields)))
		}
	}
	return nil
}

// Target is where lists are written.
func (l Location) Target(s store.Store) Location {
	l.Index = cmp.Or(l.Index, s.Products())
	return l
}

// Sources are the indices to read, the one that wins last.
func (l Location) Sources(s store.Store) []Location {
	if target := l.Target(s); target.Index == s.Products() {
		return []Location{target}
	}
	return []Location{{Index: s.Products()}, l}
}

// Matching is a query for the products with the given ids.
func (l Location) Matching(ids []string) cluster.Query {
	return cluster.Terms(cmp.Or(l.IDField, "_id"), ids)
}

// SourceID is the field of the source that holds the id.
func (l Location) SourceID() string { return strings.TrimSuffix(l.IDField, ".keyword") }

// IDOf is a copy of a document's product id.
func (l Location) IDOf(hit *cluster.Hit) string {
	if l.IDField == "" || l.IDField == "_id" {
		return strings.Clone(hit.ID)
	}
	return text(Field(hit.Source, l.SourceID()))
}

// text copies a scalar, or the first of an array. A number keeps its spelling.
func text(value gjson.Result) string {
	if value.IsArray() {
		value = value.Get("0")
	}
	switch value.Type {
	case gjson.String:
		return strings.Clone(strings.TrimSpace(value.Str))
	case gjson.Number, gjson.True, gjson.False:
		return strings.Clone(value.Raw)
	default:
		return ""
	}
}

func (l Location) fieldsOf(role string) []string {
	if named, ok := l.Fields[role]; ok {
		return []string{named}
	}
	return usualFields[role]
}

func (l Location) read(hit *cluster.Hit) Product {
	role := func(name string) string {
		for _, field := range l.fieldsOf(name) {
			if value := text(Field(hit.Source, field)); value != "" {
				return value
			}
		}
		return ""
	}
	return Product{
		ID: l.IDOf(hit), Name: role("name"), Category: role("category"), Seller: role("seller"), Parent: role("parent"),
		Unavailable: Unavailable(role("available")), FromOrders: gjson.Get(hit.Source, FromOrdersField).Bool(),
	}
}

var unavailableWords = regexp.MustCompile(`(?i)^(false|no|n|nein|falsch|0([.,]0*)?|-[\d.,]+|out.?of.?stock|sold.?out|unavailable|not.?available|discontinued|archived|draft|inactive|disabled|ausverkauft|nicht.?(verf.gbar|lieferbar))$`)

// Unavailable reads an availability: a flag, a word or a number in stock.
func Unavailable(value string) bool {
	return value != "" && value != "true" && unavailableWords.MatchString(value)
}

// Request says which products to read.
type Request struct {
	// IDs is nil for all.
	IDs []string
	// Whole asks for Product.Fields.
	Whole bool
}

// Read returns products by id.
func (l Location) Read(ctx context.Context, s store.Store, request Request) (map[string]Product, error) {
	products := make(map[string]Product, len(request.IDs))
	sources := l.Sources(s)
	for i, source := range sources {
		err := source.Each(ctx, s, request.IDs, source.wanted(request.Whole), func(hit *cluster.Hit) error {
			product := source.read(hit)
			if product.InTarget = i == len(sources)-1; request.Whole {
				product.Fields = strings.Clone(hit.Source)
			}
			if product.ID != "" {
				products[product.ID] = product.Over(products[product.ID])
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return products, nil
}

func (l Location) wanted(whole bool) any {
	if whole {
		return struct {
			Excludes []string `json:"excludes"`
		}{[]string{ListField}}
	}
	fields := []string{cmp.Or(l.SourceID(), "product_id"), FromOrdersField}
	for role := range usualFields {
		fields = append(fields, l.fieldsOf(role)...)
	}
	return fields
}

// searchable is how many ids are looked up without the cost of a scroll.
const searchable = 1000

// Each visits the documents of the given products, or of all if ids is nil.
func (l Location) Each(ctx context.Context, s store.Store, ids []string, source any, visit func(*cluster.Hit) error) error {
	search := cluster.Search{Source: source, SeqNo: true, Size: 2 * searchable}
	if ids == nil {
		return s.Scan(ctx, l.Index, search, visit)
	}
	for some := range slices.Chunk(ids, searchable) {
		search.Query, search.TrackTotalHits = l.Matching(some), true
		result, err := s.Search(ctx, l.Index, search)
		if err == nil && result.Total() > int64(search.Size) {
			err = s.Scan(ctx, l.Index, search, visit)
		} else {
			for _, hit := range result.Hits() {
				err = cmp.Or(err, visit(&hit))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Fingerprints covers each of the sources. That of a missing index is zero.
func (l Location) Fingerprints(ctx context.Context, s store.Store) (prints []store.Fingerprint, err error) {
	for _, source := range l.Sources(s) {
		fingerprint, err := s.Fingerprint(ctx, source.Index, cluster.Query{})
		if err != nil {
			return nil, err
		}
		// The same documents read another way are another catalogue.
		if fingerprint.Indices != "" {
			fingerprint.Indices += fmt.Sprint(source)
		}
		prints = append(prints, fingerprint)
	}
	return prints, nil
}

// Find returns up to limit products whose id is the text or whose name holds its words, the best match first.
func (l Location) Find(ctx context.Context, s store.Store, text string, limit int) (found []Product, err error) {
	for _, source := range slices.Backward(l.Sources(s)) {
		query := cluster.Any(cluster.Match(source.fieldsOf("name"), text), cluster.Terms("_id", []string{text}))
		result, err := s.Search(ctx, source.Index, cluster.Search{Query: query, Size: limit, Source: source.wanted(false)})
		if cluster.IgnoreNotFound(err) != nil {
			return nil, err
		}
		for _, hit := range result.Hits() {
			if product := source.read(&hit); len(found) < limit && !slices.ContainsFunc(found, func(p Product) bool { return p.ID == product.ID }) {
				found = append(found, product)
			}
		}
	}
	return found, nil
}
