package acceptance_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/testkit"
)

const (
	olist     = "data/olist_order_items_dataset.csv.gz"
	retail    = "data/online_retail.csv.gz"
	groceries = "data/groceries_long.csv.gz"
)

func reference(t *testing.T, arguments ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "python3", append([]string{testkit.Shared(t, "tools/reference.py")}, arguments...)...).Output()
	require.NoError(t, err)
	return string(output)
}

// checkPublicLists imports a public data set, and holds both engines to the reference.
func checkPublicLists(t *testing.T, s *shop, name, shards string, lines int, someCharges ...string) {
	t.Helper()
	path := testkit.Shared(t, name)
	s.ok("import", path, "--shards", shards, "--sync", "--engine", "builtin", "--ranking", "count")
	require.Equal(t, lines, s.count(s.OrderItems()))
	var charges []string
	for _, id := range s.ok("status").Get("charges").Array() {
		require.NotRegexp(t, `^\d{5}`, id.Str)
		charges = append(charges, id.Str)
	}
	require.Subset(t, charges, someCharges)
	want := make(map[string]string)
	for line := range strings.Lines(reference(t, append([]string{"shown", path}, charges...)...)) {
		want[gjson.Get(line, "product_id").Str] = spelt(gjson.Get(line, "recommendation_ids"))
	}
	for _, engine := range []string{"builtin", "transform"} {
		s.ok("sync", "--engine", engine)
		requireSameLists(t, want, s.lists(), engine)
	}
	// A late pair on one engine, and its return on the other.
	s.load(baskets(1, "late-a late-b"), "--sync", "--engine", "transform")
	require.Equal(t, "late-b:1", s.lists()["late-a"])
	s.load("order_id,product_id,quantity\n1,late-b,-1\n", "--sync", "--engine", "builtin")
	requireSameLists(t, want, s.lists(), "at the end")
}

// requireSameLists names one list that differs, where a diff would run to thousands.
func requireSameLists(t *testing.T, want, got map[string]string, when string) {
	t.Helper()
	for product, list := range want {
		require.Equal(t, list, got[product], "the list of %q, %s", product, when)
	}
	require.Len(t, got, len(want), when)
}

func TestPublicListsEqualTheReference(t *testing.T) {
	t.Parallel()
	t.Run("olist", func(t *testing.T) { checkPublicLists(t, elasticShop(t, ""), olist, "1", 112_650) })
	t.Run("retail", func(t *testing.T) { checkPublicLists(t, elasticShop(t, ""), retail, "3", 541_909, "DOT", "POST", "C2") })
}

func TestRecallOnPublicData(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		plain, gain float64
		catalogue   string
		tune        bool
	}{olist: {0.0621, 2.5, "data/olist_products_dataset.csv.gz", false}, retail: {0.1788, 1.13, "", true}, groceries: {0.3648, 1, "", false}} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			s, path := offlineShop(t), testkit.Shared(t, name)
			train := filepath.Join(s.dir, "train.csv")
			reference(t, "split", path, train)
			if test.catalogue != "" {
				s.env["RECS_CATALOG"] = testkit.Shared(t, test.catalogue)
			}
			recall := func() float64 {
				value, err := strconv.ParseFloat(strings.TrimSpace(reference(t, "recall", path, s.file("export", s.run("export", "--file", train).stdout))), 64)
				require.NoError(t, err)
				return value
			}
			rows, best := s.ok("evaluate", "--file", path).Get("rows"), recall()
			// The reference also expects charges and returned products to be found.
			tolerance := map[string]float64{retail: 0.004}[name] + 0.0001
			assert.InDelta(t, test.plain, rows.Get(`#(name="plain_counts").recall`).Num, tolerance)
			assert.InDelta(t, best, rows.Get(`#(name="count").recall`).Num, tolerance)
			assert.GreaterOrEqual(t, best, test.plain-tolerance)
			if test.tune {
				s.configure(s.ok("evaluate", "--file", train, "--tune").Get("config").Str)
				best = recall()
			}
			assert.GreaterOrEqual(t, best, test.gain*test.plain)
			if name == groceries {
				assert.Greater(t, rows.Get(`#(name="llr").coverage`).Num, 2*rows.Get(`#(name="count").coverage`).Num)
			}
		})
	}
}

func TestSharedOrderCases(t *testing.T) {
	t.Parallel()
	files, err := os.ReadDir(testkit.Shared(t, "cases/orders"))
	require.NoError(t, err)
	for _, file := range files {
		s, path := newShop(t), testkit.Shared(t, "cases/orders/"+file.Name())
		if flag, refused := map[string]string{"refuse-no-product.csv": "--column product", "refuse-ambiguous-dates.csv": "--date-format"}[file.Name()]; refused {
			assert.Contains(t, s.fails(1, "import", path), flag)
			assert.Contains(t, s.fails(1, "status"), "not installed")
			continue
		}
		s.fails(map[string]int{"two-bad-rows.csv": 3}[file.Name()], "import", path, "--sync")
		assert.Equal(t, "00417:3 HONEY/250:1 LÖFFEL.2:1", s.lists()["MUG-1"], file.Name())
	}
}

func TestSharedListCases(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		cases := testkit.Shared(t, "cases/lists")
		check := func(product, want string, files ...string) {
			for _, file := range files {
				s.ok("import", filepath.Join(cases, file), "--sync", "--source", product)
			}
			assert.Equal(t, want, s.lists()[product])
			assert.Equal(t, want, s.partners(product))
			if len(files) == 1 {
				assert.Equal(t, want, s.partners(product, "--file", filepath.Join(cases, files[0])))
			}
		}
		check("MUG", "TEA:2 ALBUM:1 BOX:1 PRAM:1", "charges.csv")
		assert.Len(t, s.lists(), 5, "charges have no list")
		check("LAMP", "BULB-OK:1", "night-1.csv", "night-2-credit-notes.csv")
		check("PHONE", "CASE-LARGE:2", "returned-together.csv")
	})
}

func TestSharedEventCases(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, name := range []string{"clicks.jsonl", "flume-envelope.json"} {
		assert.EqualValues(t, 11, s.ok("import", testkit.Shared(t, "cases/events/"+name)).Get("imported").Int())
		assert.JSONEq(t, `{"events":10,"visits":5,"customers":3,"searches":5,"zero_result_rate":0.4,"click_through_rate":0.4,"bounce_rate":0.6,"conversion_rate":0}`, s.ok("report", "overview").Raw)
		assert.Equal(t, "red mug:2 teapott:2 teapot:1", s.rows("searches"))
		assert.Equal(t, "color=Blue:1", s.rows("filters"))
		assert.Equal(t, "1:4 2:1", s.rows("pagination"))
		assert.Equal(t, "P1:2 P2:1", s.rows("products"))
		assert.Equal(t, "P1:false P2:true", spelt(s.ok("recently-viewed", "1", "--until", "2026-03-02T09:10:00Z").Get("products"), "id", "favourite"))
	}
}

func TestPublicEventsAndCatalogue(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for range 2 {
		s.ok("import", testkit.Shared(t, "data/bestbuy_clicks.jsonl.gz"))
		assert.JSONEq(t, `[42365,38024,40356,null]`, s.ok("report", "overview").Get("[events,customers,searches,zero_result_rate]").Raw)
	}
	assert.Equal(t, "dead island:2310 gears of war 3:2235 battlefield 3:1561", s.rows("searches", "--limit", "3"))
	assert.EqualValues(t, 2425, s.ok("report", "searches").Get("rows.1.clicks").Int())
	assert.Equal(t, "9854804:2966", s.rows("products", "--limit", "1"))

	s = newShop(t)
	for range 2 {
		assert.EqualValues(t, 473+3448, s.ok("import", testkit.Shared(t, "data/ubi_queries.jsonl.gz"), testkit.Shared(t, "data/ubi_events.jsonl.gz")).Get("imported").Int())
		assert.Equal(t, 473+3447, s.count(s.Events()))
		assert.InDelta(t, 6.0/84, s.ok("report", "overview").Get("zero_result_rate").Float(), 1e-9)
	}
	imported := s.ok("import", testkit.Shared(t, "data/olist_products_dataset.csv.gz"), testkit.Shared(t, "data/product_category_name_translation.csv.gz"))
	assert.Equal(t, "products:32951 categories:71", spelt(imported.Get("files"), "kind", "imported"))
	assert.EqualValues(t, 610, s.do("POST", "/"+s.Products()+"/_count", `{"query":{"bool":{"must_not":{"exists":{"field":"category"}}}}}`).Get("count").Int())
}
