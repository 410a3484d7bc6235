package acceptance_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/ops/sample"
	"recs/internal/testkit"
)

func (s *shop) generate(name string, write func(io.Writer)) string {
	path := filepath.Join(s.dir, name)
	require.NoError(s.t, sample.WriteFile(path, write))
	return path
}

var sampleShop = sample.Shop{Seed: 3, Products: 300, End: time.Now(), Days: 60}

func (s *shop) generateOrders(orders int) string {
	return s.generate("orders.csv", func(out io.Writer) { sampleShop.WriteOrders(out, 0, orders) })
}

func TestOverlappingImportsDuplicateNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	first := "order,sku,qty\n1,A,1\n1,A,1\n1,B,1\n"
	s.load(first)
	assert.JSONEq(t, `[3,3,0]`, s.load(first).Get("[read,imported,rejected]").Raw)
	require.Zero(t, s.runWith(t.Context(), "qty;sku;order\n1;B;1\n1;A;1\n1;C;1\n", "import", "-").code)
	assert.Equal(t, 4, s.count(s.OrderItems()))

	assert.EqualValues(t, 2, s.load("order,sku\n1,A\n1,C\n", "--replace", "--sync").Get("removed").Int())
	s.load("order,sku\n1,A\n1,D\n", "--source", "outlet", "--sync")
	assert.Equal(t, "C:1 D:1", s.lists()["A"])
	assert.Equal(t, "A:1", s.lists()["C"])
}

func TestShopExportStoresNoBuyerAndALaterOneCancels(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	export, err := os.ReadFile(testkit.Root("testdata", "orders", "shopify.csv"))
	require.NoError(t, err)
	s.load("sku,title\nPOT,Catalogue pot\n")
	s.load(string(export), "--sync", "--keep", "Shipping Country")
	assert.Equal(t, "0042:2 CUP/2:1", s.lists()["POT"])
	stored := s.do("GET", "/"+s.Named("*")+"/_search?size=100", "").Raw
	assert.NotContains(t, stored, "example.org")
	assert.NotContains(t, stored, "Buyer One")
	assert.Contains(t, stored, `"Shipping Country":"DE"`)
	assert.Equal(t, "Catalogue pot", s.documents(s.Products())["POT"].Get("name").Str)
	assert.Equal(t, "Oolong", s.documents(s.Products())["0042"].Get("name").Str)

	s.load(strings.Replace(string(export), "paid", "refunded", 1), "--sync")
	assert.Equal(t, "0042:1", s.lists()["POT"])
}

func TestRejectsCanBeMendedAndImported(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	result := s.run("import", "--json", s.file("o.csv", "order;sku;qty;status\n1;=A;1;odd\n1;=A;two;\n;B;1;\n1;C;1;;stray\n"))
	require.Equal(t, 3, result.code, result.stderr)
	assert.JSONEq(t, `[4,1,3]`, gjson.Get(result.stdout, "[read,imported,rejected]").Raw)
	assert.Contains(t, result.stderr, "line 3: \"two\"")
	assert.Contains(t, result.stderr, `"odd" is unknown`)

	path := gjson.Get(result.stdout, "files.0.rejects_file").Str
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode())
	rejects, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(rejects), ";'=A;")
	s.load(strings.NewReplacer(";two;", ";2;", ";;B;", ";1;B;", ";stray", "").Replace(string(rejects)), "--sync")
	assert.Equal(t, 4, s.count(s.OrderItems()), "a mended row does not replace its twin")
	assert.Equal(t, "B:1 C:1", s.lists()["=A"])

	assert.Contains(t, s.fails(1, "import", s.file("bad.csv", "order,sku,qty\n"+strings.Repeat("9,A,many\n", 50_000))), "of the first 1000 rows")
}

func TestImportSurvivesAFlakyProxy(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	proxy := s.proxied()
	proxy.Set(testkit.Flaky(5))
	imported := s.ok("import", s.generateOrders(4000)).Get("imported").Int()
	assert.EqualValues(t, imported, s.count(s.OrderItems()))
	assert.Greater(t, imported, int64(10_000))

	proxy.Set(testkit.FailItems(func(lines string) (int, string) {
		return map[bool]int{true: http.StatusBadRequest}[strings.Contains(lines, "poison")], "document_parsing_exception"
	}))
	assert.Contains(t, s.fails(3, "import", s.file("p.csv", baskets(1, "A poison B"))), "line 3: the cluster refused it")

	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.ContentLength > 100_000 {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
			return
		}
		next.ServeHTTP(w, r)
	})
	s.ok("import", s.generateOrders(4000), "--source", "again")
	assert.EqualValues(t, 2*imported+2, s.count(s.OrderItems()))
}

func TestDeleteTakesAnImportOut(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("order,sku,date\n1,A,2026-01-05\n1,B,2026-01-05\n2,A,2026-02-05\n2,C,2026-02-05\n")
	bad := s.load("order,sku,description\n3,A,Mug\n3,JUNK,Junk\n", "--sync").Get("id").Str
	assert.Equal(t, bad, s.ok("status").Get("imports.0.id").Str)
	assert.Contains(t, s.fails(1, "delete", "--import", bad), "2 order lines")
	assert.Contains(t, s.fails(1, "delete", "--import", "nonesuch"), "no import")
	s.fails(2, "delete", "--yes")
	assert.EqualValues(t, 2, s.ok("delete", "--import", bad, "--yes").Get("deleted").Int())
	s.ok("delete", "orders", "--since", "2026-02-01", "--yes")
	s.ok("sync")
	assert.Equal(t, map[string]string{"A": "B:1", "B": "A:1"}, s.lists())
	assert.Equal(t, 1, s.count(s.Orders()))
	assert.NotContains(t, s.run("export").stdout, "JUNK")
}

func TestReplaceTakesAWholeCatalogue(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	s.load(`[{"id":"A","title":"Mug","tags":["red"],"_id":"x"},{"id":"B","title":"Tea"}]`)
	assert.Equal(t, map[string]string{"A": "B:1", "B": "A:1"}, s.listsIn(s.Products()))
	assert.Equal(t, "red", s.documents(s.Products())["A"].Get("tags.0").Str)
	assert.Contains(t, s.fails(1, "import", "products", s.file("none.csv", "sku,name\n"), "--replace"), "nothing was dropped")
	s.load("sku,name\nA,Cup\n", "--replace")
	assert.Equal(t, 1, s.count(s.Products()))
}

func TestMistakesGetOneClearMessage(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	defer refusing.Close()
	orders := s.file("o.csv", baskets(1, "A B"))
	for _, test := range []struct {
		code      int
		want      string
		arguments []string
	}{
		{1, "cannot reach the cluster at http://127.0.0.1:1", []string{"status", "--url", "http://me:hunter2@127.0.0.1:1"}},
		{1, "refused the credentials", []string{"import", orders, "--url", refusing.URL, "--api-key", "hunter2"}},
		{2, "must look like", []string{"status", "--url", "me:hunter2@host"}},
		{1, "there is no file nope.csv", []string{"import", "nope.csv"}},
		{1, `"Z" is in neither`, []string{"recommend", "Z", "--file", orders}},
		{1, "--column order=NAME", []string{"import", s.file("v.csv", "Vorgang,sku\n1,A\n1,B\n")}},
		{1, "equally good", []string{"import", s.file("w.csv", "order no,order number,sku\n1,2,A\n")}},
		{1, "--encoding", []string{"import", s.file("x.csv", "order,sku\n1,L\xf6ffel\n")}},
		{2, "unknown flag", []string{"sync", "--fast"}},
		{2, "unknown command", []string{"synch"}},
		{2, "needs a file", []string{"import"}},
		{2, "--ranking", []string{"sync", "--ranking", "best"}},
		{2, "--prefix", []string{"status", "--prefix", "*"}},
		{2, "the reports are", []string{"report", "weather"}},
		{2, "is not a setting", []string{"status", "--config", s.file("c.yaml", "urll: x")}},
		{2, "invalid keys", []string{"status", "--config", s.file("d.yaml", "events: {kep: [a]}")}},
	} {
		message := s.fails(test.code, test.arguments...)
		assert.Contains(t, message, test.want)
		assert.Equal(t, 1, strings.Count(message, "recs: "), message)
		assert.NotContains(t, message, "hunter2")
	}
}

func TestFlagsBeatVariablesWhichBeatTheFile(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	orders := s.file("o.csv", baskets(1, "A 00417 B C D"))
	listed := func(flags ...string) string {
		return spelt(s.ok(append([]string{"recommend", "A", "--file", orders}, flags...)...).Get("recommendations"), "id")
	}
	s.configure("limit: 1\nhide: [00417]\n")
	assert.Equal(t, "B", listed())
	s.env["RECS_LIMIT"] = "2"
	assert.Equal(t, "B C", listed())
	assert.Equal(t, "B C D", listed("--limit", "3"))
	assert.Contains(t, s.run("import", orders, "--dry-run").stdout, fmt.Sprintf(`{"order_id":"1","product_id":%q`, "00417"))
}

func TestKindsAreInferredAndOrdersNeverPassForACatalogue(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	for content, kind := range map[string]string{
		"Name,Email,Lineitem sku\n#1,a@example.org,A\n":   "orders",
		`{"id":1,"line_items":[{"sku":"A"}]}`:             "orders",
		"sku,name,qty\nA,Mug,3\n":                         "products",
		"ID,Name,Category ID\nA,Mug,3\n":                  "products",
		"Category ID,Name,Family,Remarks\n3,Mugs,Home,\n": "categories",
		"shop_id,name\n3,Teahouse\n":                      "shops",
		`[{"type":"view","sku":"A"}]`:                     "events",
	} {
		assert.Equal(t, kind, s.load(content, "--dry-run").Get("files.0.kind").Str, content)
	}
	for _, content := range []string{"Vorgang,sku,name,E-Mail\n1,A,Mug,a@example.org\n", "Vorgang,sku,name,qty,date\n1,A,Mug,1,2026-03-02\n"} {
		assert.Contains(t, s.fails(1, "import", s.file("o.csv", content)), "no order column")
	}
}
