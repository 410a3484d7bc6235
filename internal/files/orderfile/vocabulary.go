package orderfile

import (
	"regexp"
	"slices"

	"recs/internal/files/input"
	"recs/internal/files/platform"
)

// The roles of an order file's columns, as the operator names them.
const (
	roleOrder        = "order"
	roleProduct      = "product"
	roleLine         = "line"
	rolePartOf       = "part_of"
	roleQuantity     = "quantity"
	rolePrice        = "price"
	roleTotal        = "total"
	roleDiscount     = "discount"
	roleDiscountRate = "discount_rate"
	roleCurrency     = "currency"
	roleDate         = "date"
	roleTime         = "time"
	roleCustomer     = "customer"
	roleSeller       = "seller"
	roleName         = "name"
	roleCategory     = "category"

	roleOrderStatus    = "order_status"
	rolePaymentStatus  = "payment_status"
	roleLineStatus     = "line_status"
	roleStatus         = "status"
	roleOrderCancelled = "order_cancelled"
	roleCancelled      = "cancelled"
	roleReturned       = "returned"
)

// Stored ids rest on the columns of the order, the product and the line. A new name that
// changes one of these for a file that was read rightly makes its next import double its lines.

// The roles that other kinds of file are told apart by.
var (
	OrderRole = input.Role{Name: roleOrder, Required: true, Doubt: doubtOrder, Ranks: slices.Concat(
		input.IDs("order", "amazonorder", "salesorder", "bestell", "bestellung", "bestellungs", "auftrag", "auftrags"),
		input.IDs("invoice", "rechnung", "rechnungs"),
		input.IDs("transaction", "transaktion", "transaktions"),
		input.IDs("basket", "cart", "warenkorb"),
		input.IDs("receipt", "bill", "beleg", "bon", "kassenbon"),
		input.Ranked("incrementid ordername purchaseid saleid ticketid txnid salesrecordnumber checkid"),
		foreignOrders,
	)}
	// ProductRole has only the names that plainly mean an id.
	ProductRole  = input.Role{Name: roleProduct, Required: true, Ranks: slices.Concat(englishProducts, foreignProducts)}
	QuantityRole = input.Role{Name: roleQuantity, OfLine: true, Ranks: input.Ranked(`
		quantity qty quantityrefund quantitypurchased quantityordered qtyordered orderquantity itemquantity
		productquantity quantitysold units menge bestellmenge anzahl stueckzahl stueck
		orderqty productqty itemqty qtysold unitssold transactionqty salesquantity productuomqty
		cantidad unidades quantite qte quantidade qtd qtde quantita qta aantal hoeveelheid
		cantidadproducto quantiteproduit quantidadeproduto quantitaprodotto`)}
	CustomerRole = input.Role{Name: roleCustomer, Ranks: slices.Concat(
		[][]string{
			{"customeruniqueid"},
			input.Suffixed("customer", "kunden", "kunde"),
			{"customeruserid"},
			input.Suffixed("user", "client", "buyer", "member"),
		},
		numbered("customer", "cliente", "client", "klant"),
	)}
	// DateRole ranks its names one by one, as an export has many dates.
	DateRole = input.Role{
		Name:  roleDate,
		Doubt: doubtDate,
		Ranks: slices.Concat(
			input.Ranked(`
				orderdate orderdatetime bestelldatum auftragsdatum purchasedate kaufdatum orderpurchasetimestamp
				orderedat placedat saledate salesdate datesold solddate dateordered dateorder orderplaceddate
				invoicedate rechnungsdatum transactiondate belegdatum`),
			foreignSaleDates,
			input.Ranked(`
				date datum timestamp datetime createdat created datecreated dateadd dateadded orderdt transactiondt
				fecha fechahora data datahora dataora ordertime purchasetime transactiontime zeitstempel zeitpunkt`),
		),
		LastResorts: []func(string) bool{mayBeSaleDate, isPaidDate, isTimeAlone, isShippedDate, isLaterDate},
	}
)

var englishProducts = slices.Concat(
	[][]string{input.Suffixed("product", "produkt")},
	input.IDs("sku", "productsku", "itemsku", "sellersku", "variantsku"),
	[][]string{
		{"stockcode", "stockno", "stocknumber"},
		input.Suffixed("article", "artikel", "art"),
		input.Suffixed("item"),
	},
	input.Ranked("variantid asin gtin ean upc barcode"),
)

var (
	dateWords    = regexp.MustCompile(`date|datum|timestamp|^fecha|^data|^paidat$`)
	notSaleWords = regexp.MustCompile(`birth|geburt|geboorte|naci|nasc|naiss|cancel|storn|annul|refund|return|` +
		`update|modif|expir|mandate|validate|candidate`)
	paidWords    = regexp.MustCompile(`paid|pay|zahl|pag[oa]|paie|betaal`)
	shippedWords = regexp.MustCompile(`ship|dispatch|sent|fulfil|complet|versand|envio|expedi|spedi|verzend`)
	dueWords     = regexp.MustCompile(`due|limit|by(date)?$|requir|deliver|estimat|liefer|entreg|livr|consegn|lever`)
)

func isSomeDate(name string) bool {
	return dateWords.MatchString(name) && !notSaleWords.MatchString(name)
}

func mayBeSaleDate(name string) bool {
	return isSomeDate(name) && !paidWords.MatchString(name) && !isLaterDate(name)
}

func isPaidDate(name string) bool {
	return isSomeDate(name) && paidWords.MatchString(name) && !dueWords.MatchString(name)
}

func isTimeAlone(name string) bool {
	return name == "time"
}

func isShippedDate(name string) bool {
	return isLaterDate(name) && !dueWords.MatchString(name)
}

func isLaterDate(name string) bool {
	return isSomeDate(name) && (shippedWords.MatchString(name) || dueWords.MatchString(name))
}

// The roles that describe a product, in order files and catalogues alike.
var (
	CategoryRole = input.Role{Name: roleCategory, OfLine: true, Ranks: input.Ranked(`
		categoryid category productcategory productcategoryname categoryname categories producttype
		kategorie warengruppe produktkategorie categoria categorias categorie categorieen categoriaproducto`)}
	SellerRole = input.Role{Name: roleSeller, OfLine: true, Ranks: input.Ranked(`
		sellerid shopid vendorid merchantid seller vendor shop merchant haendler verkaeufer
		idvendedor vendedor vendeur venditore verkoper`)}
	PriceRole = input.Role{Name: rolePrice, OfLine: true, Ranks: input.Ranked(`
		unitprice price itemcost itemprice productprice priceeach variantprice regularprice
		einzelpreis stueckpreis preis verkaufspreis
		priceunit priceperunit productunitprice salesprice sellingprice
		preciounitario precio prixunitaire prixunitairettc prixunitaireht prix prixttc prixht
		precounitario valorunitario preco prezzounitario prezzo stukprijs eenheidsprijs prijsperstuk prijs
		precioproducto prixproduit prixventeunitaire precoproduto valorproduto prezzoprodotto`)}
)

// lineTotalNames say that they are a line's. Any other total may be its order's, and is checked by its values.
const lineTotalNames = "linetotal lineamount itemtotal rowtotal positionssumme"

// productRole takes names for ids where a shop has nothing better.
var productRole = input.Role{
	Name:      roleProduct,
	Required:  true,
	FallsBack: true,
	Doubt:     doubtProduct,
	Ranks: slices.Concat(
		englishProducts,
		input.Ranked("listingid"),
		foreignProducts,
		input.Ranked(`
			product produkt article artikel item productname itemname lineitemname itemdescription
			artikelname produktname itemtitle producttitle menuitem`),
		foreignProductNames,
	),
}

// Vocabulary is the columns of an order file.
var Vocabulary = input.Vocabulary{
	LineItems:  true,
	IsLineItem: isLineItem,
	Exports:    platform.Known,
	Kind:       platform.Orders,
	Roles: []input.Role{
		OrderRole,
		productRole,
		{Name: roleLine, Ranks: input.Ranked(`
			recsline orderitemid orderlineid lineitemid lineid linenumber lineno orderline orderlinenumber line
			positionsnummer posnr position pos`)},
		{Name: rolePartOf},
		QuantityRole,
		PriceRole,
		{Name: roleTotal, OfLine: true, Doubt: doubtTotal, Ranks: input.Ranked(lineTotalNames + `
			netsales netamount nettotal netprice pricesubtotal producttotalprice extendedprice extendedamount
			totalprice salesamount salesvalue sales totalsales revenue amount totalamount total subtotal grosssales
			gesamtpreis betrag umsatz importe monto montant valortotal valor importo totale bedrag totaal`)},
		{Name: roleDiscountRate, OfLine: true, Doubt: doubtNumbers, Ranks: input.Ranked(`
			discountrate discountpercent discountpercentage discountpct unitpricediscount reductionpercent`)},
		{Name: roleDiscount, OfLine: true, Doubt: doubtDiscount, Ranks: input.Ranked(`
			linediscount itemdiscount discountamount totaldiscount discount discounts
			rabatt descuento remise desconto sconto korting`)},
		{Name: roleCurrency, Ranks: input.Ranked(`
			currency currencycode ordercurrency waehrung ordercurrencycode moneda devise moeda valuta`)},
		DateRole,
		{Name: roleTime, Ranks: input.Ranked(`
			time uhrzeit zeit ordertime purchasetime invoicetime transactiontime bestellzeit timeofday
			hora heure ora tijd`)},
		CustomerRole,
		SellerRole,
		// A bare "name" is taken only by its values; see findBareName.
		{Name: roleName, OfLine: true, Ranks: slices.Concat(
			input.Ranked(`
				productname itemname lineitemname producttitle lineitemtitle articlename artikelname artikelbezeichnung
				produktname bezeichnung productdescription itemdescription description product item produkt artikel
				itemtitle menuitem`),
			foreignProductNames,
			input.Ranked("descripcion designation libelle descricao descrizione omschrijving"),
		)},
		CategoryRole,
		{Name: roleOrderStatus, Ranks: input.Ranked(`
			orderstatus orderstate bestellstatus auftragsstatus estadopedido estatuspedido statutcommande etatcommande
			statuspedido situacaopedido statoordine bestelstatus statusbestelling estadoorden estatusorden`)},
		{Name: rolePaymentStatus, Ranks: input.Ranked(`
			financialstatus paymentstatus zahlungsstatus zahlstatus displayfinancialstatus estadopago statutpaiement
			statuspagamento statopagamento betaalstatus`)},
		{Name: roleLineStatus, Ranks: input.Ranked(`
			itemstatus linestatus lineitemstatus orderitemstatus positionsstatus`)},
		{Name: roleStatus, Doubt: doubtStatus, Ranks: input.Ranked(`
			status statut estatus situacao estado etat stato state`)},
		{Name: roleOrderCancelled, Ranks: input.Ranked(`
			ordercancelled ordercanceled cancelledat canceledat cancellationdate canceldate stornodatum`)},
		{Name: roleCancelled, Ranks: input.Ranked(`
			cancelled canceled iscancelled iscanceled storniert storno voided void isvoid isvoided
			cancelado anulado annule annulee annullato geannuleerd`)},
		{Name: roleReturned, Ranks: input.Ranked(`
			returned isreturned refunded isrefunded retourniert devuelto retourne devolvido reso geretourneerd`)},
	},
}

// isLineItem tells an order's lines from its other arrays, and from the variants of a product.
func isLineItem(orderKeys, itemKeys []string) bool {
	if slices.ContainsFunc(orderKeys, ProductRole.Fits) {
		return false
	}
	// A bare name with a quantity may be a recipient's, who has no price.
	isGoods := slices.ContainsFunc(itemKeys, PriceRole.Fits) || slices.ContainsFunc(itemKeys, productRole.Fits)
	if isGoods && slices.ContainsFunc(itemKeys, QuantityRole.Fits) {
		namesProduct := func(key string) bool { return productRole.Fits(input.LineItemColumn(key)) }
		return slices.ContainsFunc(itemKeys, namesProduct)
	}
	return slices.ContainsFunc(itemKeys, productRole.Fits) && slices.ContainsFunc(orderKeys, OrderRole.Fits)
}
