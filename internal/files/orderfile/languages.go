package orderfile

import (
	"slices"
	"strings"

	"recs/internal/files/input"
)

// These are the names of columns in Spanish, French, Portuguese, Italian and Dutch.
// They lack the little words, such as "del", which package input drops from a header.
var (
	foreignOrders = slices.Concat(
		numbered("order", "pedido", "commande", "ordine", "bestelling", "bestel", "encomenda", "orden"),
		input.Ranked("pedido commande bestelling encomenda"),
		numbered("factura", "facture", "fatura", "fattura", "factuur"),
		numbered("venta", "vente", "venda", "vendita", "compra", "ticket", "transaccion", "transacao", "transazione"),
		input.Ranked("ordine factura facture fatura fattura factuur"),
	)
	foreignProducts = slices.Concat(
		numbered("product", "producto", "produit", "produto", "prodotto"),
		numbered("articulo", "article", "artigo", "articolo", "objet"),
		input.Ranked("ugs"),
	)
	foreignProductNames = slices.Concat(
		oneByOne(compounds("nombre nom nome naam", "producto produit produto prodotto articulo article articolo")),
		input.Ranked("productnaam artikelnaam producto produit produto prodotto articulo artigo articolo"),
	)
	foreignSaleDates = slices.Concat(
		oneByOne(compounds("fecha date data", "pedido commande ordine encomenda venta vente venda vendita compra")),
		input.Ranked("besteldatum orderdatum verkoopdatum factuurdatum datefacture fechafactura datafattura"),
	)
)

var idWords = []string{"id", "numero nummer num no nr n", "codigo codice code cod", "referencia reference ref"}

// numbered ranks the ids of things, with the word for an id before the thing or after it. An id beats a number.
func numbered(things ...string) [][]string {
	var ranks [][]string
	nouns := strings.Join(things, " ")
	for _, words := range idWords {
		ranks = append(ranks, slices.Concat(compounds(words, nouns), compounds(nouns, words)))
	}
	return ranks
}

// compounds joins each of some space-separated words with each of some others.
func compounds(firsts, seconds string) []string {
	var names []string
	for first := range strings.FieldsSeq(firsts) {
		for second := range strings.FieldsSeq(seconds) {
			names = append(names, first+second)
		}
	}
	return names
}

func oneByOne(names []string) [][]string {
	return input.Ranked(strings.Join(names, " "))
}
