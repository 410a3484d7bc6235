package acceptance_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/storage"
	"recs/internal/testkit"
)

// fixtureOrders are those that the fixture format-1 was made from.
const fixtureOrders = `order,sku,qty,date,customer id
1,A,1,2026-03-02,7
1,B,2,2026-03-02,7
2,A,1,2026-03-03,gone
2,C,1,2026-03-03,gone
2,POST,1,2026-03-03,gone
`

// restore loads the indices of a fixture that an older build wrote, and returns the fixture's folder.
func (s *shop) restore(fixture string) string {
	dir := testkit.Root("testdata", fixture)
	for line := range strings.Lines(contentOf(s.t, filepath.Join(dir, "indices.jsonl"))) {
		entry := gjson.Parse(line)
		index := "/" + s.Named(entry.Get("index").Str)
		if entry.Get("mappings").Exists() {
			s.do("PUT", index, `{"mappings":`+entry.Get("mappings").Raw+"}")
		} else {
			s.do("PUT", index+"/_doc/"+url.PathEscape(entry.Get("id").Str), entry.Get("source").Raw)
		}
	}
	require.NoError(s.t, s.Refresh(s.t.Context(), s.Named("*")))
	return dir
}

func TestFormat1Opens(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	dir := s.restore("format-1")
	check := func() {
		assert.Equal(t, "B:Tea:1 C::1", spelt(s.recommended("A", "--no-fallback"), "id", "name", "count"))
		assert.Equal(t, "B:pinned A:bought_together", spelt(s.recommended("C"), "id", "source"))
		assert.Equal(t, "mug:1", s.rows("searches", "--where", "category=Drinks"))
		assert.Equal(t, 5, s.count(s.OrderItems()))
		assert.Equal(t, 2, s.count(s.Events()))
		assert.Equal(t, 1, s.count(s.Visits()))
		assert.NotContains(t, fmt.Sprint(s.documents(s.OrderItems())), "gone")
	}
	check()
	assert.Equal(t, "count", s.documents(s.State())["settings"].Get("ranking").Str, "an upgrade reorders no list")

	// The same records must get the same ids and keys as they did then.
	s.env["RECS_CONFIG"] = filepath.Join(dir, "recs.yaml")
	s.ok("setup")
	s.load(fixtureOrders)
	assert.EqualValues(t, 2, s.ok("replay", filepath.Join(dir, "archive")).Get("read").Int())
	assert.EqualValues(t, 1, s.ok("sync").Get("changed").Int(), "only the pin is new to the documents")
	check()

	s.do("PUT", "/"+s.State()+"/_doc/installation", fmt.Sprintf(`{"format":%d}`, storage.Format+1))
	assert.Contains(t, s.fails(exitFailed, "recommend", "A"), "upgrade recs")
}

// busyShop is what format 1 left of a shop with ids of every kind, addresses, tombstones and a killed collector.
func busyShop(t *testing.T) (s *shop, dir string) {
	s = newShop(t)
	dir = s.restore("format-1-busy")
	s.env["RECS_CONFIG"] = filepath.Join(dir, "recs.yaml")
	require.NoError(t, os.CopyFS(s.dataDir(), os.DirFS(filepath.Join(dir, "data"))))
	return s, dir
}

// checkBusyShop expects the queued event to be indexed, and nothing to be doubled by importing or replaying again.
func checkBusyShop(t *testing.T, s *shop, dir string) {
	check := func() {
		t.Helper()
		assertFields(t, `{"events":15,"visits":13,"searches":10,"customers":2}`, s.report("overview"))
		assert.Equal(t, "air fryer:1 spoon:1 write to [email]:1", s.rows("zero-results"))
		assert.Equal(t, "queued:1 tea:1", s.rows("customer-searches", "--where", "customer=ada@example.org"))
		assert.Equal(t, 6, s.count(s.OrderItems()))
		assert.Equal(t, "B:2", s.lists()["A"], "the excluded customer's order stays out")
		assert.Equal(t, "B:pinned", spelt(s.recommended("C", "--limit", "1"), "id", "source"))
		assert.NotContains(t, s.everythingInTheCluster(), "example.org")
		s.checkGone(`"gone"`)
	}
	s.serve().drainAndStop()
	s.ok("sync")
	check()

	assert.EqualValues(t, 10, s.ok("import", filepath.Join(dir, "files", "events.jsonl")).Get("repeats").Int())
	s.ok("import", filepath.Join(dir, "files", "orders.csv"), "--column", "customer=mail", "--sync")
	assert.EqualValues(t, 5, s.ok("replay").Get("read").Int())
	check()
}

func TestACollectorUpgradesFormat1AndDeliversItsQueue(t *testing.T) {
	t.Parallel()
	s, dir := busyShop(t)
	checkBusyShop(t, s, dir)
}

func TestAnUpgradeWaitsForAClosedMonth(t *testing.T) {
	t.Parallel()
	s, _ := busyShop(t)
	reopen := s.closeMonth("2026.03")
	assert.Contains(t, s.fails(exitFailed, "setup"), "2026.03 is closed")
	installed, err := s.Shop().Installation.Load(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 1, installed.Format, "the older build can still use it")

	reopen()
	s.ok("setup")
	assert.NotContains(t, s.everythingInTheCluster(), "example.org")
}

func TestAnUpgradeKilledAtEachWriteEndsWhole(t *testing.T) {
	t.Parallel()
	const killedBySignal = -1
	s, dir := busyShop(t)
	proxy := s.proxied()
	var earlierWrites sync.Map
	kills := 0
	for {
		var victim atomic.Pointer[process]
		proxy.Set(killAfterANewWrite(t, &earlierWrites, &victim))
		// Any command upgrades first.
		upgrading := s.start("report", "overview")
		victim.Store(upgrading)
		code := upgrading.awaitExit()
		if code == 0 {
			break
		}
		require.Equal(t, killedBySignal, code, upgrading.stderr.String())
		kills++
		s.dropLeases()
	}
	proxy.Set(nil)
	assert.Greater(t, kills, 20)
	checkBusyShop(t, s, dir)
}

// killAfterANewWrite kills a process once the cluster has carried out the first write that no earlier run made.
func killAfterANewWrite(t *testing.T, earlierWrites *sync.Map, victim *atomic.Pointer[process]) testkit.Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		write := describeWrite(t, r)
		_, isRepeat := earlierWrites.LoadOrStore(write, true)
		if write == "" || isRepeat {
			next.ServeHTTP(w, r)
			return
		}
		next.ServeHTTP(httptest.NewRecorder(), r)
		eventually(t, "the process is known", func() bool { return victim.Load() != nil })
		_ = victim.Load().Process.Kill()
	}
}

// varying is what differs between two runs that make the same change: times, versions and drawn keys.
var varying = regexp.MustCompile(`\d{13}|"(if_seq_no|checksum)":\d+|"(generation|at|[a-z_]+_at|key)":"[^"]*"`)

// describeWrite is the same for two requests that make the same change, and empty for a read or a lease.
func describeWrite(t *testing.T, r *http.Request) string {
	isWrite := r.Method == http.MethodPut || strings.HasSuffix(r.URL.Path, "_bulk")
	if !isWrite || strings.Contains(r.URL.Path, "lease-") {
		return ""
	}
	body, err := io.ReadAll(r.Body)
	assert.NoError(t, err)
	r.Body = io.NopCloser(bytes.NewReader(body))
	lines := strings.Split(varying.ReplaceAllString(string(body), ""), "\n")
	slices.Sort(lines)
	return r.URL.Path + strings.Join(lines, "")
}
