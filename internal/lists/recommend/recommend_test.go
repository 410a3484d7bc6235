package recommend_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/catalog"
	"recs/internal/lists/kinds"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

var listed = []catalog.Product{
	{ID: "MUG", Name: "Mug", Category: "cups", Seller: "ann"},
	{ID: "CUP", Name: "=Cup", Category: "cups", Seller: "ann", Fields: `{"colour":"red"}`},
	{ID: "SPOON", Category: "cutlery", Seller: "ann"},
	{ID: "GLASS", Category: "cups", Seller: "bob", Fields: `{"colour":"Red"}`},
	{ID: "BEAKER", Category: "cups"},
	{ID: "TEA"}, {ID: "POT"}, {ID: "MILK"}, {ID: "SEEN"},
	{ID: "POST", Name: "Postage"},
	{ID: "TEE-M", Name: "Tee", Parent: "TEE", Fields: `{"size":"M"}`},
	{ID: "TEE-S", Name: "Tee", Parent: "TEE", Fields: `{"size":"S"}`},
}

// teaShop returns the reader too, whose catalogue stands for what has changed since the sync.
func teaShop() (*recommend.Recommender, recommend.Memory) {
	memory := recommend.Memory{
		Catalog: make(map[string]catalog.Product),
		Tables: map[storage.ListKind]rank.Table{
			storage.BoughtTogether: {
				"MUG": {rank.Counted("TEA", 3), rank.Counted("TEE", 2)},
				"POT": {rank.Counted("TEE", 4), rank.Counted("MUG", 1)},
			},
			kinds.ViewedTogether: {"MUG": {rank.Counted("TEA", 9), rank.Counted("SEEN", 8)}},
		},
	}
	for _, product := range listed {
		memory.Catalog[product.ID] = product
	}
	products := assortment.New()
	products.SetCatalog(memory.Catalog, assortment.WholeImport)
	sales := map[string]int64{"POST": 99, "MILK": 50, "GLASS": 9, "SPOON": 8, "CUP": 7, "MUG": 6, "TEA": 5, "POT": 4,
		"TEE": 3}
	for id := range sales {
		products.NoteSale(id, basket.Sale{})
	}
	products.SetSales(sales)
	return recommend.New(memory, products.Offer(assortment.Choices{}), settings.Defaults()), memory
}

func ask(t *testing.T, r *recommend.Recommender, request recommend.Request, products ...string) recommend.Response {
	t.Helper()
	request.Products = products
	if request.Limit == 0 {
		request.Limit = recommend.DefaultLimit
	}
	response, err := r.Recommend(t.Context(), request)
	require.NoError(t, err)
	return response
}

// ids names each entry by its variant, if it has one.
func ids(response recommend.Response) string {
	var names []string
	for _, item := range response.Recommendations {
		names = append(names, strings.TrimSuffix(item.ID+"/"+item.Variant, "/"))
	}
	return strings.Join(names, " ")
}

var partnersOnly = recommend.Request{NoFallback: true}

func TestSourcesFillAListInTurn(t *testing.T) {
	r, _ := teaShop()
	var sources []string
	for _, item := range ask(t, r, recommend.Request{}, "MUG").Recommendations {
		sources = append(sources, item.ID+":"+item.Source)
	}
	assert.Equal(t, []string{
		"TEA:bought_together", "TEE:bought_together", "SEEN:viewed_together", "CUP:same_seller", "SPOON:same_seller",
		"GLASS:same_category", "MILK:best_seller", "POT:best_seller", "BEAKER:new",
	}, sources)
}

func TestANewProductTakesTheLastPlaceFromAWeakGuess(t *testing.T) {
	r, _ := teaShop()
	assert.Equal(t, "TEA TEE/TEE-M SEEN CUP SPOON BEAKER", ids(ask(t, r, recommend.Request{Limit: 6}, "MUG")))
	assert.Equal(t, "TEA TEE/TEE-M SEEN CUP SPOON", ids(ask(t, r, recommend.Request{Limit: 5}, "MUG")))
}

func TestFiltersAndExclusions(t *testing.T) {
	r, _ := teaShop()
	filtered := func(filters ...string) string { return ids(ask(t, r, recommend.Request{Filters: filters}, "MUG")) }
	assert.Equal(t, "CUP GLASS", filtered("colour=red"))
	assert.Equal(t, "GLASS", filtered("colour=red", "seller_id=bob", "seller_id=cy"))
	assert.Equal(t, "TEE/TEE-S", filtered("size=S"))
	assert.Equal(t, "TEA", ids(ask(t, r, recommend.Request{NoFallback: true, Exclude: []string{"TEE-S"}}, "MUG")))
}

func TestWhatCannotBeBoughtAnyMoreIsLeftOutAtOnce(t *testing.T) {
	r, memory := teaShop()
	delete(memory.Catalog, "TEA")
	memory.Catalog["TEE-M"] = catalog.Product{ID: "TEE-M", Unavailable: true}
	assert.Equal(t, "TEE/TEE-S", ids(ask(t, r, partnersOnly, "MUG")))
}

func TestACartAddsScoresButNotCounts(t *testing.T) {
	r, _ := teaShop()
	response := ask(t, r, recommend.Request{NoFallback: true, Explain: true}, "MUG", "POT", "POST", "unknown")
	require.Equal(t, "TEE/TEE-M TEA", ids(response))
	first := response.Recommendations[0]
	assert.EqualValues(t, 4, first.Count)
	assert.InDelta(t, 6, first.Score, 0)
	assert.Equal(t, "Bought with POT in 4 orders, and also with 1 more of the cart's products.", first.Why)
}

func TestRules(t *testing.T) {
	r, _ := teaShop()
	pin := func(product, list string) rules.Rule { return rules.Rule{Kind: rules.Pin, Product: product, For: list} }
	hide := func(product string) rules.Rule { return rules.Rule{Kind: rules.Hide, Product: product} }
	for want, active := range map[string][]rules.Rule{
		"POT CUP TEA TEE/TEE-M": {pin("POT", "MUG"), pin("CUP", rules.EveryList), pin("MILK", "POT"),
			pin("POST", "MUG")},
		"TEE-S TEA":     {pin("TEE-S", "MUG")},
		"TEA TEE/TEE-S": {hide("TEE-M")},
		"TEA":           {hide("TEE-M"), hide("TEE-S"), pin("POT", "MUG"), hide("POT")},
		"TEE/TEE-M":     {{Kind: rules.Block, Product: "TEA", For: "MUG"}},
	} {
		assert.Equal(t, want, ids(ask(t, r.WithRules(active), partnersOnly, "MUG")))
	}
}

func TestAListWithoutPairsSaysWhy(t *testing.T) {
	r, _ := teaShop()
	for product, want := range map[string]string{"POST": "charge", "BEAKER": "has not sold", "MILK": "never with"} {
		assert.Contains(t, ask(t, r, recommend.Request{Explain: true}, product).Why, want)
	}
	assert.Empty(t, ids(ask(t, r, recommend.Request{}, "POST")))
}

func TestBadRequestsAreRefused(t *testing.T) {
	r, _ := teaShop()
	_, err := r.Recommend(t.Context(), recommend.Request{Products: []string{"mug"}, Limit: 1})
	require.ErrorIs(t, err, recommend.ErrUnknownProduct)
	for _, request := range []recommend.Request{
		{Limit: 0},
		{Limit: recommend.MaxLimit + 1},
		{Limit: 1, Filters: []string{"red"}},
	} {
		assert.ErrorIs(t, request.Check(), recommend.ErrBadRequest)
	}
}

func TestHandWrittenJSONIsWhatTheTypesGive(t *testing.T) {
	r, _ := teaShop()
	response := ask(t, r, recommend.Request{Explain: true}, "MUG")
	byReflection, err := json.Marshal(response)
	require.NoError(t, err)
	assert.JSONEq(t, string(byReflection), string(recommend.AppendResponse(nil, response, recommend.Staff)))
	assert.NotContains(t, string(recommend.AppendResponse(nil, response, recommend.Public)), `"count"`)
}

func TestAnExportHasEveryProductButTheCharges(t *testing.T) {
	r, _ := teaShop()
	var lines, table bytes.Buffer
	require.NoError(t, r.Export(t.Context(), &lines, recommend.Request{Limit: 1}, recommend.NDJSON()))
	assert.Equal(t, r.Offer().Count(), strings.Count(lines.String(), "\n"))
	assert.NotContains(t, lines.String(), "POST")

	require.NoError(t, r.Export(t.Context(), &table, recommend.Request{Limit: 1}, recommend.CSV(true)))
	assert.Contains(t, table.String(), fmt.Sprintln("POT,1,TEE,Tee,4,4,bought_together,TEE-M"))
	assert.Contains(t, table.String(), ",CUP,'=Cup,")
}
