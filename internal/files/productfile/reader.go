// Package productfile reads catalogues, and files that name categories and shops.
package productfile

import (
	"fmt"
	"slices"
	"strings"

	"recs/internal/files/input"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

// Entry is a catalogue's row. It is reused, as is Product.Extra; the product's own texts may be kept.
type Entry struct {
	Product storage.ImportedProduct
	Row     *input.Row
	// Err says why the row is rejected.
	Err error
}

// Reader reads one catalogue, any number of times. It is not safe for concurrent use.
type Reader struct {
	Table   *input.Table
	Columns input.Columns

	at     positions
	signs  signReader
	prices *input.Numbers
	extra  extraFields
	// isExport says that it is a platform's file, in which the rows with one id are parts of one product.
	isExport bool
	// parentsAreKeys says that every parent is named by its key.
	parentsAreKeys bool
	// plainIDs says that no product's id is known to have a space.
	plainIDs bool
	// relations is nil until the first reading.
	relations *relations
}

// Open settles a catalogue's columns.
func Open(file *input.File, options input.Options) (*Reader, error) {
	options = withOwnAvailability(options)
	table, err := input.OpenTable(file, options, Vocabulary)
	if err != nil {
		return nil, err
	}
	table, err = withVariantRows(table)
	if err != nil {
		return nil, err
	}
	columns, err := table.Resolve(Vocabulary)
	if err != nil {
		return nil, err
	}
	stocks := stockColumns(table, columns, options)
	if len(stocks) > 0 {
		columns[roleStock] = stocks[0]
	}
	export, isExport := table.ExportOf(Vocabulary)
	keyIsNamed := options.Columns[roleKey] != "" || len(export.Roles[roleKey].Columns) > 0
	if !keyIsNamed && !columns.Has(roleParent) {
		delete(columns, roleKey)
	}
	at := positionsOf(table, columns)
	return &Reader{
		Table:          table,
		Columns:        columns,
		at:             at,
		signs:          newSignReader(columns, stocks),
		prices:         table.Numbers(at.price),
		extra:          extraFields{taken: make(map[string]bool)},
		isExport:       isExport,
		parentsAreKeys: keyIsNamed,
		plainIDs:       hasPlainIDs(table.Sample, at.product),
	}, nil
}

// variantsKey is where a record holds its variants.
const variantsKey = "variants"

// withVariantRows gives a row to each variant of a record, where the platform's ids are those of the variants.
func withVariantRows(table *input.Table) (*input.Table, error) {
	if !table.IsJSON || !slices.Contains(table.Header, variantsKey) {
		return table, nil
	}
	unnested, err := table.Unnested(variantsKey)
	if err != nil {
		return nil, err
	}
	export, _ := unnested.ExportOf(Vocabulary)
	isVariants := func(column string) bool { return strings.HasPrefix(column, variantsKey+".") }
	if slices.ContainsFunc(export.Roles[roleProduct].Columns, isVariants) {
		return unnested, nil
	}
	return table, nil
}

// Each visits every product and variant, the rejected ones too.
func (r *Reader) Each(visit func(*Entry) error) error {
	if r.relations == nil {
		found, err := r.readRelations()
		if err != nil {
			return err
		}
		r.relations = found
	}
	var entry Entry
	visited := make(map[string]bool)
	return r.eachItem(func(it *item) error {
		if visited[it.product.ID] && it.row.Err == nil {
			return nil
		}
		r.relate(it)
		entry = Entry{Product: withOwnTexts(it.product), Row: it.row}
		entry.Err = r.complete(&entry.Product, it.row)
		if input.Ambiguous(entry.Err) {
			return fmt.Errorf("line %d: %w", it.row.Line, entry.Err)
		}
		if r.isExport && entry.Err == nil {
			visited[entry.Product.ID] = true
		}
		return visit(&entry)
	})
}

// withOwnTexts lets a product be kept without its row.
func withOwnTexts(product storage.ImportedProduct) storage.ImportedProduct {
	product.ID = strings.Clone(product.ID)
	product.Name = strings.Clone(product.Name)
	product.Category = strings.Clone(product.Category)
	product.Seller = strings.Clone(product.Seller)
	product.Parent = strings.Clone(product.Parent)
	return product
}

// complete checks a product, and gives it its price and its extra fields.
func (r *Reader) complete(product *storage.ImportedProduct, row *input.Row) error {
	if err := r.check(product, row); err != nil {
		return err
	}
	if text := row.Optional(r.at.price); text != "" {
		price, err := r.prices.Parse(text)
		if err != nil {
			return err
		}
		product.Price = price
		product.HasPrice = true
	}
	product.Extra = r.extra.of(row, r.Table.Header)
	return nil
}

func (r *Reader) check(product *storage.ImportedProduct, row *input.Row) error {
	switch {
	case product.Name == "" && input.IsTotalsLabel(product.ID):
		return fmt.Errorf("%q is a row of totals and no product; delete it", product.ID)
	case r.plainIDs && strings.Contains(product.ID, " ") && isLone(row):
		return fmt.Errorf("%.60q stands alone in its row, like a note; delete it, or give it a name", product.ID)
	case max(len(product.Category), len(product.Seller), len(product.Parent)) > input.MaxIDBytes:
		return fmt.Errorf("the category, seller or parent is longer than the limit of %d bytes", input.MaxIDBytes)
	case row.Err != nil:
		return row.Err
	case product.ID == "" && r.isExport:
		column := r.Table.Name(r.at.product)
		return fmt.Errorf("the product id is empty; fill %q with the id that its orders have", column)
	}
	return input.CheckID("product id", product.ID)
}

// ReadAll reads a whole catalogue into memory, as it would be read back after an import. reject sees each bad row.
func (r *Reader) ReadAll(reject func(*Entry) error) (map[string]catalog.Product, error) {
	products := make(map[string]catalog.Product)
	var source []byte
	err := r.Each(func(entry *Entry) error {
		if entry.Err != nil {
			return reject(entry)
		}
		product := &entry.Product
		source = storage.AppendProduct(source[:0], product)
		products[product.ID] = catalog.Product{
			ID:          product.ID,
			Name:        product.Name,
			Category:    product.Category,
			Seller:      product.Seller,
			Parent:      product.Parent,
			Unavailable: product.Unavailable(),
			InTarget:    true,
			Fields:      string(source),
		}
		return nil
	})
	return products, err
}
