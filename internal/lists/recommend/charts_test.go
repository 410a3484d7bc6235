package recommend_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/catalog"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

const lastDay = 20_000 * rank.Day

// shelves is a shop that a test stocks.
type shelves struct {
	listed   map[string]catalog.Product
	sold     map[string]rank.Sold
	partners rank.Table
	products *assortment.Assortment
}

func newShelves() *shelves {
	return &shelves{
		listed:   make(map[string]catalog.Product),
		sold:     make(map[string]rank.Sold),
		partners: make(rank.Table),
		products: assortment.New(),
	}
}

func (s *shelves) stock(product catalog.Product, baskets, firstDaysAgo int64) {
	s.listed[product.ID] = product
	if baskets > 0 {
		s.sold[product.ID] = rank.Sold{All: baskets, First: lastDay - firstDaysAgo*rank.Day}
	}
}

func (s *shelves) sync(ranking string) *recommend.Recommender {
	s.products.SetCatalog(s.listed, assortment.WholeImport)
	s.products.NoteJoined(time.Now())
	s.products.SetSold(s.sold, lastDay)
	sales := make(map[string]int64)
	for id, sold := range s.sold {
		s.products.NoteSale(id, basket.Sale{})
		sales[id] = sold.Sales()
	}
	s.products.SetSales(sales)
	chosen := settings.Defaults()
	chosen.Ranking = ranking
	tables := map[storage.ListKind]rank.Table{storage.BoughtTogether: s.partners}
	memory := recommend.Memory{Tables: tables, Catalog: s.listed}
	return recommend.New(memory, s.products.Offer(assortment.Choices{}), chosen)
}

func TestASmallCategoryFindsItsBestSellersInALargeShop(t *testing.T) {
	shop := newShelves()
	for i := range 6000 {
		shop.stock(catalog.Product{ID: fmt.Sprint("P", i), Category: "Pots"}, 9, 400)
	}
	shop.stock(catalog.Product{ID: "SIEVE", Category: "Tools"}, 1, 400)
	shop.stock(catalog.Product{ID: "WHISK", Category: "Tools"}, 2, 400)
	request := recommend.Request{List: recommend.ListBestSellers, Filters: []string{"category=tools"}}
	assert.Equal(t, "WHISK SIEVE", ids(ask(t, shop.sync(rank.ByCount), request)))
}

func TestNewIsWhatJoinedOrFirstSoldLately(t *testing.T) {
	shop := newShelves()
	shop.stock(catalog.Product{ID: "OLD"}, 500, 400)
	shop.stock(catalog.Product{ID: "HIT"}, 40, 12)
	shop.stock(catalog.Product{ID: "ONCE"}, 1, 1)
	shop.stock(catalog.Product{ID: "DUSTY"}, 0, 0)
	shop.stock(catalog.Product{ID: "TEE-S", Parent: "TEE"}, 0, 0)
	shop.sync(rank.ByCount)
	shop.stock(catalog.Product{ID: "FRESH"}, 0, 0)
	shop.stock(catalog.Product{ID: "TEE-XL", Parent: "TEE"}, 0, 0)
	r := shop.sync(rank.ByCount)

	lately := ask(t, r, recommend.Request{List: recommend.ListNew, NoFallback: true, Explain: true})
	require.Equal(t, "FRESH HIT ONCE", ids(lately))
	assert.Contains(t, lately.Recommendations[0].Why, "In the catalogue since")
	assert.Equal(t, "First sold on 2024-09-22.", lately.Recommendations[1].Why)
	filled := ids(ask(t, r, recommend.Request{List: recommend.ListNew}))
	assert.Contains(t, []string{"FRESH HIT ONCE DUSTY TEE/TEE-S", "FRESH HIT ONCE TEE/TEE-S DUSTY"}, filled)
}

func TestSizesTakeOnePlaceUnlessPlainCountsWereAskedFor(t *testing.T) {
	shop := newShelves()
	for id, name := range map[string]string{
		"RS": "Tee, red, S", "RM": "Tee, red, M", "BS": "Tee, blue, S", "BM": "Tee, blue, M", "CAP": "Cap",
	} {
		shop.stock(catalog.Product{ID: id, Name: name, Fields: fmt.Sprintf(`{"size":%q}`, id[1:])}, 5, 400)
	}
	shop.partners["RS"] = []rank.Entry{rank.Counted("RM", 4), rank.Counted("BS", 3), rank.Counted("BM", 2)}
	auto := shop.sync(settings.Defaults().Ranking)

	assert.Equal(t, "BS CAP", ids(ask(t, auto, recommend.Request{}, "RS")))
	assert.Equal(t, "BM", ids(ask(t, auto, recommend.Request{Filters: []string{"size=M"}}, "RS")))
	pinned := auto.WithRules([]rules.Rule{{Kind: rules.Pin, Product: "RM", For: "RS"}})
	assert.Equal(t, "RM BS CAP", ids(ask(t, pinned, recommend.Request{}, "RS")))
	assert.Equal(t, "RM BS BM CAP", ids(ask(t, shop.sync(rank.ByCount), recommend.Request{}, "RS")))
}

func TestACategoryCanBeCapped(t *testing.T) {
	r, _ := teaShop()
	request := recommend.Request{List: recommend.ListBestSellers, MaxPerCategory: 1}
	assert.Equal(t, "MILK GLASS SPOON TEA POT TEE/TEE-M", ids(ask(t, r, request)))
}

func TestAnUnknownProductCanGetBestSellers(t *testing.T) {
	r, _ := teaShop()
	request := recommend.Request{Unknown: recommend.ListBestSellers, Limit: 2}
	assert.Equal(t, "MILK GLASS", ids(ask(t, r, request, "SOFA")))
	assert.Equal(t, "TEA TEE/TEE-M", ids(ask(t, r, request, "SOFA", "MUG")))
}

func TestAnExportHasAColumnForEachField(t *testing.T) {
	r, _ := teaShop()
	request := recommend.Request{Limit: 1, Fields: []string{"size,name", "size"}}
	var table bytes.Buffer
	require.NoError(t, r.Export(t.Context(), &table, request, recommend.CSV(true, request.FieldNames()...)))
	assert.Contains(t, table.String(), "source,variant,size,fields.name\n")
	assert.Contains(t, table.String(), "POT,1,TEE,Tee,4,4,bought_together,TEE-M,M,Tee\n")
}
