package acceptance_test

import (
	"context"
	"fmt"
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
	"recs/internal/testkit"
)

func TestForgetErasesACustomerForGood(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		const orders = "order,sku,customer id,note\n1,A,gone-1,secret wish\n1,B,gone-1,\n2,A,stays,\n"
		events := linesOf(
			`{"customer_id":"gone-1","query":"secret wish","timestamp":"2026-03-02"}`,
			view("k", "stays", "A"),
		)
		s.dataDir()
		s.load(orders, "--sync", "--keep", "note")
		// One event ends up in a closed file of the archive, and one in the file that is still open.
		web := s.serve()
		web.post(events)
		web.drainAndStop()
		web = s.serve()
		web.post(view("open", "gone-1", "B"))
		web.drain()

		const counts = `{"events":2,"order_lines":2,"archive_events":2,"unreached":[]}`
		assertFields(t, counts, s.ok("forget", "gone-1", "--dry-run"))
		held := s.ok("customer", "gone-1")
		assert.Equal(t, "A B", spelt(held.Get("order_lines"), "product_id"))
		assert.Equal(t, "secret wish", held.Get("archived.0.event.query").Str)
		assert.Len(t, held.Get("events").Array(), 2)

		assertFields(t, counts, s.ok("forget", "gone-1"))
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

// giveAway gives a file to another user if the tests run as root, and returns its owner.
func giveAway(t *testing.T, path string) int {
	const nobody = 65534
	if os.Getuid() != 0 {
		return os.Getuid()
	}
	require.NoError(t, os.Chown(path, nobody, nobody))
	return nobody
}

func ownerOf(t *testing.T, path string) int {
	var status syscall.Stat_t
	require.NoError(t, syscall.Stat(path, &status))
	return int(status.Uid)
}

func TestForgetReachesEveryCollectorOrFails(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	s.configure("events: {fields: {customer_id: who}}")
	data := filepath.Join(s.dir, "data")
	collect := func(folder string) *service {
		web := s.serve("--data-dir", filepath.Join(data, folder))
		web.post(linesOf(`{"who":"gone-1","query":"mug"}`, `{"who":"stays","query":"tea"}`))
		web.drain()
		return web
	}
	collect("running")
	collect("killed").end(syscall.SIGKILL)
	collect("moved").drainAndStop()
	s.dropLeases()
	elsewhere := filepath.Join(data, "elsewhere")
	require.NoError(t, os.Rename(filepath.Join(data, "moved"), elsewhere))
	files, err := archive.List(elsewhere)
	require.NoError(t, err)
	movedFile := files[0].Path
	owner := giveAway(t, movedFile)

	// This machine's configuration need not be the collectors'.
	s.configure("")
	assert.Contains(t, s.fails(exitFailed, "forget", "gone-1"), "recs collectors remove")
	assert.Equal(t, []string{movedFile}, s.filesWith(data, "gone-1"))

	assert.Empty(t, s.ok("forget", "gone-1", "--data-dir", elsewhere).Get("unreached").Array())
	s.checkGone("gone-1")
	assert.Len(t, s.filesWith(elsewhere, "stays"), 1)
	assert.Equal(t, owner, ownerOf(t, movedFile))

	s.fails(exitFailed, "forget", "someone else")
	movedCollector := s.ok("collectors").Get(`collectors.#(folder%"*moved").id`).Str
	s.ok("collectors", "remove", movedCollector)
	s.ok("forget", "someone else")
}

func TestACollectorThatWasAwayScrubsItsFilesOnItsReturn(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	url := s.env["RECS_URL"]
	dir := filepath.Join(s.dir, "data")
	s.env["RECS_URL"] = testkit.DeadURL(t)
	web := s.serve("--data-dir", dir)
	web.post(linesOf(view("1", "gone-1", "A"), view("2", "stays", "B")))
	web.end(syscall.SIGKILL)

	s.env["RECS_URL"] = url
	s.ok("forget", "gone-1")
	s.serve("--data-dir", dir).drain()
	eventually(t, "its files are scrubbed", func() bool { return len(s.filesWith(dir, "gone-1")) == 0 })
	assert.Equal(t, 1, s.count(s.Events()))
}

// forgetDuringImport forgets a customer while an import's first write that names them is on its way to the cluster.
func forgetDuringImport(t *testing.T, s *shop, customer, file string) {
	held := make(chan struct{})
	noteHeld := sync.OnceFunc(func() { close(held) })
	release := make(chan struct{})
	direct := s.env["RECS_URL"]
	s.proxied().Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/_bulk") && strings.Contains(describeWrite(t, r), customer) {
			noteHeld()
			<-release
		}
		next.ServeHTTP(w, r)
	})
	importing := s.start("import", file)
	<-held

	s.env["RECS_URL"] = direct
	forgetting := s.start("forget", customer)
	// A forget that did not wait for the import would be over by then.
	time.AfterFunc(3*time.Second, func() { close(release) })
	require.NoError(t, forgetting.Wait(), forgetting.stderr.String())
	s.checkGone(customer)
	require.NoError(t, importing.Wait(), importing.stderr.String())
	s.checkGone(customer)
}

func TestAnImportUnderWayDoesNotUndoForget(t *testing.T) {
	t.Parallel()
	var views []string
	for i := range 200 {
		views = append(views, view(fmt.Sprint(i), "gone-1", "A"))
	}
	views = append(views, view("kept", "stays", "A"))
	events := linesOf(views...)

	t.Run("events", func(t *testing.T) {
		t.Parallel()
		s := newShop(t)
		forgetDuringImport(t, s, "gone-1", s.file("events.jsonl", events))
		assert.Equal(t, "A:1", s.rows("products"))
	})
	t.Run("orders", func(t *testing.T) {
		t.Parallel()
		s := newShop(t)
		forgetDuringImport(t, s, "gone-1", s.file("orders.csv", "order,sku,customer id\n1,A,gone-1\n"))
		assert.Equal(t, 1, s.count(s.OrderItems()))
	})
	t.Run("products", func(t *testing.T) {
		t.Parallel()
		s := newShop(t)
		s.load(events)
		forgetDuringImport(t, s, "gone-1", s.file("products.csv", "sku,name,category\nA,Mug,Kitchen\n"))
		assert.Equal(t, "Kitchen:1", s.rows("categories"))
	})
}

func TestForgettingAnExcludedCustomerKeepsTheirOrdersOut(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		const orders = "order,sku,customer id\n1,A,staff-1\n1,TEST,staff-1\n2,A,7\n2,B,7\n"
		s.configure("exclude-customers: [staff-1, staff-2]")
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

func TestAWriterThatWasStruckOffErasesWhatItLetThroughAlsoAtASecondTry(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(view("1", "gone-1", "A"))
	stored := s.Shop()
	writer, err := guard.Join(t.Context(), stored, "collector")
	require.NoError(t, err)
	defer writer.Close(t.Context())

	// An erasure has taken the writer for dead, and has not waited for it.
	require.NoError(t, stored.Writers.Save(t.Context(), storage.Writers{}))
	_, err = stored.Tombstones.Update(t.Context(), func(tombstones *storage.Tombstones) {
		tombstones.Forget("gone-1", false)
	})
	require.NoError(t, err)

	// The first try fails, since the lease that it needs is taken.
	err = stored.Leases.Hold(t.Context(), storage.Lease{Job: storage.SummaryJob}, func(ctx context.Context) error {
		impatient, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
		defer cancel()
		return writer.Confirm(impatient)
	})
	require.Error(t, err)

	require.NoError(t, writer.Confirm(t.Context()))
	s.checkGone("gone-1")
}
