package server

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/catalog"
)

func TestTheFinderPutsAnExactIDFirstAndRepeatsNothing(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.shop.matches = []catalog.Product{{ID: "POT"}, {ID: "TEA"}}
	assert.Equal(t, Found{
		Products: []FoundProduct{{ID: "TEA", Name: "Tea"}, {ID: "POT", Name: "Teapot"}},
		Matches:  2,
		Total:    4,
	}, decode[Found](t, api.get("/v1/products?q=+TEA+", asAdmin)))
}

func TestTheFinderShowsTheBestSellersBeforeAnythingIsTyped(t *testing.T) {
	var ids []string
	for _, product := range decode[Found](t, newAPI(t, withEverySecret()).get("/v1/products", asAdmin)).Products {
		ids = append(ids, product.ID)
	}
	assert.Equal(t, []string{"MILK", "MUG", "TEA", "POT"}, ids)
}

func TestTheFinderGivesAnEmptyListAndNotNull(t *testing.T) {
	reply := newAPI(t, withEverySecret()).get("/v1/products?q=sofa", asAdmin)
	assert.JSONEq(t, `{"products": [], "matches": 0, "total": 4}`, reply.Body.String())
}

func TestTheFinderMatchesAnyPartOfANameOrAnID(t *testing.T) {
	api := newAPI(t, withEverySecret())
	for id, name := range map[string]string{
		"SKU-00017": "Notebook", "B": "Book end", "C": "Crème brûlée", "D": "マグカップ",
	} {
		api.shop.products.Catalog[id] = catalog.Product{ID: id, Name: name}
	}
	for text, want := range map[string][]string{
		"book":         {"B", "SKU-00017"},
		"BRULEE+creme": {"C"},
		"00017":        {"SKU-00017"},
		"カップ":          {"D"},
	} {
		var ids []string
		for _, product := range decode[Found](t, api.get("/v1/products?q="+text, asAdmin)).Products {
			ids = append(ids, product.ID)
		}
		assert.Equal(t, want, ids, text)
	}
}

func TestTheFinderCountsTheMatchesPastItsLimit(t *testing.T) {
	found := decode[Found](t, newAPI(t, withEverySecret()).get("/v1/products?q=tea&limit=1", asAdmin))
	assert.Equal(t, Found{Products: []FoundProduct{{ID: "TEA", Name: "Tea"}}, Matches: 2, Total: 4}, found)
}

func TestProductsAreNamedInTheOrderOfTheirIDs(t *testing.T) {
	found := decode[Found](t, newAPI(t, withEverySecret()).get("/v1/products?id=POT&id=GONE", asAdmin))
	assert.Equal(t, []FoundProduct{{ID: "POT", Name: "Teapot"}, {ID: "GONE"}}, found.Products)
}
