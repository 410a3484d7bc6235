package recommend_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/assortment"
	"recs/internal/lists/catalog"
	"recs/internal/lists/kinds"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
	"recs/internal/lists/searched"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

func kitchenShop() *recommend.Recommender {
	memory := recommend.Memory{
		Catalog: make(map[string]catalog.Product),
		Tables:  map[storage.ListKind]rank.Table{kinds.ViewedTogether: {"BARE": {rank.Counted("URN", 4)}}},
	}
	for _, product := range []catalog.Product{
		{ID: "RED", Name: "Red enamel kettle", Category: "kettles"},
		{ID: "BLUE-1", Name: "Blue enamel kettle", Category: "kettles", Parent: "BLUE"},
		{ID: "BLUE-2", Name: "Blue enamel kettle", Category: "kettles", Parent: "BLUE"},
		{ID: "STEEL", Name: "Steel kettles", Category: "kettles"},
		{ID: "GONE", Name: "Red enamel kettle", Category: "kettles", Unavailable: true},
		{ID: "URN", Name: "Urn", Category: "kettles"},
		{ID: "BARE", Category: "kettles"},
		{ID: "BRUSH", Name: "Enamel kettle brush", Category: "cleaning"},
		{ID: "MAT", Name: "Red doormat"},
		{ID: "TEA", Name: "Tea"}, {ID: "JAM", Name: "Jam"}, {ID: "BUN", Name: "Bun"}, {ID: "EGG", Name: "Egg"},
	} {
		memory.Catalog[product.ID] = product
	}
	products := assortment.New()
	products.SetCatalog(memory.Catalog, assortment.WholeImport)
	products.SetSales(map[string]int64{"TEA": 9, "URN": 5, "STEEL": 4, "BLUE": 3, "BRUSH": 2, "BARE": 1})
	return recommend.New(memory, products.Offer(assortment.Choices{}), settings.Defaults())
}

var alternativesOnly = recommend.Request{List: recommend.Similar, NoFallback: true, Explain: true}

func TestAlternativesGoByNameAndCategory(t *testing.T) {
	r := kitchenShop()
	response := ask(t, r, alternativesOnly, "RED")
	assert.Equal(t, "BLUE/BLUE-1 STEEL URN BARE MAT BRUSH", ids(response))
	assert.Equal(t, `Similar: both names have "enamel kettle"; in the same category, kettles.`,
		response.Recommendations[0].Why)
	assert.Empty(t, response.Why)

	assert.NotContains(t, ids(ask(t, r, alternativesOnly, "BLUE-2")), "BLUE")
	assert.Contains(t, ask(t, r, alternativesOnly, "TEA").Why, "has a name like it")
}

func TestAlternativesWithoutAName(t *testing.T) {
	response := ask(t, kitchenShop(), alternativesOnly, "BARE")
	assert.Equal(t, "URN STEEL BLUE/BLUE-1 RED", ids(response))
	assert.Contains(t, response.Recommendations[0].Why, "viewed in the same visits")
}

func TestAlternativesKeepToRules(t *testing.T) {
	r := kitchenShop().WithRules([]rules.Rule{
		{Kind: rules.Pin, Product: "TEA", For: "RED"},
		{Kind: rules.Block, Product: "BLUE", For: "RED"},
	})
	assert.Equal(t, "STEEL URN BARE MAT BRUSH", ids(ask(t, r, alternativesOnly, "RED")))
}

func TestAlternativesAreForOneProduct(t *testing.T) {
	for _, products := range [][]string{nil, {"RED", "TEA"}} {
		request := recommend.Request{List: recommend.Similar, Products: products, Limit: 1}
		assert.ErrorIs(t, request.Check(), recommend.ErrBadRequest)
	}
}

func TestOnlyAnUnsoldProductIsFilledWithItsLikes(t *testing.T) {
	r := kitchenShop()
	first := ask(t, r, recommend.Request{}, "RED").Recommendations[0]
	assert.Equal(t, "BLUE similar", first.ID+" "+first.Source)
	assert.Equal(t, recommend.SameCategory, ask(t, r, recommend.Request{}, "BLUE").Recommendations[0].Source)
}

type knownSearches []searched.Search

func (s knownSearches) Searches(context.Context) (*searched.Table, error) {
	return searched.NewTable(s), nil
}

func TestASearchFallsBackOnNamesAndBestSellers(t *testing.T) {
	choices := []searched.Choice{{Product: "GONE", People: 9, Score: 9}, {Product: "URN", People: 3, Score: 3}}
	r := kitchenShop().WithSearches(knownSearches{{Text: "steel", Choices: choices}})
	response := ask(t, r, recommend.Request{Query: "Stele", Limit: 3, Explain: true})
	var entries []string
	for _, item := range response.Recommendations {
		entries = append(entries, item.ID+":"+item.Source)
	}
	assert.Equal(t, []string{"URN:searched", "STEEL:similar", "TEA:best_seller"}, entries)
	assert.Equal(t, `3 people who searched for "steel" went on to view or buy it.`, response.Recommendations[0].Why)

	assert.Equal(t, "MAT", ids(ask(t, r, recommend.Request{Query: "door mats", Limit: 1})))
	assert.Empty(t, ids(ask(t, r, recommend.Request{Query: "doormat", NoFallback: true})))
}
