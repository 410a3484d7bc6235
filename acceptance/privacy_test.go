package acceptance_test

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/archive"
	"recs/internal/privacy/guard"
	"recs/internal/storage"
)

func (s *shop) everythingInTheCluster() string {
	s.t.Helper()
	indices, err := s.Indices(s.t.Context(), s.Named("*"))
	require.NoError(s.t, err)
	var all strings.Builder
	for _, index := range indices {
		for id, source := range s.documents(index.Name) {
			fmt.Fprintln(&all, index.Name, id, source.Raw)
		}
	}
	return all.String()
}

// filesWith lists the files under a folder that hold a text.
func (s *shop) filesWith(dir, text string) (paths []string) {
	// A running collector may remove a file while the folder is walked.
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), text) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// checkGone expects some texts to be neither in the cluster nor under the data folder.
func (s *shop) checkGone(texts ...string) {
	s.t.Helper()
	stored := s.everythingInTheCluster()
	for _, text := range texts {
		assert.Zero(s.t, strings.Count(stored, text), "the cluster holds %s", text)
		assert.Empty(s.t, s.filesWith(filepath.Join(s.dir, "data"), text))
	}
}

func TestForgetErasesACustomerForGood(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.dataDir()
		orders := "order,sku,customer id,note\n1,A,gone-1,secret wish\n1,B,gone-1,\n2,A,stays,\n"
		events := `{"customer_id":"gone-1","query":"secret wish","timestamp":"2026-03-02"}` + "\n" + view("k", "stays", "A")
		s.load(orders, "--sync", "--keep", "note")
		web := s.serve()
		web.post(events)
		web.drainAndStop()
		web = s.serve()
		web.post(view("open", "gone-1", "B"))
		web.drain()

		const counts = "[events,order_lines,archive_events,unreached]"
		assert.JSONEq(t, `[2,2,2,[]]`, s.ok("forget", "gone-1", "--dry-run").Get(counts).Raw)
		held := s.ok("customer", "gone-1")
		assert.Equal(t, "A B", spelt(held.Get("order_lines"), "product_id"))
		assert.Equal(t, "secret wish", held.Get("archived.0.event.query").Str)
		assert.Len(t, held.Get("events").Array(), 2)

		assert.JSONEq(t, `[2,2,2,[]]`, s.ok("forget", "gone-1").Get(counts).Raw)
		s.checkGone("gone-1", "secret wish")

		web.post(events)
		web.drainAndStop()
		s.load(events)
		s.load(orders, "--sync", "--keep", "note")
		s.ok("replay")
		s.checkGone("gone-1", "secret wish")
		assert.Contains(t, s.everythingInTheCluster(), "stays")
		assert.Equal(t, "B:1", s.lists()["A"])
		assert.True(t, s.ok("customer", "gone-1").Get("forgotten").Bool())
	})
}

func TestForgetReachesEveryCollectorOrFails(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	s.configure("events: {fields: {customer_id: who}}")
	collect := func(name string) *service {
		web := s.serve("--data-dir", filepath.Join(s.dir, "data", name))
		web.post(`{"who":"gone-1","query":"mug"}` + "\n" + `{"who":"stays","query":"tea"}`)
		web.drain()
		return web
	}
	collect("running")
	collect("killed").end(syscall.SIGKILL)
	collect("moved").drainAndStop()
	s.dropLeases()
	moved := filepath.Join(s.dir, "data", "elsewhere")
	require.NoError(t, os.Rename(filepath.Join(s.dir, "data", "moved"), moved))
	files, err := archive.List(moved)
	require.NoError(t, err)
	owner := os.Getuid()
	if owner == 0 {
		owner = 65534
		require.NoError(t, os.Chown(files[0].Path, owner, owner))
	}

	// This machine's configuration need not be the collectors'.
	s.configure("")
	assert.Contains(t, s.fails(1, "forget", "gone-1"), "recs collectors remove")
	assert.Equal(t, []string{files[0].Path}, s.filesWith(s.dir+"/data", "gone-1"))

	assert.Empty(t, s.ok("forget", "gone-1", "--data-dir", moved).Get("unreached").Array())
	s.checkGone("gone-1")
	assert.Len(t, s.filesWith(moved, "stays"), 1)
	rewritten, err := os.Stat(files[0].Path)
	require.NoError(t, err)
	assert.EqualValues(t, owner, rewritten.Sys().(*syscall.Stat_t).Uid)

	s.fails(1, "forget", "someone else")
	s.ok("collectors", "remove", s.ok("collectors").Get(`collectors.#(folder%"*moved").id`).Str)
	s.ok("forget", "someone else")
}

func TestACollectorThatWasAwayScrubsItsFilesOnItsReturn(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	url := s.env["RECS_URL"]
	dir := filepath.Join(s.dir, "data")
	s.env["RECS_URL"] = "http://127.0.0.1:1"
	web := s.serve("--data-dir", dir)
	web.post(view("1", "gone-1", "A") + "\n" + view("2", "stays", "B"))
	web.end(syscall.SIGKILL)

	s.env["RECS_URL"] = url
	s.ok("forget", "gone-1")
	s.serve("--data-dir", dir).drain()
	eventually(t, "its files are scrubbed", func() bool { return s.filesWith(dir, "gone-1") == nil })
	assert.Equal(t, 1, s.count(s.Events()))
}

// forgetDuring forgets a customer while an import's first write to an index is on its way to the cluster.
func forgetDuring(t *testing.T, s *shop, customer, marker, file string) {
	held, release := make(chan struct{}), make(chan struct{})
	var once sync.Once
	direct := s.env["RECS_URL"]
	s.proxied().Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/_bulk") && strings.Contains(describeWrite(t, r), marker) {
			once.Do(func() { close(held) })
			<-release
		}
		next.ServeHTTP(w, r)
	})
	importing := s.start("import", file)
	<-held
	s.env["RECS_URL"] = direct
	forgetting := s.start("forget", customer)
	time.AfterFunc(3*time.Second, func() { close(release) })
	require.NoError(t, forgetting.Wait(), forgetting.stderr.String())
	s.checkGone(customer)
	require.NoError(t, importing.Wait(), importing.stderr.String())
	s.checkGone(customer)
}

func TestAnImportUnderWayDoesNotUndoForget(t *testing.T) {
	t.Parallel()
	var events strings.Builder
	for i := range 200 {
		events.WriteString(view(fmt.Sprint(i), "gone-1", "A") + "\n")
	}
	events.WriteString(view("kept", "stays", "A"))

	t.Run("events", func(t *testing.T) {
		t.Parallel()
		s := newShop(t)
		forgetDuring(t, s, "gone-1", "gone-1", s.file("events.jsonl", events.String()))
		assert.Equal(t, "A:1", s.rows("products"))
	})
	t.Run("orders", func(t *testing.T) {
		t.Parallel()
		s := newShop(t)
		forgetDuring(t, s, "gone-1", "gone-1", s.file("orders.csv", "order,sku,customer id\n1,A,gone-1\n"))
		assert.Equal(t, 1, s.count(s.OrderItems()))
	})
	t.Run("products", func(t *testing.T) {
		t.Parallel()
		s := newShop(t)
		s.load(events.String())
		forgetDuring(t, s, "gone-1", "gone-1", s.file("products.csv", "sku,name,category\nA,Mug,Kitchen\n"))
		assert.Equal(t, "Kitchen:1", s.rows("categories"))
	})
}

func TestForgettingAnExcludedCustomerKeepsTheirOrdersOut(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.configure("exclude-customers: [staff-1, staff-2]")
		orders := "order,sku,customer id\n1,A,staff-1\n1,TEST,staff-1\n2,A,7\n2,B,7\n"
		s.load(orders, "--sync")
		s.ok("forget", "staff-1")
		s.checkGone("staff-1")
		s.ok("sync")
		assert.Equal(t, "B:1", s.lists()["A"])

		s.load(orders, "--sync")
		assert.Equal(t, "B:1", s.lists()["A"])
		assert.JSONEq(t, `["staff-2"]`, s.ok("status").Get("settings.exclude_customers").Raw)
		s.checkGone("staff-1")
	})
}

func TestAddressesAreNeverStoredInClear(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	orders := "order,sku,customer id\n1,A,Ada@example.org\n1,B,Ada@example.org\n"
	for order := range 1100 {
		orders += fmt.Sprintf("n%d,C,%d\n", order, order)
	}
	s.load(orders+"2,A,bob@example.org\n2,TEST,bob@example.org\n", "--sync", "--exclude-customers", "Bob@example.org")
	assert.Equal(t, "B:1", s.lists()["A"])
	assert.Equal(t, "7", s.ok("customer", "7").Get("order_lines.0.customer_id").Str)

	s.load(view("1", "ada@example.org", "A"))
	s.dataDir()
	s.configure("events: {url: {query: [q]}}")
	web := s.serve()
	web.post(view("2", "ADA@example.org", "B") + "\n" + `{"query":"order of Cy@example.org"}` + "\n" +
		`{"url":"/search?q=cy%40example.org"}`)
	web.drainAndStop()
	s.checkGone("example.org")

	assert.Equal(t, "[email]:1 order of [email]:1", s.rows("searches"))
	assert.Equal(t, "B A", spelt(s.ok("recently-viewed", "ada@example.org").Get("products"), "id"))
	const counts = "[events,order_lines,archive_events]"
	assert.JSONEq(t, `[2,2,1]`, s.ok("forget", "Ada@Example.org").Get(counts).Raw)
	assert.Zero(t, s.load(view("1", "ada@example.org", "A")).Get("repeats").Int())
	assert.Empty(t, s.rows("products"))
}

func TestForgetNamesTheIndicesThatItCannotWriteTo(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("order,sku,customer id\n1,A,gone-1\n")
	s.load(`{"query":"a","customer_id":"gone-1","timestamp":"2021-04-05"}
		{"query":"b","customer_id":"gone-1","timestamp":"2021-05-05"}
		{"query":"c","customer_id":"gone-1","timestamp":"2021-06-05"}
		{"query":"d","customer_id":"stays","timestamp":"2021-07-05"}`)
	reopen := s.closeMonth("2021.04")
	s.block("2021.05", true)
	s.block("2021.07", true)

	assert.Contains(t, s.ok("customer", "gone-1").Get("unreached").Raw, "2021.04 is closed")
	said := s.fails(1, "forget", "gone-1")
	assert.Contains(t, said, "2021.04 is closed")
	assert.Contains(t, said, "2021.05 takes no writes")
	assert.NotContains(t, said, "2021.07")
	assert.JSONEq(t, `[1,0]`, s.ok("customer", "gone-1").Get("[events.#,order_lines.#]").Raw)

	reopen()
	s.block("2021.05", false)
	s.ok("forget", "gone-1")
	s.checkGone("gone-1")
}

func TestACollectorThatOutlivesATeardownTakesUpTheNewKey(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	joined, err := guard.Join(t.Context(), s.Shop(), "collector")
	require.NoError(t, err)
	defer joined.Close(t.Context())
	s.ok("teardown", "--yes")
	s.ok("setup")

	require.NoError(t, joined.Confirm(t.Context()))
	const address = "ada@example.org"
	assert.Equal(t, s.ok("customer", address).Get("stored_as").Str, joined.Tombstones().Key.Pseudonym(address))
	writers, err := s.Shop().Writers.Load(t.Context())
	require.NoError(t, err)
	assert.Len(t, writers.ByID, 1, "an erasure waits for it")
}

func TestAWriterThatWasStruckOffErasesWhatItLetThroughAlsoAtASecondTry(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(view("1", "gone-1", "A"))
	shop := s.Shop()
	joined, err := guard.Join(t.Context(), shop, "collector")
	require.NoError(t, err)
	defer joined.Close(t.Context())
	require.NoError(t, shop.Writers.Save(t.Context(), storage.Writers{}))
	_, err = shop.Tombstones.Update(t.Context(), func(stored *storage.Tombstones) { stored.Forget("gone-1", false) })
	require.NoError(t, err)

	err = shop.Leases.Hold(t.Context(), storage.Lease{Job: storage.SummaryJob}, func(ctx context.Context) error {
		impatient, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
		defer cancel()
		return joined.Confirm(impatient)
	})
	require.Error(t, err)
	require.NoError(t, joined.Confirm(t.Context()))
	s.checkGone("gone-1")
}

func TestASessionThatIsAnAddressIsDisguised(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"query":"mug","session_id":"Ada@example.org"}`)
	web := s.serve()
	web.call("POST", "/v1/events", `[{"query":"tea","session_id":"ada@example.org"},{"query":"pot","session_id":"bo@example.org"}]`)
	web.drainAndStop()
	assert.JSONEq(t, `[3,2]`, s.ok("report", "overview").Get("[events,visits]").Raw)
	assert.NotContains(t, s.everythingInTheCluster(), "example.org")
}

func TestTeardownTakesAClosedMonthToo(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"query":"mug","timestamp":"2026-03-02T09:00:00Z"}`)
	for month := range s.do("GET", "/"+s.EventsOf("2026*"), "").Map() {
		s.do("POST", "/"+month+"/_close", "")
	}
	assert.Contains(t, s.ok("teardown", "--yes").Raw, s.EventsOf("2026"))
	assert.Empty(t, s.do("GET", "/"+s.Events()+"?expand_wildcards=all", "").Map())
}
