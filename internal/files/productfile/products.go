// Package productfile reads catalogues, and files that name categories and shops.
package productfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

var (
	nameRole      = input.Role{Name: "name", Ranks: input.Ranked("name productname title producttitle itemname articlename artikelname produktname artikelbezeichnung bezeichnung titel")}
	parentRole    = input.Role{Name: "parent", Ranks: input.Ranked("parentid parentsku parentproductid itemgroupid parent vaterartikel")}
	buyerRole     = input.Role{Ranks: orderfile.CustomerRole.Ranks, LastResort: regexp.MustCompile(`email|billing|customer|buyer|kunde|firstname|lastname|address|adresse`).MatchString}
	availableRole = input.Role{Name: "available", Ranks: input.Ranked("available isavailable instock availability stockstatus verfuegbar lieferbar stock bestand lagerbestand active aktiv status")}
)

// Vocabulary is the columns of a catalogue.
var Vocabulary = input.Vocabulary{
	Roles: []input.Role{
		{Name: "product", Required: true, Ranks: append(slices.Clone(orderfile.ProductRole.Ranks), input.Ranked("id product produkt article artikel item")...)},
		nameRole, orderfile.CategoryRole, orderfile.SellerRole, parentRole, orderfile.PriceRole, availableRole,
	},
	Exports: []input.Export{{ // Shopify
		Signature: []string{"handle", "variantsku"},
		Columns:   map[string]string{"product": "variantsku", "category": "type"},
	}},
}

// Resembles reports whether a table with no order column is a catalogue, and not
// an order file whose order column has an unusual name.
func Resembles(table *input.Table) bool {
	columns, err := table.Resolve(Vocabulary)
	describes := slices.ContainsFunc([]string{"name", "category", "parent"}, func(role string) bool { return columns.Of(role) >= 0 })
	// A catalogue's columns are all stored, so any sign of buyers or of sales rules it out.
	if err != nil || table.Mentions(buyerRole) || table.Mentions(orderfile.QuantityRole) && table.Mentions(orderfile.DateRole) {
		return false
	}
	if !describes && (len(columns) == 1 || !table.Mentions(orderfile.ProductRole) || table.Mentions(orderfile.QuantityRole)) {
		return false
	}
	distinct, filled := make(map[string]bool), 0
	for _, row := range table.Sample {
		if id := row.Cell(columns.Of("product")); id != "" {
			distinct[id], filled = true, filled+1
		}
	}
	return 10*len(distinct) >= 8*filled
}

// Entry is a catalogue's row. Product.Fields holds the row's other fields.
type Entry struct {
	catalog.Product
	Row *input.Row
	// Err says why the row is rejected.
	Err error
}

// Reader reads one catalogue.
type Reader struct {
	Table   *input.Table
	Columns input.Columns
	price   *input.Numbers
}

// Open settles a catalogue's columns.
func Open(file *input.File, options input.Options) (*Reader, error) {
	table, err := input.OpenTable(file, options, Vocabulary)
	if err != nil {
		return nil, err
	}
	columns, err := table.Resolve(Vocabulary)
	return &Reader{table, columns, table.Numbers(columns.Of("price"))}, err
}

// Each visits every row, the rejected ones too. The strings of an entry may be kept.
func (r *Reader) Each(visit func(*Entry) error) error {
	handle := slices.Index(r.Table.Header, "Handle")
	var first catalog.Product
	var firstHandle string
	return r.Table.Each(func(row *input.Row) error {
		cell := func(role string) string { return strings.Clone(row.Optional(r.Columns.Of(role))) }
		entry := &Entry{Row: row, Product: catalog.Product{
			ID: strings.Clone(row.Cell(r.Columns.Of("product"))), Name: cell("name"), Category: cell("category"),
			Seller: cell("seller"), Parent: cell("parent"), Unavailable: catalog.Unavailable(cell("available")), InTarget: true,
		}}
		// Shopify describes a product on its first row only, and gives each further image a row.
		if row.Cell(handle) == "" || row.Cell(handle) != firstHandle {
			first, firstHandle = entry.Product, row.Cell(handle)
		} else if entry.Product = entry.Over(first); entry.ID == "" && cell("price") == "" {
			return nil
		}
		entry.Err = cmp.Or(row.Err, input.CheckID("product id", entry.ID))
		if max(len(entry.Category), len(entry.Seller), len(entry.Parent)) > input.MaxIDBytes {
			entry.Err = fmt.Errorf("the category, seller or parent is longer than the limit of %d bytes", input.MaxIDBytes)
		}
		if entry.Name == "" && slices.Contains([]string{"total", "totals", "grand total", "sum", "summe", "gesamt"}, strings.ToLower(entry.ID)) {
			entry.Err = fmt.Errorf("%q is a row of totals and no product; delete it", entry.ID)
		}
		if entry.Err == nil {
			var err error
			if entry.Fields, err = r.fields(entry); input.Ambiguous(err) {
				return fmt.Errorf("line %d: %w", row.Line, err)
			}
			entry.Err = err
		}
		return visit(entry)
	})
}

// reserved are the fields that recs writes itself.
var reserved = []string{"product_id", "name", "category", "seller_id", "parent_id", "price", "available", "import_id", storage.ListField}

// fields is the product's document, but for the fields that an import may fill from elsewhere.
func (r *Reader) fields(entry *Entry) (_ string, err error) {
	row := entry.Row
	source := cluster.AppendString([]byte(`{"product_id":`), entry.ID)
	source = cluster.AppendField(source, "parent_id", entry.Parent)
	if entry.Unavailable || row.Optional(r.Columns.Of("available")) != "" {
		source = strconv.AppendBool(cluster.AppendKey(source, "available"), !entry.Unavailable)
	}
	if text := row.Optional(r.Columns.Of("price")); text != "" {
		price, err := r.price.Parse(text)
		if err != nil {
			return "", err
		}
		source = jsontext.AppendFloat(cluster.AppendKey(source, "price"), price, 64)
	}
	taken := make(map[string]bool)
	add := func(key string, value []byte) {
		// A dot would make the cluster read the key as a path, and an underscore as its own field.
		key = strings.TrimLeft(strings.ReplaceAll(strings.TrimSpace(key), ".", "_"), "_")
		if key != "" && !taken[key] && !slices.Contains(reserved, key) && !strings.HasPrefix(key, "recs_") {
			taken[key] = true
			source = append(append(cluster.AppendString(append(source, ','), key), ':'), value...)
		}
	}
	for key, value := range gjson.Parse(row.JSON).ForEach {
		if key.Str != "" {
			add(key.Str, []byte(strings.ReplaceAll(value.Raw, "\n", "")))
		}
	}
	for column, header := range r.Table.Header {
		if text := row.Optional(column); text != "" && row.JSON == "" {
			add(header, cluster.AppendString(nil, text))
		}
	}
	return string(append(source, '}')), nil
}

// ReadAll reads a whole catalogue into memory. reject sees each bad row.
func (r *Reader) ReadAll(reject func(*Entry) error) (map[string]catalog.Product, error) {
	products := make(map[string]catalog.Product)
	return products, r.Each(func(entry *Entry) error {
		if entry.Err != nil {
			return reject(entry)
		}
		products[entry.ID] = entry.Product
		return nil
	})
}
