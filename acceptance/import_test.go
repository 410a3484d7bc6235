package acceptance_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"

	"recs/internal/testkit"
)

func TestOverlappingImportsDuplicateNothing(t *testing.T) {
	t.Parallel()
	const (
		first     = "order,sku,qty\n1,A,1\n1,A,1\n1,B,1\n"
		reordered = "qty;sku;order\n1;B;1\n1;A;1\n1;C;1\n"
	)
	s := newShop(t)
	s.load(first)
	assertFields(t, `{"read":3,"imported":3,"rejected":0}`, s.load(first))
	require.Zero(t, s.runWith(t.Context(), reordered, "import", "-").code)
	assert.Equal(t, 4, s.count(s.OrderItems()))

	assert.EqualValues(t, 2, s.load("order,sku\n1,A\n1,C\n", "--replace", "--sync").Get("removed").Int())
	s.load("order,sku\n1,A\n1,D\n", "--source", "outlet", "--sync")
	assert.Equal(t, "C:1 D:1", s.lists()["A"])
	assert.Equal(t, "A:1", s.lists()["C"])
}

func TestShopExportStoresNoBuyerAndALaterOneCancels(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	export := shopifyExport(t)
	s.load("sku,title\nPOT,Catalogue pot\n")
	s.load(export, "--sync", "--keep", "Shipping Country")
	assert.Equal(t, "0042:2 CUP/2:1", s.lists()["POT"])

	stored := s.do("GET", "/"+s.Named("*")+"/_search?size=100", "").Raw
	assert.NotContains(t, stored, "example.org")
	assert.NotContains(t, stored, "Buyer One")
	assert.Contains(t, stored, `"Shipping Country":"DE"`)
	products := s.documents(s.Products())
	assert.Equal(t, "Catalogue pot", products["POT"].Get("name").Str)
	assert.Equal(t, "Oolong", products["0042"].Get("name").Str)

	s.load(strings.Replace(export, "paid", "refunded", 1), "--sync")
	assert.Equal(t, "0042:1", s.lists()["POT"])
}

func TestImportSurvivesAFlakyProxy(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	orders := s.generateOrders(4000)
	proxy := s.proxied()
	proxy.Set(testkit.Flaky(5))
	imported := s.ok("import", orders).Get("imported").Int()
	assert.EqualValues(t, imported, s.count(s.OrderItems()))
	assert.Greater(t, imported, int64(10_000))

	proxy.Set(testkit.FailItemsWith("poison", http.StatusBadRequest, "document_parsing_exception"))
	poisoned := s.file("p.csv", baskets(1, "A poison B"))
	assert.Contains(t, s.fails(exitRejected, "import", poisoned), "line 3: the cluster refused it")

	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.ContentLength > 100_000 {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
			return
		}
		next.ServeHTTP(w, r)
	})
	s.ok("import", orders, "--source", "again")
	const besideThePoison = 2
	assert.EqualValues(t, 2*imported+besideThePoison, s.count(s.OrderItems()))
}

func TestReplaceTakesAWholeCatalogue(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	s.load(`[{"id":"A","title":"Mug","tags":["red"],"_id":"x"},{"id":"B","title":"Tea"}]`)
	assert.Equal(t, map[string]string{"A": "B:1", "B": "A:1"}, s.listsIn(s.Products()))
	assert.Equal(t, "red", s.documents(s.Products())["A"].Get("tags.0").Str)

	empty := s.file("none.csv", "sku,name\n")
	assert.Contains(t, s.fails(exitFailed, "import", "products", empty, "--replace"), "nothing was dropped")
	s.load("sku,name\nA,Cup\n", "--replace")
	assert.Equal(t, 1, s.count(s.Products()))
}

func TestKindsAreInferredAndOrdersNeverPassForACatalogue(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	kindByContent := map[string]string{
		"Name,Email,Lineitem sku\n#1,a@example.org,A\n":   "orders",
		`{"id":1,"line_items":[{"sku":"A"}]}`:             "orders",
		"sku,name,qty\nA,Mug,3\n":                         "products",
		"ID,Name,Category ID\nA,Mug,3\n":                  "products",
		"Category ID,Name,Family,Remarks\n3,Mugs,Home,\n": "categories",
		"shop_id,name\n3,Teahouse\n":                      "shops",
		`[{"type":"view","sku":"A"}]`:                     "events",
	}
	for content, kind := range kindByContent {
		assert.Equal(t, kind, s.load(content, "--dry-run").Get("files.0.kind").Str, content)
	}

	ordersWithAnUnknownColumn := []string{
		"Vorgang,sku,name,E-Mail\n1,A,Mug,a@example.org\n",
		"Vorgang,sku,name,qty,date\n1,A,Mug,1,2026-03-02\n",
	}
	for _, content := range ordersWithAnUnknownColumn {
		assert.Contains(t, s.fails(exitFailed, "import", s.file("o.csv", content)), "no order column")
	}
}

func TestAFolderImportNamesWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	logs := []string{"clicks.log", "clicks.2026-03-02.gz", "clicks.log.old", "FlumeData.1425291200000"}
	for _, name := range logs {
		s.file("logs/"+name, `{"query":"`+name+`"}`)
	}
	unfinished := s.file("logs/clicks.log.tmp", `{"query":`)

	result := s.run("import", filepath.Join(s.dir, "logs"), "--dry-run", "--json")
	require.Zero(t, result.code, result.stderr)
	assert.EqualValues(t, len(logs), gjson.Get(result.stdout, "imported").Int())
	const reason = "it may be half written; name it to import it"
	assert.Equal(t, unfinished+":"+reason, spelt(gjson.Get(result.stdout, "left_out"), "name", "reason"))
	assert.Contains(t, result.stderr, "Left out "+unfinished+": "+reason)
}

func TestTheTenthExportIsReadAfterTheNinth(t *testing.T) {
	t.Parallel()
	const header = "order,sku,financial status\n"
	s := newShop(t)
	ninth := s.file("exports/export_9.csv", header+"1,A,paid\n1,B,paid\n2,A,paid\n2,C,paid\n")
	tenth := s.file("exports/export_10.csv", header+"1,A,refunded\n1,B,refunded\n")

	s.ok("import", filepath.Dir(ninth), "--sync")
	assert.Equal(t, "C:1", s.lists()["A"], "as a folder")
	s.ok("import", tenth, ninth, "--sync")
	assert.Equal(t, "C:1", s.lists()["A"], "as a shell sorts them")
}

func TestAWorkbookRowOverTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	row := []string{"1", "A"}
	for range 160 {
		row = append(row, strings.Repeat("x", excelize.TotalCellChars))
	}
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]string{"order", "sku"}))
	require.NoError(t, book.SetSheetRow("Sheet1", "A2", &row))
	path := filepath.Join(s.dir, "orders.xlsx")
	require.NoError(t, book.SaveAs(path))

	said := s.fails(exitFailed, "import", path, "--dry-run")
	assert.Contains(t, said, "row 2: it is longer than the limit of 1 MiB")
}

func TestAFieldKeptTwiceIsStoredOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.configure("events: {keep: [device]}")
	s.load(`{"query":"mug","device":"phone"}`, "--keep", "device")
	assert.Equal(t, "mug:1", s.rows("searches", "--where", "extra.device=phone"))
}
