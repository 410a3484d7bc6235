package orderfile_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/files/input"
	"recs/internal/files/orderfile"
)

// platformFiles each sell two of A and one of B on 4 March for 20 in all, and whatever else they hold is void.
var platformFiles = map[string]string{
	"Shopify": "Name,Financial Status,Total,Discount Amount,Created at,Lineitem quantity,Lineitem name," +
		"Lineitem price,Lineitem sku,Lineitem discount\n" +
		"#1,paid,99,7,2026-03-04 10:00:00 +0000,2,Mug,9,A,2\n#1,,,,,1,B,4,,0\n#2,voided,9,0,2026-03-05,1,Pot,9,C,0",
	"WooCommerce": `[{"id":1,"status":"completed","date_created":"2026-03-04T10:00:00","customer_id":0,"total":"99",` +
		`"line_items":[{"id":5,"name":"Mug","product_id":7,"sku":"A","quantity":2,"price":8,"total":"16"},` +
		`{"id":6,"name":"B","product_id":0,"sku":"","quantity":1,"price":4,"total":"4"}]}]`,
	"WebToffee": "order_id,order_date,status,order_total,customer_id,Product Item 1 id,Product Item 1 SKU," +
		"Product Item 1 Quantity,Product Item 1 Total,Product Item 2 id,Product Item 2 SKU,Product Item 2 Total\n" +
		"1,2026-03-04,completed,99,0,7,A,2,16,B,,4\n2,2026-03-05,pending,,0,,,,,,,",
	"Magento": `{"items":[{"increment_id":"01","state":"complete","created_at":"2026-03-04 10:00:00","items":[` +
		`{"item_id":1,"order_id":1,"sku":"A","qty_ordered":2,"price":9,"discount_amount":2},` +
		`{"item_id":2,"order_id":1,"parent_item_id":1,"sku":"A","qty_ordered":2,"price":0},` +
		`{"item_id":3,"order_id":1,"sku":"B","qty_ordered":1,"price":4}]},` +
		`{"increment_id":"02","state":"closed","items":[{"order_id":2,"sku":"C","qty_ordered":1,"price":9}]}],` +
		`"total_count":2}`,
	"BigCommerce": "Order ID,Customer ID,Order Date,Order Status,Product Details\n" +
		`1,0,2026-03-04,Shipped,"Product ID: 7, Product Qty: 2, Product SKU: A, Product Name: Mug, blue, ` +
		`Product Unit Price: 8.00|Product ID: B, Product Qty: 1, Product SKU: , Product Unit Price: 4.00"` + "\n" +
		`2,0,2026-03-05,Incomplete,"Product ID: 9, Product Qty: 1, Product SKU: C, Product Unit Price: 9.00"`,
	"PrestaShop": `{"orders":[{"id":1,"current_state":"5","date_add":"2026-03-04 10:00:00","invoice_number":"0",` +
		`"associations":{"order_rows":[{"product_id":"A","product_quantity":"2","unit_price_tax_excl":"8.000000"},` +
		`{"product_id":"B","product_quantity":"1","unit_price_tax_excl":"4.000000"}]}},` +
		`{"id":2,"current_state":"6","associations":{"order_rows":[{"product_id":"C","product_quantity":"1"}]}}]}`,
	"Etsy": "Sale Date,Item Name,Quantity,Price,Discount Amount,Transaction ID,Listing ID,Date Paid,Order ID,SKU\n" +
		"03/04/26,Mug,2,8.00,1.50,71,501,03/05/2026,1,A\n03/04/26,Tea,1,4.00,0,72,B,03/05/2026,1,",
	"eBay": ",,,\nSales Record Number,Order Number,Item Number,Item Title,Quantity,Sold For,Paid On Date,Sale Date\n" +
		",,,,,,,\n5,1-2,,,3,AU $20.00,05-Mar-26,04-Mar-26\n5,1-2,A,Mug,2,AU $8.00,,04-Mar-26\n" +
		"5,1-2,B,Tea,1,AU $4.00,,04-Mar-26\n\n1,record(s) downloaded,\nSeller ID : teahouse",
	"Square": "Date,Time,Item,Qty,Price Point Name,SKU,Gross Sales,Discounts,Net Sales,Transaction ID\n" +
		"2026-03-04,10:00:00,Mug,2.0,Regular,A,$18.00,-$2.00,$16.00,t1\n" +
		"2026-03-04,10:00:00,B,1.0,,,$4.00,$0.00,$4.00,t1",
	"Odoo": "Order Reference,Order Date,Status,Total,Order Lines/Product,Order Lines/Quantity," +
		"Order Lines/Unit Price,Order Lines/Discount (%)\n" +
		"S1,2026-03-04,Sales Order,99,[A] Mug,2,10,20\n,,,,B,1,4,0\n" +
		"S2,2026-03-05,Quotation,9,[C] Pot,1,9,0\n,,,,B,1,4,0",
	"Spanish": "Nº de pedido;Fecha del pedido;Fecha de envío;Estado;Código del producto;Cantidad;Importe\n" +
		"1;2026-03-04;2026-03-09;Entregado;A;2;16,00\n1;2026-03-04;;Entregado;B;1;4,00\n2;2026-03-05;;Anulado;C;1;9,00",
	"Tiendanube": "Número de orden;Fecha;Estado de la orden;Estado del pago;Descuento;Total;Precio del producto;" +
		"Cantidad del producto;SKU\n" +
		"1;2026-03-04;Abierta;Recibido;1.50;99;8;2;A\n1;;;;;;4;1;B\n2;2026-03-05;Cancelada;Recibido;0;9;9;1;C",
	"French": "N° de commande;Date de la commande;État;Réf. produit;Quantité;Prix unitaire\n" +
		"1;2026-03-04;Livrée;A;2;8\n1;2026-03-04;Livrée;B;1;4\n2;2026-03-05;Remboursé;C;1;9",
	"Portuguese": "Número do pedido;Data;Situação;Estado;Nome do produto;Quantidade;Preço unitário\n" +
		"1;2026-03-04;Concluído;SP;A;2;R$ 8,00\n1;2026-03-04;Concluído;SP;B;1;R$ 4,00\n2;2026-03-05;Estornado;RJ;C;1;9",
	"Italian": "ID ordine;Data ordine;Stato;Codice articolo;Quantità;Prezzo\n" +
		"1;2026-03-04;Spedito;A;2;8\n1;2026-03-04;Spedito;B;1;4\n2;2026-03-05;Annullato;C;1;9",
	"Dutch": "Bestelnummer;Besteldatum;Status;Artikelnummer;Aantal;Prijs\n" +
		"1;2026-03-04;Afgerond;A;2;8\n1;2026-03-04;Afgerond;B;1;4\n2;2026-03-05;Geannuleerd;C;1;9",
	"a till": "Order Id,Ship Date,Due Date,Date Paid,Menu Item,Qty,Net Price,Void?\n" +
		"1,2026-03-07,2026-03-09,2026-03-04,A,2,16,false\n1,,,2026-03-04,B,1,4,false\n1,,,2026-03-04,C,1,9,true",
}

func TestEveryPlatformsOrders(t *testing.T) {
	for name, text := range platformFiles {
		t.Run(name, func(t *testing.T) {
			baskets, summary := understood(t, text, input.Options{})
			assert.Equal(t, "A+B", baskets)
			assert.Equal(t, map[string]float64{"": 20}, summary.Revenue)
			assert.Equal(t, "2026-03-04", summary.Last.Format(time.DateOnly))

			reader := open(t, text, input.Options{})
			customers := collect(t, reader, func(line *orderfile.Line) string { return line.Customer })
			assert.NotContains(t, customers, "0", "guests are not one customer")
			assert.Empty(t, reader.UnknownStatuses())
		})
	}
}

func TestWhichStatusesAreVoid(t *testing.T) {
	isVoid := func(status string) bool {
		return basketsOf(t, "order,sku,status\n1,A,"+status, input.Options{}) == ""
	}
	for _, status := range []string{
		"Shipped - Rejected by Buyer", "Shipped - Returning to Seller", "Cancelled by customer", "Payment error",
		"Devuelto", "Annulée", "Rimborsato", "Mislukt", "unavailable", "Order voided",
	} {
		assert.True(t, isVoid(status), status)
	}
	for _, status := range []string{
		"Partially refunded", "Not returned", "No cancelado", "Cancellation requested", "Non-refundable", "Unshipped",
		"Reembolso parcial", "Pending return", "Shipped - Delivered to Buyer",
	} {
		assert.False(t, isVoid(status), status)
	}
}

func TestALinesCategoryBeatsItsOrders(t *testing.T) {
	const text = `{"order_id":1,"category":["Kitchen"],"items":[{"sku":"A","category_name":"Food"}]}`
	categories := collect(t, open(t, text, input.Options{}), func(line *orderfile.Line) string { return line.Category })
	assert.Equal(t, []string{"Food"}, categories)
}
