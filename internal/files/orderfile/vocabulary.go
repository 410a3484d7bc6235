package orderfile

import (
	"slices"
	"strings"

	"recs/internal/files/input"
)

// The roles that other kinds of file are told apart by.
var (
	OrderRole = input.Role{Name: "order", Required: true, Ranks: slices.Concat(
		input.IDs("order|amazonorder|salesorder|bestell|bestellung|bestellungs|auftrag|auftrags invoice|rechnung|rechnungs transaction|transaktion|transaktions basket|cart|warenkorb receipt|bill|beleg|bon|kassenbon"),
		input.Ranked("incrementid ordername purchaseid saleid ticketid txnid"))}
	ProductRole = input.Role{Name: "product", Required: true, Ranks: slices.Concat(
		[][]string{input.Suffixed("product|produkt")},
		input.IDs("sku|productsku|itemsku|sellersku|variantsku"),
		[][]string{{"stockcode", "stockno", "stocknumber"}, input.Suffixed("article|artikel|art"), input.Suffixed("item")},
		input.Ranked("variantid asin gtin ean upc barcode"))}
	QuantityRole = input.Role{Name: "quantity", Ranks: input.Ranked("quantity qty quantityrefund quantitypurchased quantityordered qtyordered orderquantity itemquantity productquantity quantitysold units menge bestellmenge anzahl stueckzahl stueck")}
	CustomerRole = input.Role{Name: "customer", Ranks: [][]string{{"customeruniqueid"}, input.Suffixed("customer|kunden|kunde"), {"customeruserid"}, input.Suffixed("user|client|buyer|member")}}
	// Dates are ranked one by one, as exports have many.
	DateRole = input.Role{Name: "date", Ranks: input.Ranked(`orderdate orderdatetime bestelldatum auftragsdatum purchasedate kaufdatum orderpurchasetimestamp orderedat placedat invoicedate rechnungsdatum
		transactiondate belegdatum date datum timestamp datetime createdat created datecreated ordertime purchasetime transactiontime zeitstempel zeitpunkt paidat time`),
		LastResort: func(name string) bool {
			has := func(words ...string) bool {
				return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
			}
			return has("date", "datum", "timestamp") && !has("birth", "geburt", "cancel", "storn", "refund", "return", "update", "modif", "expir", "mandate", "validate")
		}}
)

// The roles that describe a product, in order files and catalogues alike.
var (
	CategoryRole = input.Role{Name: "category", Ranks: input.Ranked("categoryid category productcategory productcategoryname categoryname categories producttype kategorie warengruppe produktkategorie")}
	SellerRole   = input.Role{Name: "seller", Ranks: input.Ranked("sellerid shopid vendorid merchantid seller vendor shop merchant haendler verkaeufer")}
	PriceRole    = input.Role{Name: "price", Ranks: input.Ranked("unitprice price itemcost itemprice productprice priceeach variantprice regularprice einzelpreis stueckpreis preis verkaufspreis")}
)

// Vocabulary is the columns of an order file.
var Vocabulary = input.Vocabulary{
	LineItems: true,
	Roles: []input.Role{
		OrderRole,
		// Names do as ids where a shop has nothing better.
		{Name: "product", Required: true, Ranks: append(slices.Clone(ProductRole.Ranks), input.Ranked("product produkt article artikel item productname itemname lineitemname itemdescription artikelname produktname")...)},
		{Name: "line", Ranks: input.Ranked("recsline orderitemid orderlineid lineitemid lineid linenumber lineno orderline orderlinenumber line positionsnummer posnr position pos")},
		QuantityRole,
		PriceRole,
		{Name: "total", Ranks: input.Ranked("linetotal lineamount itemtotal rowtotal positionssumme")},
		{Name: "currency", Ranks: input.Ranked("currency currencycode ordercurrency waehrung")},
		DateRole,
		{Name: "time", Ranks: input.Ranked("time uhrzeit zeit ordertime purchasetime invoicetime transactiontime bestellzeit timeofday")},
		CustomerRole,
		SellerRole,
		// A bare "name" is taken only by its values.
		{Name: "name", Ranks: input.Ranked("productname itemname lineitemname producttitle lineitemtitle articlename artikelname artikelbezeichnung produktname bezeichnung productdescription itemdescription description product item produkt artikel")},
		CategoryRole,
		{Name: "order_status", Ranks: input.Ranked("orderstatus orderstate bestellstatus auftragsstatus")},
		{Name: "payment_status", Ranks: input.Ranked("financialstatus paymentstatus zahlungsstatus zahlstatus")},
		{Name: "line_status", Ranks: input.Ranked("itemstatus linestatus lineitemstatus orderitemstatus positionsstatus")},
		{Name: "status", Ranks: input.Ranked("status")},
		{Name: "order_cancelled", Ranks: input.Ranked("ordercancelled ordercanceled cancelledat canceledat cancellationdate canceldate stornodatum")},
		{Name: "cancelled", Ranks: input.Ranked("cancelled canceled iscancelled iscanceled storniert storno voided")},
		{Name: "returned", Ranks: input.Ranked("returned isreturned refunded isrefunded retourniert")},
	},
	Exports: []input.Export{
		{ // Shopify
			Signature: []string{"name", "lineitemsku"},
			Columns:   map[string]string{"order": "name", "product": "lineitemsku"},
		},
		{ // JSON orders that hold their lines, as from Shopify's and WooCommerce's APIs
			Signature: []string{"id", "lineitemsku"},
			Columns:   map[string]string{"order": "id", "product": "lineitemsku"},
		},
		{ // WooCommerce
			Signature: []string{"ordernumber", "itemno", "sku"},
			Columns:   map[string]string{"order": "ordernumber", "product": "sku", "line": "itemno", "name": "name"},
		},
		{ // Amazon's reports, whose item-price is for the whole line
			Signature: []string{"amazonorderid", "sku"},
			Columns:   map[string]string{"order": "amazonorderid", "product": "sku", "total": "itemprice", "price": ""},
		},
		{
			Signature: []string{"orderid", "orderitemid", "sku", "quantitypurchased"},
			Columns:   map[string]string{"order": "orderid", "product": "sku", "total": "itemprice", "price": ""},
		},
	},
}
