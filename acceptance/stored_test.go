package acceptance_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/events/archive"
	"recs/internal/store"
	"recs/internal/testkit"
)

var writeFixture = flag.Bool("write-fixture", false, "write testdata/format-N for a new format; never for a released one")

const (
	fixtureOrders = "order,sku,qty,date,customer id\n1,A,1,2026-03-02,7\n1,B,2,2026-03-02,7\n2,A,1,2026-03-03,gone\n2,C,1,2026-03-03,gone\n2,POST,1,2026-03-03,gone\n"
	fixtureEvents = `{"id":"e1","query":"Mug","hits":3,"customer_id":7,"timestamp":"2026-03-02T09:00:00Z"}
{"query":"mug","product_id":"B","customer_id":7,"timestamp":"2026-03-02T09:01:00Z"}
`
	fixtureConfig = "exclude-products: [POST]\npins: [{for: C, products: [B]}]\nevents: {keep: [device]}\n"
)

func TestWriteFixture(t *testing.T) {
	if !*writeFixture {
		t.Skip("only with -write-fixture")
	}
	s, dir := newShop(t), testkit.Root("testdata", fmt.Sprint("format-", store.Format))
	s.configure(fixtureConfig)
	s.load("sku,name,category\nA,Mug,1\nB,Tea,2\n")
	s.load("category_id,name\n2,Drinks\n")
	s.load(fixtureOrders)
	data := s.dataDir()
	web := s.serve()
	web.call("POST", "/v1/events", fixtureEvents, "User-Agent", "Mozilla/5.0")
	require.Zero(t, web.end(syscall.SIGTERM))
	s.ok("forget", "gone")
	s.ok("sync")

	var lines []string
	indices, err := s.Indices(t.Context(), s.Named("*"))
	require.NoError(t, err)
	for _, index := range indices {
		name, documents := strings.TrimPrefix(index.Name, s.Named("")), s.documents(index.Name)
		lines = append(lines, fmt.Sprintf(`{"index":%q,"mappings":%s}`, name, index.Mappings.Raw))
		for _, id := range slices.Sorted(maps.Keys(documents)) {
			lines = append(lines, fmt.Sprintf(`{"index":%q,"id":%q,"source":%s}`, name, id, documents[id].Raw))
		}
	}
	require.NoError(t, os.CopyFS(filepath.Join(dir, "archive"), os.DirFS(archive.Dir(data))))
	text := strings.NewReplacer(s.dir+"/", "", s.Prefix, "recs").Replace(strings.Join(lines, "\n") + "\n")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "indices.jsonl"), []byte(text), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "recs.yaml"), []byte(fixtureConfig), 0o600))
}

func TestFormat1Opens(t *testing.T) {
	t.Parallel()
	s, dir := newShop(t), testkit.Root("testdata", "format-1")
	stored, err := os.ReadFile(filepath.Join(dir, "indices.jsonl"))
	require.NoError(t, err)
	for line := range strings.Lines(string(stored)) {
		entry := gjson.Parse(line)
		if index := "/" + s.Named(entry.Get("index").Str); entry.Get("mappings").Exists() {
			s.do("PUT", index, `{"mappings":`+entry.Get("mappings").Raw+"}")
		} else {
			s.do("PUT", index+"/_doc/"+entry.Get("id").Str+"?refresh", entry.Get("source").Raw)
		}
	}
	check := func() {
		assert.Equal(t, "B:Tea:1 C::1", spelt(s.ok("recommend", "A", "--no-fallback").Get("recommendations"), "id", "name", "count"))
		assert.Equal(t, "B:pinned A:bought_together", spelt(s.ok("recommend", "C").Get("recommendations"), "id", "source"))
		assert.Equal(t, "mug:1", s.rows("searches", "--where", "category=Drinks"))
		assert.Equal(t, []int{5, 2, 1}, []int{s.count(s.OrderItems()), s.count(s.Events()), s.count(s.Visits())})
		assert.NotContains(t, fmt.Sprint(s.documents(s.OrderItems())), "gone")
	}
	check()
	// The same records must get the same ids and keys as they did then.
	s.env["RECS_CONFIG"] = filepath.Join(dir, "recs.yaml")
	s.ok("setup")
	s.load(fixtureOrders)
	assert.EqualValues(t, 2, s.ok("replay", filepath.Join(dir, "archive")).Get("read").Int())
	assert.Zero(t, s.ok("sync").Get("changed").Int())
	check()

	s.do("PUT", "/"+s.State()+"/_doc/installation", `{"format":2}`)
	assert.Contains(t, s.fails(1, "recommend", "A"), "upgrade recs")
}

// TestReadmeExamplesRun runs every line of the README's shell blocks that begins with "recs" and ends by itself.
func TestReadmeExamplesRun(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	readme, err := os.ReadFile(testkit.Root("README.md"))
	require.NoError(t, err)
	export, err := os.ReadFile(testkit.Root("testdata", "orders", "shopify.csv"))
	require.NoError(t, err)
	s.file("orders_export.csv", string(export))
	s.file("clicks/2026-03-02.jsonl", `{"query":"air fryer","hits":0}`)
	index := s.ownIndex("", "")
	s.do("PUT", "/"+index+"/_doc/1", `{"sku":"POT"}`)
	var printed string
	inShell := false
	for line := range strings.Lines(string(readme)) {
		if strings.HasPrefix(line, "```") {
			inShell = line == "```sh\n"
		}
		if inShell && strings.HasPrefix(line, "recs ") && !strings.HasPrefix(line, "recs serve") {
			output, err := s.command("sh", "-c", strings.Replace(line, "-index shop", "-index "+index, 1)).CombinedOutput()
			require.NoError(t, err, "%s%s", line, output)
			printed += string(output)
		}
	}
	assert.Contains(t, printed, "Oolong")
	assert.Contains(t, printed, "air fryer")
	assert.Equal(t, "0042:2 CUP/2:1", s.listsIn(index)["1"])
}
