package orderfile

import (
	"regexp"
	"slices"

	"recs/internal/files/input"
	"recs/internal/files/platform"
)

// The roles of an order file's columns, as the operator names them.
const (
	roleOrder    = "order"
	roleProduct  = "product"
	roleLine     = "line"
	roleQuantity = "quantity"
	rolePrice    = "price"
	roleTotal    = "total"
	roleCurrency = "currency"
	roleDate     = "date"
	roleTime     = "time"
	roleCustomer = "customer"
	roleSeller   = "seller"
	roleName     = "name"
	roleCategory = "category"

	roleOrderStatus    = "order_status"
	rolePaymentStatus  = "payment_status"
	roleLineStatus     = "line_status"
	roleStatus         = "status"
	roleOrderCancelled = "order_cancelled"
	roleCancelled      = "cancelled"
	roleReturned       = "returned"
)

// The roles that other kinds of file are told apart by.
var (
	OrderRole = input.Role{Name: roleOrder, Required: true, Ranks: slices.Concat(
		input.IDs("order", "amazonorder", "salesorder", "bestell", "bestellung", "bestellungs", "auftrag", "auftrags"),
		input.IDs("invoice", "rechnung", "rechnungs"),
		input.IDs("transaction", "transaktion", "transaktions"),
		input.IDs("basket", "cart", "warenkorb"),
		input.IDs("receipt", "bill", "beleg", "bon", "kassenbon"),
		input.Ranked("incrementid ordername purchaseid saleid ticketid txnid"),
	)}
	// ProductRole has only the names that plainly mean an id.
	ProductRole = input.Role{Name: roleProduct, Required: true, Ranks: slices.Concat(
		[][]string{input.Suffixed("product", "produkt")},
		input.IDs("sku", "productsku", "itemsku", "sellersku", "variantsku"),
		[][]string{
			{"stockcode", "stockno", "stocknumber"},
			input.Suffixed("article", "artikel", "art"),
			input.Suffixed("item"),
		},
		input.Ranked("variantid asin gtin ean upc barcode"),
	)}
	QuantityRole = input.Role{Name: roleQuantity, Ranks: input.Ranked(`
		quantity qty quantityrefund quantitypurchased quantityordered qtyordered orderquantity itemquantity
		productquantity quantitysold units menge bestellmenge anzahl stueckzahl stueck`)}
	CustomerRole = input.Role{Name: roleCustomer, Ranks: [][]string{
		{"customeruniqueid"},
		input.Suffixed("customer", "kunden", "kunde"),
		{"customeruserid"},
		input.Suffixed("user", "client", "buyer", "member"),
	}}
	// DateRole ranks its names one by one, as an export has many dates.
	DateRole = input.Role{Name: roleDate, LastResorts: []func(string) bool{mayBeSaleDate}, Ranks: input.Ranked(`
		orderdate orderdatetime bestelldatum auftragsdatum purchasedate kaufdatum orderpurchasetimestamp orderedat
		placedat invoicedate rechnungsdatum transactiondate belegdatum date datum timestamp datetime createdat created
		datecreated ordertime purchasetime transactiontime zeitstempel zeitpunkt paidat time`)}
)

var (
	dateWords    = regexp.MustCompile(`date|datum|timestamp`)
	notSaleWords = regexp.MustCompile(`birth|geburt|cancel|storn|refund|return|update|modif|expir|mandate|validate`)
)

func mayBeSaleDate(name string) bool {
	return dateWords.MatchString(name) && !notSaleWords.MatchString(name)
}

// The roles that describe a product, in order files and catalogues alike.
var (
	CategoryRole = input.Role{Name: roleCategory, Ranks: input.Ranked(`
		categoryid category productcategory productcategoryname categoryname categories producttype
		kategorie warengruppe produktkategorie`)}
	SellerRole = input.Role{Name: roleSeller, Ranks: input.Ranked(`
		sellerid shopid vendorid merchantid seller vendor shop merchant haendler verkaeufer`)}
	PriceRole = input.Role{Name: rolePrice, Ranks: input.Ranked(`
		unitprice price itemcost itemprice productprice priceeach variantprice regularprice
		einzelpreis stueckpreis preis verkaufspreis`)}
)

// Vocabulary is the columns of an order file.
var Vocabulary = input.Vocabulary{
	LineItems: true,
	Exports:   platform.Known,
	Kind:      platform.Orders,
	Roles: []input.Role{
		OrderRole,
		// Names do as ids where a shop has nothing better.
		{Name: roleProduct, Required: true, Ranks: slices.Concat(ProductRole.Ranks, input.Ranked(`
			product produkt article artikel item productname itemname lineitemname itemdescription
			artikelname produktname`))},
		{Name: roleLine, Ranks: input.Ranked(`
			recsline orderitemid orderlineid lineitemid lineid linenumber lineno orderline orderlinenumber line
			positionsnummer posnr position pos`)},
		QuantityRole,
		PriceRole,
		{Name: roleTotal, Ranks: input.Ranked("linetotal lineamount itemtotal rowtotal positionssumme")},
		{Name: roleCurrency, Ranks: input.Ranked("currency currencycode ordercurrency waehrung")},
		DateRole,
		{Name: roleTime, Ranks: input.Ranked(`
			time uhrzeit zeit ordertime purchasetime invoicetime transactiontime bestellzeit timeofday`)},
		CustomerRole,
		SellerRole,
		// A bare "name" is taken only by its values; see findBareName.
		{Name: roleName, Ranks: input.Ranked(`
			productname itemname lineitemname producttitle lineitemtitle articlename artikelname artikelbezeichnung
			produktname bezeichnung productdescription itemdescription description product item produkt artikel`)},
		CategoryRole,
		{Name: roleOrderStatus, Ranks: input.Ranked("orderstatus orderstate bestellstatus auftragsstatus")},
		{Name: rolePaymentStatus, Ranks: input.Ranked("financialstatus paymentstatus zahlungsstatus zahlstatus")},
		{Name: roleLineStatus, Ranks: input.Ranked(`
			itemstatus linestatus lineitemstatus orderitemstatus positionsstatus`)},
		{Name: roleStatus, Ranks: input.Ranked("status")},
		{Name: roleOrderCancelled, Ranks: input.Ranked(`
			ordercancelled ordercanceled cancelledat canceledat cancellationdate canceldate stornodatum`)},
		{Name: roleCancelled, Ranks: input.Ranked("cancelled canceled iscancelled iscanceled storniert storno voided")},
		{Name: roleReturned, Ranks: input.Ranked("returned isreturned refunded isrefunded retourniert")},
	},
}
