package productfile

import (
	"regexp"
	"slices"

	"recs/internal/files/input"
	"recs/internal/files/orderfile"
	"recs/internal/files/platform"
)

// The roles of a catalogue's columns, as the operator names them. Those that an order file has too are orderfile's.
const (
	roleProduct   = "product"
	roleName      = "name"
	roleParent    = "parent"
	roleAvailable = "available"
)

// Vocabulary is the columns of a catalogue.
var Vocabulary = input.Vocabulary{
	Roles: []input.Role{
		{Name: roleProduct, Required: true, Ranks: slices.Concat(
			orderfile.ProductRole.Ranks,
			input.Ranked("id product produkt article artikel item"),
		)},
		{Name: roleName, Ranks: input.Ranked(`
			name productname title producttitle itemname articlename
			artikelname produktname artikelbezeichnung bezeichnung titel`)},
		orderfile.CategoryRole,
		orderfile.SellerRole,
		{Name: roleParent, Ranks: input.Ranked("parentid parentsku parentproductid itemgroupid parent vaterartikel")},
		orderfile.PriceRole,
		{Name: roleAvailable, Ranks: input.Ranked(`
			available isavailable instock availability stockstatus verfuegbar lieferbar
			stock bestand lagerbestand active aktiv status`)},
	},
	Exports: platform.Known,
	Kind:    platform.Products,
}

// handleHeader is the column in which Shopify gives all the rows of one product the same value.
const handleHeader = "Handle"

// totalsWords stand in place of an id in a spreadsheet's last row.
var totalsWords = []string{"total", "totals", "grand total", "sum", "summe", "gesamt"}

// buyerRole is any column that says something of a buyer.
var buyerRole = input.Role{
	Ranks: orderfile.CustomerRole.Ranks,
	LastResorts: []func(string) bool{
		regexp.MustCompile(`email|billing|customer|buyer|kunde|firstname|lastname|address|adresse`).MatchString,
	},
}

// positions has each role's column, or input.NoColumn.
type positions struct {
	product   int
	name      int
	category  int
	seller    int
	parent    int
	price     int
	available int
	handle    int
}

func positionsOf(table *input.Table, columns input.Columns) positions {
	return positions{
		product:   columns.Of(roleProduct),
		name:      columns.Of(roleName),
		category:  columns.Of(orderfile.CategoryRole.Name),
		seller:    columns.Of(orderfile.SellerRole.Name),
		parent:    columns.Of(roleParent),
		price:     columns.Of(orderfile.PriceRole.Name),
		available: columns.Of(roleAvailable),
		handle:    slices.Index(table.Header, handleHeader),
	}
}
