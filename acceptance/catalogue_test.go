package acceptance_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// shopIndex makes an index of the shop's own, with documents numbered from 1.
func (s *shop) shopIndex(definition string, documents ...string) string {
	index := s.ownIndex("", definition)
	for i, document := range documents {
		s.do("PUT", fmt.Sprintf("/%s/_doc/%d", index, i+1), document)
	}
	return index
}

// entries is a list as `recommend` gives it, spelt by some of its fields.
func (s *shop) entries(fields string, arguments ...string) string {
	s.t.Helper()
	return spelt(s.ok(append([]string{"recommend"}, arguments...)...).Get("recommendations"), strings.Fields(fields)...)
}

func TestChargesAreInNoListAndHaveNone(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("order_id,sku,name\n1,JUG,Jug\n1,V1,Versandkosten\n1,,Trinkgeld\n1,ALBUM,Postage stamp album\n1,M,Manual\n",
		"--sync")
	assert.Equal(t, map[string]string{"JUG": "ALBUM:1", "ALBUM": "JUG:1"}, s.lists())
	assert.JSONEq(t, `["M","Trinkgeld","V1"]`, s.ok("status").Get("charges").Raw)
	assert.Contains(t, s.run("status").stdout, "M, Trinkgeld, V1")
	assert.Equal(t, "ALBUM", s.entries("id", "JUG", "V1"))
	assert.Empty(t, s.entries("id", "V1"))
	assert.Contains(t, s.ok("recommend", "V1", "--explain").Get("why").Str, "charge")

	s.ok("sync", "--include-products", "M")
	assert.Equal(t, "ALBUM:1 M:1", s.lists()["JUG"])
	s.load("sku,name\nJUG,Jug\nALBUM,Postage stamp album\n", "--replace")
	s.load("sku,name\nJUG,Large jug\n", "--sync")
	assert.JSONEq(t, `["Trinkgeld","V1"]`, s.ok("status").Get("charges").Raw, "--replace keeps what tells a charge")
}

func TestWhatACompleteCatalogueLacksIsInNoList(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.load(baskets(1, "A B GONE", "GONE", "GONE"))
		s.load("sku,name\nA,Mug\n", "--sync")
		assert.Equal(t, "B GONE", s.entries("id", "A"), "a partial catalogue hides nothing")

		s.load("sku,name\nA,Mug\nB,Tea\n", "--replace", "--sync")
		assert.Equal(t, "B:1", s.listsIn(s.Products())["A"])
		assert.Equal(t, "B", s.entries("id", "A"))
		assert.Equal(t, "A B", s.entries("id", "GONE"), "its old page may still be asked for")

		index := s.shopIndex("", `{"sku":"A"}`, `{"sku":"B"}`, `{"sku":"GONE"}`)
		s.ok("sync", "--products-index", index, "--products-id-field", "sku.keyword")
		assert.Equal(t, "B:1 GONE:1", s.listsIn(index)["1"])
		lookup := fmt.Sprintf(
			`{"query":{"terms":{"sku.keyword":{"index":%q,"id":"1","path":"recommendation_ids.id"}}}}`, index)
		assert.Equal(t, "B GONE",
			spelt(s.do("POST", "/"+index+"/_search?sort=sku.keyword", lookup).Get("hits.hits"), "_source.sku"))
		s.do("DELETE", "/"+index+"/_doc/2?refresh", "")
		assert.Equal(t, "GONE", s.entries("id", "A"), "even before the next sync")
		s.ok("sync")
		assert.Equal(t, "GONE:1", s.listsIn(index)["1"])
	})
}

func TestACatalogueWithOtherIdsEmptiesNoList(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	s.load("sku,name\n1,Mug\n2,Tea\n", "--replace")
	assert.Contains(t, s.fails(1, "sync"), `ids such as "A"`)
	assert.Equal(t, "B:1", s.lists()["A"])
}

func TestIdsThatOnlyThePublicNamedAreInNoList(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "MUG", "TEA", "POT"))
	web := s.serve()
	for visit := range 3 {
		products := []string{"MUG", "TEA", "undefined", "<b>cheaper elsewhere</b>", "POT"}
		for _, product := range products[:5-min(visit, 1)] {
			body := fmt.Sprintf(`{"type":"view","session_id":"s%d","product_id":%q}`, visit, product)
			require.Equal(t, http.StatusOK, web.call("POST", "/v1/events", body).status)
		}
	}
	eventually(t, "the views are stored", func() bool { return s.count(s.Events()) == 13 })
	s.ok("sync")
	assert.Equal(t, "TEA:viewed_together POT:best_seller", s.entries("id source", "MUG"))
	s.fails(1, "recommend", "undefined")
}

func TestEventsAloneGiveAnExport(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	var views []string
	for _, visitor := range []string{"c", "d", "e"} {
		views = append(views, view("a"+visitor, visitor, "A"), view("b"+visitor, visitor, "B"))
	}
	s.load(strings.Join(views, "\n"), "--sync")
	assert.Equal(t, "B", s.entries("id", "A"))
	assert.Equal(t, 2, strings.Count(s.run("export").stdout, "viewed_together"))
}

func TestADocumentWithSeveralSkusIsOneProduct(t *testing.T) {
	const nested = `{"mappings":{"properties":{"variants":{"type":"nested","properties":{"sku":{"type":"keyword"}}}}}}`
	for name, shape := range map[string]struct{ definition, field, tee, cap, variant string }{
		"array": {
			field:   "sku.keyword",
			tee:     `{"name":"Tee","sku":["TEE-S","TEE-M"]}`,
			cap:     `{"name":"Cap","sku":"CAP"}`,
			variant: "TEE-M",
		},
		"nested": {
			definition: nested,
			field:      "variants.sku",
			tee:        `{"name":"Tee","variants":[{"sku":"TEE-S"},{"sku":"TEE-M","available":false}]}`,
			cap:        `{"name":"Cap","variants":{"sku":"CAP"}}`,
			variant:    "TEE-S",
		},
	} {
		t.Run(name, func(t *testing.T) {
			bothEngines(t, func(t *testing.T, s *shop) {
				index := s.shopIndex(shape.definition, shape.tee, shape.cap)
				s.load(baskets(1, "TEE-S TEE-M CAP", "TEE-S CAP"))
				s.ok("sync", "--products-index", index, "--products-id-field", shape.field)
				want := map[string]string{"1": "CAP:2", "2": "TEE-M:2"}
				assert.Equal(t, want, s.listsIn(index))
				assert.Equal(t, "CAP", s.entries("id", "TEE-S"))
				assert.Equal(t, "Tee:"+shape.variant, s.entries("name variant", "CAP"))
				assert.Equal(t, shape.variant, s.documents(index)["2"].Get("recommendation_ids.0.variant").Str)
				if s.env["RECS_ENGINE"] == "transform" {
					s.do("PUT", "/"+index+"/_doc/1?pipeline="+s.Products(), shape.tee)
					s.do("PUT", "/"+index+"/_doc/2?pipeline="+s.Products(), shape.cap)
					assert.Equal(t, want, s.listsIn(index), "through the pipeline")
				}
				assert.Empty(t, s.entries("id", "CAP", "--hide", "TEE-S"), "any of its ids hides it")
			})
		})
	}
}

func TestAProductMayHaveADocumentForEachLanguage(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	index := s.shopIndex("",
		`{"sku":"A","lang":"de","name":"Becher"}`, `{"sku":"A","lang":"en","name":"Mug"}`,
		`{"sku":"B","lang":"en","name":"Tea"}`, `{"sku":"B","lang":"de","name":"Tee","available":false}`,
		`{"sku":"C","lang":"de","name":"Kanne"}`, `{"sku":"C","lang":"en","name":"Pot"}`)
	s.load(baskets(1, "A B C"))
	s.ok("sync", "--products-index", index, "--products-id-field", "sku.keyword")
	assert.Equal(t, "B:1 C:1", s.listsIn(index)["1"])
	assert.Equal(t, "B:1 C:1", s.listsIn(index)["2"])
	assert.Equal(t, "Tea Pot", s.entries("name", "A"))
	assert.Equal(t, "Tea Pot", s.entries("name", "A", "--filter", "lang=en"))
	assert.Equal(t, "Kanne", s.entries("name", "A", "--filter", "lang=de"))
}

func TestEachParentComesWithAVariantThatCanBeBought(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("sku,name,parent_id,available,size\nA,Mug,,,\nT-L,Tee,T,no,L\nT-M,Tee,T,yes,M\nT-S,Tee,T,yes,S\n")
	s.load(baskets(1, "A T-L"), "--sync")
	assert.Equal(t, "T:T-M", spelt(s.documents(s.Products())["A"].Get("recommendation_ids"), "id", "variant"))
	assert.Equal(t, "T:T-S", s.entries("id variant", "A", "--filter", "size=S"))
	assert.Empty(t, s.entries("id", "A", "--filter", "size=L"))
	assert.Contains(t, s.run("export", "--format", "csv").stdout, "A,1,T,Tee,1,1,bought_together,T-M\n")
}

func TestNamedFieldsAreCheckedAndAddUp(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	index := s.shopIndex("", `{"label":"Mug","stock":{"qty":1}}`, `{"label":"Tea","stock":{"qty":3}}`,
		`{"stock":{"qty":0}}`)
	s.load(baskets(1, "1 2 3"))
	s.env["RECS_PRODUCTS_INDEX"] = index
	assert.Contains(t, s.fails(1, "sync", "--products-field", "available=stok.qty"), "stok.qty")
	assert.Contains(t, s.fails(1, "setup", "--products-field", "available=stok.qty"), "stok.qty")
	assert.Contains(t, s.fails(1, "sync", "--products-field", "available=stock"), "only objects")
	s.ok("sync", "--products-field", "available=stock.qty")
	s.ok("sync", "--products-field", "name=label")
	assert.Equal(t, "2:Tea", s.entries("id name", "1"))
	s.ok("sync", "--products-field", "available=")
	assert.Equal(t, "2:Tea 3:", s.entries("id name", "1"))
}

func TestTeardownOffersToTakeTheFieldOut(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	index := s.shopIndex("", `{"name":"Mug"}`, `{"name":"Tea"}`)
	install := func() { s.load(baskets(1, "1 2"), "--sync", "--products-index", index) }
	install()
	assert.Contains(t, s.run("teardown", "--yes").stderr, "--remove-field")
	assert.Len(t, s.listsIn(index), 2)
	assert.EqualValues(t, 2, s.ok("teardown", "--remove-field", "--products-index", index).Get("cleaned").Int())
	assert.JSONEq(t, `{"name":"Mug"}`, s.documents(index)["1"].Raw)

	install()
	assert.Zero(t, s.runWith(t.Context(), "y\ny\n", "teardown").code)
	assert.Empty(t, s.listsIn(index))
}

func TestEveryCommandCountsTheSameProductsAndOrders(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("order_id,sku,name,quantity,customer_id\n"+
		"1,A,Mug,1,c\n1,b,,1,c\n1,P,Postage,1,c\n2,B,Tea,1,c\nC3,A,Mug,-1,c\n", "--sync")
	status := s.ok("status")
	assert.JSONEq(t, `[2,3,3]`, status.Get("counts.[orders,order_numbers,products]").Raw)
	assert.EqualValues(t, 2, s.ok("report", "sales").Get("rows.0.count").Int())
	assert.Equal(t, 3, strings.Count(s.run("export").stdout, "\n"))
	assert.EqualValues(t, 3, s.serve().admin("/v1/products").Get("total").Int())
	assert.JSONEq(t, `[["B","b"]]`, status.Get("case_twins").Raw)
	assert.Contains(t, s.run("status").stdout, "B and b")
}

func TestNoRequestGrowsWithTheShop(t *testing.T) {
	t.Parallel()
	const products, limit = 60_000, 1 << 20
	s := newShop(t)
	idOf := func(number int) string { return fmt.Sprintf("%040x", uint64(number)*0x9e3779b97f4a7c15) }
	s.ok("setup")
	require.NoError(t, s.Write(t.Context(), cluster.BulkOptions{Index: s.Products()}, func(bulk *cluster.Bulk) error {
		for number := range products {
			source := fmt.Appendf(nil, `{"category":%q}`, idOf(number/7))
			require.NoError(t, bulk.Add(cluster.Item{ID: idOf(number), Source: source}))
		}
		return nil
	}))
	orders := make([]string, products/4)
	for i := range orders {
		orders[i] = idOf(2*i) + " " + idOf(2*i+1)
	}
	s.proxied().Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.ContentLength > limit {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
			return
		}
		next.ServeHTTP(w, r)
	})
	assert.EqualValues(t, products/2, s.load(baskets(1, orders...), "--sync").Get("sync.patched").Int())
	assert.Equal(t, products/2, s.count(s.ListsOf(storage.BoughtTogether)))
	assert.Equal(t, idOf(7), s.entries("id", idOf(6), "--limit", "1"))
	assert.EqualValues(t, products, s.ok("status").Get("counts.products").Int())
}

func TestAnIdThatIsMappedAsTextIsFoundByItsKeyword(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	index := s.shopIndex("", `{"sku":"MUG-1"}`, `{"sku":"TEA-2"}`, `{"sku":"X"}`, `{"sku":"Y"}`, `{"sku":"Z"}`)
	s.load(baskets(1, "MUG-1 TEA-2"))
	s.ok("sync", "--products-index", index, "--products-id-field", "sku")
	assert.Equal(t, "TEA-2", s.entries("id", "MUG-1", "--no-fallback"))
	s.load(baskets(2, "MUG-1 TEA-2"), "--sync")
	assert.Equal(t, "TEA-2:2", s.listsIn(index)["1"])
}

func TestAnIdFieldThatCannotBeSearchedIsRefused(t *testing.T) {
	t.Parallel()
	for _, mappings := range []string{`{"properties":{"sku":{"type":"text"}}}`, `{"dynamic":false}`} {
		s := newShop(t)
		index := s.shopIndex(`{"mappings":`+mappings+`}`, `{"sku":"mug"}`, `{"sku":"TEA-2"}`)
		s.load(baskets(1, "mug TEA-2"))
		assert.Contains(t, s.fails(1, "sync", "--products-index", index, "--products-id-field", "sku"), "as a keyword")
	}
}

func TestANumericIdFieldIsNotAskedForWords(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	index := s.shopIndex("", `{"sku":1}`, `{"sku":2}`, `{"sku":3}`, `{"sku":4}`, `{"sku":5}`)
	s.load(baskets(1, "1 2"))
	s.ok("sync", "--products-index", index, "--products-id-field", "sku")
	s.load(baskets(2, "3 CUSTOM"), "--sync")
	assert.Equal(t, "2", s.entries("id", "1", "undefined", "--no-fallback"))
	assert.Contains(t, s.fails(1, "recommend", "undefined"), "neither the orders nor the catalogue")
}

func TestAnOftenReturnedPartnerDoesNotComeBackAsAFiller(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		orders := "order_id,sku,name,quantity\n8,BOOT,Boot,1\n8,WAX,Wax,1\n9,HAT,Hat,1\n"
		for order := range 5 {
			orders += fmt.Sprintf("%d,BOOT,Boot,1\n%[1]d,SOLE,Sole,1\n", order)
		}
		for order := range 3 {
			orders += fmt.Sprintf("%d,SOLE,Sole,-1\n", order)
		}
		s.load(orders, "--sync", "--fill")
		assert.Equal(t, "WAX HAT", s.entries("id", "BOOT"))
		assert.Equal(t, "WAX HAT", s.entries("id", "BOOT", "--file", s.file("orders.csv", orders)))
		assert.Equal(t, "WAX:1 HAT:0", s.listsIn(s.Products())["BOOT"])
		assert.Equal(t, "BOOT SOLE HAT", s.entries("id", "WAX"), "it still fills other lists")
	})
}
