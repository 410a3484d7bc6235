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
	assert.JSONEq(t, `{"products": [], "total": 4}`, reply.Body.String())
}
