// Package productfile reads catalogues, and files that name categories and shops.
package productfile

import (
	"cmp"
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
	prices *input.Numbers
	extra  extraFields
}

// Open settles a catalogue's columns.
func Open(file *input.File, options input.Options) (*Reader, error) {
	table, err := input.OpenTable(file, options, Vocabulary)
	if err != nil {
		return nil, err
	}
	columns, err := table.Resolve(Vocabulary)
	if err != nil {
		return nil, err
	}
	at := positionsOf(table, columns)
	return &Reader{
		Table:   table,
		Columns: columns,
		at:      at,
		prices:  table.Numbers(at.price),
		extra:   extraFields{taken: make(map[string]bool)},
	}, nil
}

// Each visits every row of a product or a variant, the rejected ones too.
func (r *Reader) Each(visit func(*Entry) error) error {
	var entry Entry
	// Shopify describes a product on the first of the rows with its handle, and gives each further image a row.
	var first storage.ImportedProduct
	var firstHandle string
	return r.Table.Each(func(row *input.Row) error {
		entry = Entry{Product: r.describe(row), Row: row}
		handle := row.Cell(r.at.handle)
		switch {
		case handle == "" || handle != firstHandle:
			first = entry.Product
			firstHandle = handle
		case entry.Product.ID == "" && row.Optional(r.at.price) == "":
			return nil
		default:
			inherit(&entry.Product, &first)
		}
		entry.Err = r.complete(&entry.Product, row)
		if input.Ambiguous(entry.Err) {
			return fmt.Errorf("line %d: %w", row.Line, entry.Err)
		}
		return visit(&entry)
	})
}

// describe reads what no row can get wrong.
func (r *Reader) describe(row *input.Row) storage.ImportedProduct {
	availability := row.Optional(r.at.available)
	return storage.ImportedProduct{
		ID:              strings.Clone(row.Cell(r.at.product)),
		Name:            strings.Clone(row.Optional(r.at.name)),
		Category:        strings.Clone(row.Optional(r.at.category)),
		Seller:          strings.Clone(row.Optional(r.at.seller)),
		Parent:          strings.Clone(row.Optional(r.at.parent)),
		Available:       !catalog.Unavailable(availability),
		HasAvailability: availability != "",
	}
}

// inherit gives a variant what only its product's first row says.
func inherit(variant, first *storage.ImportedProduct) {
	variant.Name = cmp.Or(variant.Name, first.Name)
	variant.Category = cmp.Or(variant.Category, first.Category)
	variant.Seller = cmp.Or(variant.Seller, first.Seller)
	variant.Parent = cmp.Or(variant.Parent, first.Parent)
	if first.Unavailable() {
		variant.HasAvailability = true
		variant.Available = false
	}
}

// complete checks a product, and gives it its price and its extra fields.
func (r *Reader) complete(product *storage.ImportedProduct, row *input.Row) error {
	if err := check(product, row); err != nil {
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

func check(product *storage.ImportedProduct, row *input.Row) error {
	switch {
	case product.Name == "" && slices.Contains(totalsWords, strings.ToLower(product.ID)):
		return fmt.Errorf("%q is a row of totals and no product; delete it", product.ID)
	case max(len(product.Category), len(product.Seller), len(product.Parent)) > input.MaxIDBytes:
		return fmt.Errorf("the category, seller or parent is longer than the limit of %d bytes", input.MaxIDBytes)
	case row.Err != nil:
		return row.Err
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
