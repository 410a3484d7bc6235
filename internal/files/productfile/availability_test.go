package productfile_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/files/input"
	"recs/internal/files/productfile"
	"recs/internal/testkit/seeded"
)

// outline spells each product as its id, then "<" and its parent, then "!" if it is unavailable. A bad row is "?".
func outline(t *testing.T, text string, columns map[string]string) string {
	t.Helper()
	reader, err := productfile.Open(fileOf(t, text), input.Options{Columns: columns})
	require.NoError(t, err, text)
	var words []string
	require.NoError(t, reader.Each(func(entry *productfile.Entry) error {
		word := entry.Product.ID
		if entry.Product.Parent != "" {
			word += "<" + entry.Product.Parent
		}
		if entry.Product.Unavailable() {
			word += "!"
		}
		if entry.Err != nil {
			word = "?"
		}
		words = append(words, word)
		return nil
	}))
	return strings.Join(words, " ")
}

func TestEveryColumnThatSpeaksOfAvailabilityCounts(t *testing.T) {
	for text, want := range map[string]string{
		"sku,stock\nA,3\nB,0\nC,'-2\nD,\nE,0.0000\nF,0.5\nG,0 pcs\nH,10+":        "A B! C! D E! F G! H",
		"sku,qty,track inventory,backorders\nA,0,no,no\nB,0,yes,yes\nC,0,yes,no": "A B C!",
		"sku,product_online,qty\nA,1.0,1E+00\nB,2.0,1E+00\nC,1.0,0E+00":          "A B! C!",
		"sku,in stock,allow backorder\nA,no,yes\nB,no,no":                        "A B!",
		"sku,available,backorder,stock\nA,no,yes,5\nB,yes,no,0\nC,preorder,no,0": "A! B! C",
		"sku,stock,published,visible\nA,1,1,1\nB,1,0,1\nC,1,1,hidden":            "A B! C!",
		"sku,active,discontinued,status\nA,1,0,new\nB,0,0,\nC,1,1,\nD,1,0,draft": "A B! C! D!",
		"Código;Existencias;Estado\nA;2;Activo\nB;0;Activo\nC;2;Borrador":        "A B! C!",
		"Référence;Disponibilité\nA;En stock\nB;Épuisé\nC;Sur commande":          "A B! C",
		"Código;Estoque;Ativo\nA;1;Sim\nB;1;Não\nC;0;Sim":                        "A B! C!",
		"Codice;Giacenza;Stato\nA;1;Attivo\nB;1;Bozza\nC;1;Esaurito":             "A B! C!",
		"sku;Voorraad;Zichtbaar\nA;1;WAAR\nB;1;ONWAAR\nC;0;WAAR":                 "A B! C!",
	} {
		assert.Equal(t, want, outline(t, text, nil), text)
	}
}

func TestAColumnNamedAsAvailableDecidesAlone(t *testing.T) {
	const text = "sku,web,stock,status\nA,yes,0,draft\nB,0,5,active\nC,yes,5,draft"
	assert.Equal(t, "A B! C", outline(t, text, map[string]string{"available": "web"}))
	assert.Equal(t, "A! B! C", outline(t, text, map[string]string{"available": "web", "stock": "stock"}))
	assert.Equal(t, "A B C", outline(t, text, map[string]string{"available": ""}))
	assert.Equal(t, "A! B C", outline(t, text, map[string]string{"status": ""}))
}

func TestVariantsFollowTheirParentsWhereverTheyStand(t *testing.T) {
	rows := []string{
		"10,TEE,,draft,1", "11,TEE-S,id:10,,1", "20,,,active,0", "21,CAP-S,id:20,,1", "22,CAP-M,id:20,,0",
		"31,HAT-S,id:30,,1", "41,TEE-M,TEE,active,1",
	}
	want := []string{"TEE!", "TEE-S<TEE!", "20!", "CAP-S<20", "CAP-M<20!", "HAT-S<30", "TEE-M<TEE!"}
	seeded.Check(t, func(draw *rapid.T) {
		shuffled := rapid.Permutation(rows).Draw(draw, "rows")
		got := outline(t, "id,sku,parent,status,stock\n"+strings.Join(shuffled, "\n"), nil)
		assert.ElementsMatch(draw, want, strings.Fields(got))
	})
}

func TestABareParentIsNoKeyUnlessThatIsSaid(t *testing.T) {
	const text = "id,sku,parent_id\n1,A,0\n2,B,1"
	assert.Equal(t, "A B<1", outline(t, text, nil))
	assert.Equal(t, "A B<A", outline(t, text, map[string]string{"key": "id"}))
}

func TestTotalsAndFootersArePassedOver(t *testing.T) {
	const start = "sku,name,stock,price\nTOTAL,Total cleaner,1,2\nA,Mug,1,2\n"
	for _, row := range []string{
		"Total,,2,4", ",Total:,2,$4.00", "Grand Total,2 products,,4", "Totaal,,2,4 EUR", "Total général,,2,",
		"Exported on 2026-03-14", "2 records,,,", "Page 1 of 1", "-----", "*** End of report ***",
	} {
		assert.Equal(t, "TOTAL A", outline(t, start+row, nil), row)
	}
}
