package productfile

import (
	"regexp"
	"slices"

	"recs/internal/files/input"
	"recs/internal/files/orderfile"
)

// Resembles reports whether a table with no order column is a catalogue, and not
// an order file whose order column has an unusual name.
func Resembles(table *input.Table) bool {
	table, err := withVariantRows(table)
	if err != nil {
		return false
	}
	// A catalogue's columns are all stored, so any sign of buyers or of sales rules it out.
	export, isExport := table.ExportOf(Vocabulary)
	if namesBuyersOrSales(table, export) {
		return false
	}
	hasQuantity := table.Mentions(orderfile.QuantityRole)
	if isExport {
		// A platform gives its products a stock, and dates of their own such as created_at.
		return !hasQuantity || !table.Mentions(bareDateRole)
	}
	if hasQuantity && table.Mentions(orderfile.DateRole) {
		return false
	}
	columns, err := table.Resolve(Vocabulary)
	if err != nil {
		return false
	}
	describes := columns.Has(roleName) || columns.Has(orderfile.CategoryRole.Name) || columns.Has(roleParent)
	delete(columns, roleKey)
	listsPricesOrStock := len(columns) > 1 && table.Mentions(orderfile.ProductRole) && !hasQuantity
	if !describes && !listsPricesOrStock {
		return false
	}
	return mostlyDistinct(table.Sample, columns.Of(roleProduct))
}

// IsWrappedIn reports whether a table's one record is a platform's answer, such as {"count": 2, "results": [...]},
// that holds a catalogue.
func IsWrappedIn(table *input.Table, file *input.File, options input.Options) bool {
	if !table.IsJSON || len(table.Sample) != 1 {
		return false
	}
	if table.Mentions(orderfile.OrderRole) || namesBuyersOrSales(table, input.Export{}) {
		return false
	}
	inner, err := input.OpenTable(file, options, Vocabulary)
	if err != nil {
		return false
	}
	inner, err = withVariantRows(inner)
	if err != nil {
		return false
	}
	_, isExport := inner.ExportOf(Vocabulary)
	return isExport && !orderfile.Resembles(inner) && Resembles(inner)
}

// These match names as input.Normalize gives them.
//
//nolint:misspell // The words are in several languages.
var (
	buyerWords = regexp.MustCompile(`email|billing|customer|buyer|kunde|firstname|lastname|address|` +
		`client|klant|comprador|acheteur|acquirente|^koper|apellido|prenom|sobrenome|cognome|achternaam|voornaam|` +
		`^(ship(ping)?(to)?|billto|delivery|recipient)(name|street|zip|post(al)?code)|^(dateofbirth|birthdate)$|` +
		`^(street(name)?|strasse|calle|rue|rua|logradouro|straat)\d?$|^(destinatario|destinataire|empfaenger)$|` +
		`correo|courriel|adres|direccion|endereco|indirizzo|^(telefon[eo]?|telefoon|telephone|phone)(number|nummer)?$`)
	saleWords = regexp.MustCompile(`^order(lines?|id)|subtotal|linetotal|rowtotal|grosssales|netsales|` +
		`salesperson|productuomqty|qtydelivered|qtyinvoiced|` +
		`^(order|sale|invoice|transaction)date$|^date(sold|paid)$|^payment(method|status|id)$|` +
		`^(fecha|date|data|datum)(de|del|da|do|di)?(pedido|venta|commande|vente|venda|ordine|vendita)$|besteldatum`)
	// settingWords make a column that mentions buyers a product's setting, such as "Allow customer reviews?".
	settingWords = regexp.MustCompile(`reviews|rating|bewertung|rezension|valoraciones|avisclient|avaliac|recensioni|` +
		`beoordeling|customertaxes|taxesclient|impuestos|impostos|imposte|leadtime|customerfacing|emailwhen|` +
		`pricecustomergroup`)
)

// namesBuyersOrSales passes over the columns to which an export gives a role.
func namesBuyersOrSales(table *input.Table, export input.Export) bool {
	explained := make(map[string]bool)
	for _, recipe := range export.Roles {
		for _, name := range recipe.Columns {
			explained[input.Normalize(name)] = true
		}
	}
	others := slices.DeleteFunc(slices.Clone(table.Header), func(header string) bool {
		name := input.Normalize(header)
		return explained[name] || settingWords.MatchString(name)
	})
	buyerOrSale := input.Role{
		Ranks:       orderfile.CustomerRole.Ranks,
		LastResorts: []func(string) bool{buyerWords.MatchString, saleWords.MatchString},
	}
	return (&input.Table{Header: others}).Mentions(buyerOrSale)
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

// bareDateRole is a date that does not say what it is the date of.
var bareDateRole = input.Role{Ranks: input.Ranked("date datetime timestamp datum fecha data")}

// bareIDRole is a column that may hold the ids of products, although its name does not say so.
var bareIDRole = input.Role{Ranks: input.Ranked("id product")}

// mayListProducts reports whether any column could be a product's id or its price.
func mayListProducts(table *input.Table) bool {
	return table.Mentions(orderfile.ProductRole) || table.Mentions(orderfile.PriceRole) || table.Mentions(bareIDRole)
}
