package storage

import (
	"context"
	"slices"
	"strings"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
)

// ownFieldPrefix begins the names of the fields in which recs makes notes for itself.
const ownFieldPrefix = "recs_"

var productFields = []string{
	ProductID, ProductName, ProductCategory, ProductSeller, ProductParent, ProductPrice, ProductAvailable,
	ImportField, ListField,
}

// IsProductField reports whether recs writes a product's field of this name itself.
func IsProductField(name string) bool {
	return slices.Contains(productFields, name) || strings.HasPrefix(name, ownFieldPrefix)
}

// ImportedProduct is a product's document as an import writes it, under its ID. Catalog reads it back.
type ImportedProduct struct {
	ID       string
	Name     string
	Category string
	Seller   string
	Parent   string

	Price    float64
	HasPrice bool
	// Available means nothing unless HasAvailability is set.
	Available       bool
	HasAvailability bool

	// Extra must have no name for which IsProductField holds.
	Extra    []ExtraField
	ImportID string
	// List is the JSON of ListField, or empty.
	List string
}

// Unavailable reports whether the catalogue says that the product cannot be bought.
func (p *ImportedProduct) Unavailable() bool {
	return p.HasAvailability && !p.Available
}

// AppendProduct appends a product's document.
func AppendProduct(dst []byte, product *ImportedProduct) []byte {
	source := rawjson.NewObject(dst)
	source.String(ProductID, product.ID)
	source.OptionalString(ProductParent, product.Parent)
	if product.HasAvailability {
		source.Bool(ProductAvailable, product.Available)
	}
	if product.HasPrice {
		source.Float(ProductPrice, product.Price)
	}
	addExtraFields(&source, product.Extra)
	source.OptionalString(ProductName, product.Name)
	source.OptionalString(ProductCategory, product.Category)
	source.OptionalString(ProductSeller, product.Seller)
	source.OptionalString(ImportField, product.ImportID)
	if product.List != "" {
		source.Raw(ListField, product.List)
	}
	return source.Close()
}

// NewWriter starts a writer of what AppendProduct gives.
func (r Products) NewWriter(ctx context.Context, outcomes Outcomes) DocumentWriter {
	return r.newDocumentWriter(ctx, cluster.BulkOptions{}, outcomes)
}

// DeleteAbsent deletes the products that an import did not write, but for those that are spared.
func (r Products) DeleteAbsent(ctx context.Context, importID string, spared []string) (deleted int64, err error) {
	return r.deleteAbsent(ctx, importID, cluster.Not(cluster.Terms("_id", spared)))
}
