package storage

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/lists/assortment"
	"recs/internal/lists/catalog"
)

// Catalog reads products from recs's own index and from a shop's. It is safe for concurrent use.
type Catalog struct {
	// imported is nil unless the shop has an index of its own, to which it then yields.
	imported *productIndex
	// target is the index that gets the lists.
	target  *productIndex
	imports Document[Imports]
	// reads is the shop's, so that all its catalogues share it.
	reads *sharedReads
}

// Catalog is the one at a location.
func (s *Shop) Catalog(location catalog.Location) *Catalog {
	c := &Catalog{imports: s.Imports, reads: s.catalogReads}
	if location.Index == "" || location.Index == s.Names.Products() {
		location.Index = s.Names.Products()
	} else {
		c.imported = newProductIndex(s.client, catalog.Location{Index: s.Names.Products()})
	}
	c.target = newProductIndex(s.client, location)
	return c
}

// IsOwn reports whether the lists go to an index of the shop's own.
func (c *Catalog) IsOwn() bool {
	return c.imported != nil
}

// Target is the name of the index that gets the lists.
func (c *Catalog) Target() string {
	return c.target.name
}

// Count is the number of the target's documents that match.
func (c *Catalog) Count(ctx context.Context, query cluster.Query) (int64, error) {
	count, err := c.target.Count(ctx, query)
	return count, c.explainDenial(err)
}

// sources are in the order in which they are read, the one that wins last.
func (c *Catalog) sources() []*productIndex {
	if c.imported == nil {
		return []*productIndex{c.target}
	}
	return []*productIndex{c.imported, c.target}
}

// ProductRequest says which products to read.
type ProductRequest struct {
	// IDs is nil for all.
	IDs []string
	// Whole asks for Product.Fields.
	Whole bool
}

// Read returns products by id, as of the last refresh.
func (c *Catalog) Read(ctx context.Context, request ProductRequest) (map[string]catalog.Product, error) {
	products, err := c.target.read(ctx, request, true)
	if err != nil || c.imported == nil {
		return products, c.explainDenial(err)
	}
	imported, err := c.imported.read(ctx, request, false)
	if err != nil {
		return nil, err
	}
	for id, lesser := range imported {
		if own, has := products[id]; has {
			products[id] = own.Over(lesser)
		} else {
			products[id] = lesser
		}
	}
	return products, nil
}

// Find returns up to limit products whose id is the text or whose name holds its words, the best match first.
func (c *Catalog) Find(ctx context.Context, text string, limit int) ([]catalog.Product, error) {
	var found []catalog.Product
	for _, source := range slices.Backward(c.sources()) {
		matches, err := source.find(ctx, text, limit)
		if cluster.IgnoreNotFound(err) != nil {
			return nil, c.explainDenial(err)
		}
		for _, match := range matches {
			isNew := !slices.ContainsFunc(found, func(known catalog.Product) bool { return known.ID == match.ID })
			if isNew && len(found) < limit {
				found = append(found, match)
			}
		}
	}
	return found, nil
}

// Refresh is a courtesy on a shop's own index, where the privilege may be missing.
func (c *Catalog) Refresh(ctx context.Context) error {
	for _, source := range c.sources() {
		err := source.Refresh(ctx)
		if err != nil && !cluster.IsNotFound(err) && !cluster.IsDenied(err) {
			return err
		}
	}
	return nil
}

// CatalogVersion changes with every write to a catalogue, and with the way in which it is read.
type CatalogVersion struct {
	Imported Fingerprint `json:"imported"`
	Target   Fingerprint `json:"target"`
	// Reading is the location.
	Reading  string              `json:"reading"`
	Coverage assortment.Coverage `json:"coverage"`
}

// Equal reports whether nothing changed.
func (v CatalogVersion) Equal(other CatalogVersion) bool {
	return v.Imported.Equal(other.Imported) && v.Target.Equal(other.Target) &&
		v.Reading == other.Reading && v.Coverage == other.Coverage
}

// Version is as of the last refresh.
func (c *Catalog) Version(ctx context.Context) (CatalogVersion, error) {
	// An alias may have moved to an index that maps the id in another way.
	c.target.idField.Store(nil)
	target, err := c.target.Fingerprint(ctx, cluster.Query{})
	if err != nil {
		return CatalogVersion{}, c.explainDenial(err)
	}
	version := CatalogVersion{Target: target, Reading: fmt.Sprint(c.target.location)}
	if c.imported != nil {
		version.Coverage = assortment.OwnIndex
		version.Imported, err = c.imported.Fingerprint(ctx, cluster.Query{})
		return version, err
	}
	history, err := c.imports.Load(ctx)
	if history.WholeCatalog {
		version.Coverage = assortment.WholeImport
	}
	return version, err
}

// UnknownFields are those that the location names for a role, and that the target neither maps nor has in a document.
func (c *Catalog) UnknownFields(ctx context.Context) ([]string, error) {
	location := c.target.location
	var unknown []string
	for _, role := range slices.Sorted(maps.Keys(location.Fields)) {
		known, err := c.target.hasField(ctx, location.FieldsOf(role)[0])
		if err != nil {
			return nil, c.explainDenial(err)
		}
		if !known {
			unknown = append(unknown, role+"="+location.Fields[role])
		}
	}
	return unknown, nil
}

// FindsByID reports whether a search by id finds products, given some that the target has.
func (c *Catalog) FindsByID(ctx context.Context, ids []string) (bool, error) {
	field, err := c.target.readIDField(ctx)
	if err != nil || field.isText() {
		return false, err
	}
	found, err := c.target.read(ctx, ProductRequest{IDs: ids}, true)
	return len(found) > 0, err
}

// ShownSource gives each product's list as the value of ListField.
type ShownSource interface {
	AppendShown(dst []byte, product string) []byte
}

// Patched is what a patch did.
type Patched struct {
	Documents int
	// Raised is how much it raised the checksum of the target's fingerprint.
	Raised int64
}

// Patch writes each list that differs into its product's documents: those of some products, or of all if ids is
// nil. An update merges one field into the document as it then is, runs no pipeline and creates nothing.
func (c *Catalog) Patch(ctx context.Context, lists ShownSource, ids []string) (Patched, error) {
	var patched Patched
	options := cluster.BulkOptions{
		OnSuccess: func(outcome cluster.Outcome) {
			patched.Documents++
			patched.Raised += outcome.SeqNo - outcome.Tag
		},
		// The shop may have deleted the product since it was read.
		OnRefusal: func(outcome cluster.Outcome) error { return cluster.IgnoreNotFound(outcome.Err) },
	}
	// Filtering a source costs the cluster a parse, which pays only for a shop's own, larger documents.
	var source cluster.SourceFilter
	if c.IsOwn() {
		source.Includes = slices.DeleteFunc([]string{ListField, c.target.location.SourceID()}, isEmpty)
	}
	err := c.target.client.Write(ctx, options, func(bulk *cluster.Bulk) error {
		p := patcher{location: c.target.location, lists: lists, bulk: bulk}
		return c.target.each(ctx, ids, source, p.patch)
	})
	return patched, err
}

func isEmpty(text string) bool { return text == "" }

// patcher holds the buffers of one patch.
type patcher struct {
	location catalog.Location
	lists    ShownSource
	bulk     *cluster.Bulk

	ids                    []string
	wanted, stored, update []byte
}

func (p *patcher) patch(hit *cluster.Hit) error {
	// The ids of one document share a list, so any will do.
	p.ids = append(p.location.AppendIDs(p.ids[:0], hit.ID, hit.Source), "")
	p.wanted = p.lists.AppendShown(p.wanted[:0], p.ids[0])
	p.stored = List{Shown: DecodeShown(hit.Source)}.AppendShown(p.stored[:0])
	if slices.Equal(p.wanted, p.stored) {
		return nil
	}
	p.update = append(p.update[:0], `{"doc":{"`+ListField+`":`...)
	p.update = append(p.update, p.wanted...)
	p.update = append(p.update, "}}"...)
	return p.bulk.Add(cluster.Item{
		Op: cluster.OpUpdate, Index: hit.Index, ID: hit.ID, Routing: hit.Routing, Source: p.update, Tag: hit.SeqNo,
	})
}

// RemoveLists takes ListField out of the target's documents, past its default pipeline. The mapping stays.
func (c *Catalog) RemoveLists(ctx context.Context) (int64, error) {
	options := cluster.BulkOptions{SkipPipeline: true}
	return c.target.rewrite(ctx, cluster.Query{}, options, func(hit *cluster.Hit) []byte {
		if !strings.Contains(hit.Source, ListField) || !rawjson.Field(hit.Source, ListField).Exists() {
			return nil
		}
		without := rawjson.NewObject(nil)
		without.CopyFields(hit.Source, func(field string) bool { return field != ListField })
		return without.Close()
	})
}
