package acceptance_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/testkit"
)

// The public order files, in the shared folder.
const (
	olist     = "data/olist_order_items_dataset.csv.gz"
	retail    = "data/online_retail.csv.gz"
	groceries = "data/groceries_long.csv.gz"

	olistCatalogue = "data/olist_products_dataset.csv.gz"
)

type publicOrders struct {
	file        string
	shards      string
	lines       int
	someCharges []string
}

func TestPublicListsEqualTheReference(t *testing.T) {
	t.Parallel()
	// These take turns, since each is heavy on the node.
	t.Run("olist", func(t *testing.T) {
		checkPublicLists(t, publicOrders{file: olist, shards: "1", lines: 112_650})
	})
	t.Run("retail", func(t *testing.T) {
		charges := []string{"DOT", "POST", "C2"}
		checkPublicLists(t, publicOrders{file: retail, shards: "3", lines: 541_909, someCharges: charges})
	})
}

// checkPublicLists imports a public data set, and holds both engines to the reference.
func checkPublicLists(t *testing.T, orders publicOrders) {
	s := elasticShop(t, "")
	path := testkit.Shared(t, orders.file)
	s.ok("import", path, "--shards", orders.shards, "--sync", "--engine", "builtin", "--ranking", "count")
	require.Equal(t, orders.lines, s.count(s.OrderItems()))

	var charges []string
	for _, id := range s.ok("status").Get("charges").Array() {
		require.NotRegexp(t, `^\d{5}`, id.Str)
		charges = append(charges, id.Str)
	}
	require.Subset(t, charges, orders.someCharges)

	want := referenceLists(t, path, charges)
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

func referenceLists(t *testing.T, orders string, charges []string) map[string]string {
	lists := make(map[string]string)
	for line := range strings.Lines(cachedReference(t, with([]string{"shown", orders}, charges...)...)) {
		lists[gjson.Get(line, "product_id").Str] = spelt(gjson.Get(line, "recommendation_ids"))
	}
	return lists
}

// requireSameLists names one list that differs, where a diff would run to thousands.
func requireSameLists(t *testing.T, want, got map[string]string, when string) {
	t.Helper()
	for product, list := range want {
		require.Equal(t, list, got[product], "the list of %q, %s", product, when)
	}
	require.Len(t, got, len(want), when)
}

type recallCase struct {
	orders, catalogue string
	// plainRecall is the reference's, for plain counts.
	plainRecall float64
	// tolerance is wider where there are charges and returned products, which the reference expects to be found.
	tolerance float64
	// leastGain is the multiple of plainRecall that recs must reach, after tuning if tune is set.
	leastGain float64
	tune      bool
	// leastByTask has the recall that the defaults must reach, by the path of its rows in an evaluation.
	leastByTask map[string]float64
	// llrDoublesCoverage is set where a few staples fill the lists of plain counts.
	llrDoublesCoverage bool
}

func TestRecallOnPublicData(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("this needs no cluster, but takes half a minute")
	}
	cases := []recallCase{
		{orders: olist, catalogue: olistCatalogue, plainRecall: 0.0621, tolerance: 0.0001, leastGain: 2.5},
		{
			orders:      retail,
			plainRecall: 0.1788,
			tolerance:   0.0041,
			leastGain:   1.13,
			tune:        true,
			leastByTask: map[string]float64{
				"rows": 0.205, "carts.rows": 0.29, "carts_with_customer.rows": 0.315, "next_orders.rows": 0.3,
			},
		},
		{orders: groceries, plainRecall: 0.3648, tolerance: 0.0001, leastGain: 1, llrDoublesCoverage: true},
	}
	for _, c := range cases {
		t.Run(filepath.Base(c.orders), func(t *testing.T) { checkRecall(t, c) })
	}
}

func checkRecall(t *testing.T, c recallCase) {
	s := offlineShop(t)
	orders := testkit.Shared(t, c.orders)
	train := filepath.Join(s.dir, "train.csv")
	reference(t, "split", orders, train)
	if c.catalogue != "" {
		s.env["RECS_CATALOG"] = testkit.Shared(t, c.catalogue)
	}
	recallOfExport := func() float64 {
		export := s.file("export", s.run("export", "--file", train).stdout)
		recall, err := strconv.ParseFloat(strings.TrimSpace(cachedReference(t, "recall", orders, export)), 64)
		require.NoError(t, err)
		return recall
	}

	report := s.ok("evaluate", "--file", orders)
	for task, least := range c.leastByTask {
		assert.GreaterOrEqual(t, report.Get(task+`.#(name="auto").recall`).Num, least, task)
	}
	evaluated := report.Get("rows")
	recall := recallOfExport()
	assert.InDelta(t, c.plainRecall, evaluated.Get(`#(name="plain_counts").recall`).Num, c.tolerance)
	assert.InDelta(t, recall, evaluated.Get(`#(name="auto").recall`).Num, c.tolerance)
	assert.GreaterOrEqual(t, recall, c.plainRecall-c.tolerance)

	if c.tune {
		s.configure(s.ok("evaluate", "--file", train, "--tune").Get("config").Str)
		recall = recallOfExport()
	}
	assert.GreaterOrEqual(t, recall, c.leastGain*c.plainRecall)

	if c.llrDoublesCoverage {
		ofCount := evaluated.Get(`#(name="count").coverage`).Num
		assert.Greater(t, evaluated.Get(`#(name="llr").coverage`).Num, 2*ofCount)
	}
}

func TestPublicEventsAndCatalogue(t *testing.T) {
	t.Parallel()
	t.Run("Best Buy's clicks", checkBestBuyClicks)
	t.Run("UBI's events and Olist's catalogue", checkUBIAndOlistCatalogue)
}

func checkBestBuyClicks(t *testing.T) {
	s := newShop(t)
	for range 2 {
		s.ok("import", testkit.Shared(t, "data/bestbuy_clicks.jsonl.gz"))
		const overview = `{"events":42365,"customers":38024,"searches":40356,"zero_result_rate":null}`
		assertFields(t, overview, s.report("overview"))
	}
	assert.Equal(t, "dead island:2310 gears of war 3:2235 battlefield 3:1561", s.rows("searches", "--limit", "3"))
	assert.EqualValues(t, 2425, s.report("searches").Get("rows.1.clicks").Int())
	assert.Equal(t, "9854804:2966", s.rows("products", "--limit", "1"))
}

func checkUBIAndOlistCatalogue(t *testing.T) {
	const queries, events, repeatedEvents = 473, 3448, 1
	s := newShop(t)
	queriesFile := testkit.Shared(t, "data/ubi_queries.jsonl.gz")
	eventsFile := testkit.Shared(t, "data/ubi_events.jsonl.gz")
	for range 2 {
		assert.EqualValues(t, queries+events, s.ok("import", queriesFile, eventsFile).Get("imported").Int())
		assert.Equal(t, queries+events-repeatedEvents, s.count(s.Events()))
		assert.InDelta(t, 6.0/84, s.report("overview").Get("zero_result_rate").Float(), 1e-9)
	}
	fixes := s.report("fix-first").Get("rows")
	assert.Equal(t, "bacl soun wirel wirelese wirelress wirels", spelt(fixes, "key"))
	assert.Equal(t, "wireless earbuds", fixes.Get("5.searched_next.0.key").Str)

	categoriesFile := testkit.Shared(t, "data/product_category_name_translation.csv.gz")
	imported := s.ok("import", testkit.Shared(t, olistCatalogue), categoriesFile)
	assert.Equal(t, "products:32951 categories:71", spelt(imported.Get("files"), "kind", "imported"))
	const withNoCategory = `{"query":{"bool":{"must_not":{"exists":{"field":"category"}}}}}`
	assert.EqualValues(t, 610, s.do("POST", "/"+s.Products()+"/_count", withNoCategory).Get("count").Int())
}
