package productfile

import (
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
)

// Resembles reports whether a table with no order column is a catalogue, and not
// an order file whose order column has an unusual name.
func Resembles(table *input.Table) bool {
	columns, err := table.Resolve(Vocabulary)
	if err != nil {
		return false
	}
	// A catalogue's columns are all stored, so any sign of buyers or of sales rules it out.
	hasQuantity := table.Mentions(orderfile.QuantityRole)
	if table.Mentions(buyerRole) || hasQuantity && table.Mentions(orderfile.DateRole) {
		return false
	}
	describes := columns.Has(roleName) || columns.Has(orderfile.CategoryRole.Name) || columns.Has(roleParent)
	listsPricesOrStock := len(columns) > 1 && table.Mentions(orderfile.ProductRole) && !hasQuantity
	if !describes && !listsPricesOrStock {
		return false
	}
	return mostlyDistinct(table.Sample, columns.Of(roleProduct))
}

// mostlyDistinct holds if four in five of a column's values are different.
func mostlyDistinct(rows []input.Row, column int) bool {
	distinct := make(map[string]bool)
	filled := 0
	for _, row := range rows {
		if value := row.Cell(column); value != "" {
			distinct[value] = true
			filled++
		}
	}
	return 5*len(distinct) >= 4*filled
}

// bareIDRole is a column that may hold the ids of products, although its name does not say so.
var bareIDRole = input.Role{Ranks: input.Ranked("id product")}

// mayListProducts reports whether any column could be a product's id or its price.
func mayListProducts(table *input.Table) bool {
	return table.Mentions(orderfile.ProductRole) || table.Mentions(orderfile.PriceRole) || table.Mentions(bareIDRole)
}
