package orderfile

import "recs/internal/files/input"

// exports are the platforms' files whose columns the usual names would mistake. The first that fits is taken.
var exports = []input.Export{
	{ // Shopify's CSV
		Signature: []string{"name", "lineitemsku"},
		Columns:   map[string]string{roleOrder: "name", roleProduct: "lineitemsku"},
	},
	{ // JSON orders that hold their lines, as from Shopify's and WooCommerce's APIs
		Signature: []string{"id", "lineitemsku"},
		Columns:   map[string]string{roleOrder: "id", roleProduct: "lineitemsku"},
	},
	{ // WooCommerce's CSV
		Signature: []string{"ordernumber", "itemno", "sku"},
		Columns: map[string]string{
			roleOrder: "ordernumber", roleProduct: "sku", roleLine: "itemno", roleName: "name",
		},
	},
	{ // Amazon's report of all orders, whose item-price is for the whole line
		Signature: []string{"amazonorderid", "sku"},
		Columns: map[string]string{
			roleOrder: "amazonorderid", roleProduct: "sku", roleTotal: "itemprice", rolePrice: "",
		},
	},
	{ // Amazon's order report, with the same item-price
		Signature: []string{"orderid", "orderitemid", "sku", "quantitypurchased"},
		Columns:   map[string]string{roleOrder: "orderid", roleProduct: "sku", roleTotal: "itemprice", rolePrice: ""},
	},
}
