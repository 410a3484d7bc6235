package acceptance_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/events/retention"
	"recs/internal/testkit"
)

const airFryer = `{"query": "air fryer", "hits": 0}` + "\n"

// post sends events as anyone can, and expects them to be taken.
func (v *service) post(body string, headers ...string) response {
	v.t.Helper()
	reply := v.call("POST", "/v1/events", body, headers...)
	require.Equal(v.t, http.StatusOK, reply.status, reply.text)
	return reply
}

func (v *service) postTrusted(body string) {
	v.t.Helper()
	v.post(body, "Authorization", "Bearer "+adminToken)
}

func (v *service) metric(name string) string {
	v.t.Helper()
	_, rest, _ := strings.Cut(v.admin("/metrics").text, "\n"+name+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func (v *service) drain() {
	v.t.Helper()
	eventually(v.t, "the queue is empty", func() bool { return v.metric("recs_collector_backlog_bytes") == "0" })
}

func (v *service) drainAndStop() {
	v.t.Helper()
	v.drain()
	require.Zero(v.t, v.end(syscall.SIGTERM), v.stderr.String())
}

func (s *shop) block(partition string, blocked bool) {
	s.do("PUT", "/"+s.EventsOf(partition)+"/_settings", fmt.Sprintf(`{"index.blocks.write":%t}`, blocked))
}

func TestRecordsWithNeitherIDNorTimeAreEachAnEvent(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	assert.Zero(t, s.load(strings.Repeat(airFryer, 500)).Get("repeats").Int())
	assert.Equal(t, "air fryer:500", s.rows("zero-results"))

	grown := s.load(strings.Repeat(airFryer, 520))
	assert.JSONEq(t, `[520,500]`, grown.Get("[imported,repeats]").Raw)

	s.dataDir()
	web := s.serve()
	for range 50 {
		web.post(airFryer)
	}
	web.drainAndStop()
	s.ok("replay")
	assert.Equal(t, "air fryer:570", s.rows("zero-results"))
}

func TestAnIDCountsWithinItsSession(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	var log strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&log, `{"id":%d,"session_id":"s%d","type":"cart"}`+"\n", i%5, i/5)
	}
	s.load(log.String())
	assert.Equal(t, 5000, s.count(s.Events()))
	assert.Contains(t, s.run("import", s.file("again.jsonl", log.String())).stdout, "5000 were repeats")
	assert.Equal(t, 5000, s.count(s.Events()))
}

func TestReplayUnderAnotherMappingDoublesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.dataDir()
	web := s.serve()
	web.post(`{"id":"1","sid":"a","query":"mug","at":1}` + "\n" + `{"id":"2","sid":"a","query":"mug","at":2}`)
	web.drainAndStop()
	assert.Equal(t, "mug:2", s.rows("searches"))

	s.configure("events: {fields: {session_id: sid, timestamp: at}}")
	s.ok("replay")
	assert.Equal(t, 2, s.count(s.Events()))
	assert.Equal(t, "mug:1", s.rows("searches"))
}

// closeMonth leaves no closed index behind, which a teardown would not find.
func (s *shop) closeMonth(partition string) (reopen func()) {
	index := "/" + s.EventsOf(partition)
	s.t.Cleanup(func() { assert.NoError(s.t, s.DeleteIndex(context.Background(), s.EventsOf(partition))) })
	s.do("POST", index+"/_close", "")
	return func() { s.do("POST", index+"/_open", "") }
}

func TestABlockedMonthHoldsUpNoOtherEvent(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"query":"old","timestamp":"2021-05-05"}`)
	s.block("2021.05", true)
	s.dataDir()
	late := `{"query":"late","timestamp":"2021-05-06"}`

	web := s.serve()
	web.postTrusted(late + "\n" + view("1", "c", "A"))
	web.post(view("2", "c", "B"))
	eventually(t, "the others are indexed", func() bool { return s.rows("products") == "A:1 B:1" })
	eventually(t, "status shows it", func() bool { return strings.Contains(s.run("status").stdout, "set aside 1 events") })
	s.fails(1, "status")
	assert.Equal(t, "1", web.metric("recs_collector_set_aside_events"))
	assert.NotEqual(t, "0", web.metric("recs_collector_oldest_waiting_seconds"))
	assert.Equal(t, "degraded", web.call("GET", "/readyz", "").Get("status").Str)

	// An import and a replay meet the same refusal, and also go on.
	assert.Contains(t, s.fails(3, "import", s.file("late.jsonl", late+"\n"+view("3", "c", "C"))), "takes no writes")
	assert.Contains(t, s.fails(3, "replay"), "takes no writes")
	assert.Equal(t, "A:1 B:1 C:1", s.rows("products"))

	web.end(syscall.SIGKILL)
	s.dropLeases()
	web = s.serve()
	s.block("2021.05", false)
	eventually(t, "the late event is indexed", func() bool { return s.rows("searches") == "late:1 old:1" })
	eventually(t, "all is well", func() bool { return s.run("status").code == 0 })
	assert.Equal(t, "ok", web.call("GET", "/readyz", "").Get("status").Str)
}

func TestAnEventThatHasWaitedLongIsTrouble(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	s.dataDir()
	s.file("data/queue/events-1.jsonl", `{"recs":1,"received":"2026-03-02T09:00:00.000Z","event":{"query":"mug"}}`+"\n")
	proxy := s.proxied()
	proxy.Set(testkit.FailItems(func(item string) (int, string) {
		if strings.Contains(item, "mug") {
			return http.StatusTooManyRequests, "rejected_execution_exception"
		}
		return 0, ""
	}))
	web := s.serve()
	eventually(t, "status shows it", func() bool { return strings.Contains(s.run("status").stdout, "have waited") })
	assert.Equal(t, http.StatusServiceUnavailable, web.call("GET", "/readyz", "").status)

	proxy.Set(nil)
	eventually(t, "it is ready", func() bool { return web.call("GET", "/readyz", "").status == http.StatusOK })
}

func TestStatusNoticesRecordsThatStopArriving(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("order,sku,date\n1,A," + time.Now().Add(-72*time.Hour).Format(time.RFC3339))
	s.load(view("1", "c", "A") + "\n" + `{"query":"wild","timestamp":"2038-01-01"}`)
	s.ok("status", "--max-age", "4d")
	stale := s.run("status", "--max-age", "2d")
	assert.Equal(t, 1, stale.code)
	assert.Contains(t, stale.stdout, "the newest order is 72h")
	assert.NotContains(t, stale.stdout, "newest event is")
	assert.WithinDuration(t, time.Now(), s.ok("status").Get("newest_event").Time(), 5*time.Minute)
}

func TestServeLogsASyncThatCannotSignIn(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.proxied().Set(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusUnauthorized) })
	web := s.serve("--sync")
	eventually(t, "an error is logged", func() bool {
		_, log, _ := strings.Cut(web.stderr.String(), "\n")
		return strings.Contains(gjson.Get(log, `..#(level=="error").error`).Str, "401")
	})
}

func TestFollowGoesOnPastARefusedEvent(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	s.proxied().Set(testkit.FailItems(func(item string) (int, string) {
		if strings.Contains(item, "poison") {
			return http.StatusBadRequest, "mapper_parsing_exception"
		}
		return 0, ""
	}))
	log := s.file("clicks.log", view("1", "c", "A")+"\n"+view("2", "c", "poison")+"\n"+view("3", "c", "B")+"\n")
	follower := s.start("import", "events", log, "--follow")
	eventually(t, "its neighbours are in", func() bool { return s.rows("products") == "A:1 B:1" })
	assert.Equal(t, 3, follower.end(syscall.SIGTERM))

	rejects, err := filepath.Glob(filepath.Join(s.dir, "recs-rejects-*"))
	require.NoError(t, err)
	require.Len(t, rejects, 1)
	kept, err := os.ReadFile(rejects[0])
	require.NoError(t, err)
	assert.Equal(t, "poison", gjson.GetBytes(kept, "record.product_id").Str)
}

func TestARejectsFolderThatCannotBeWrittenLosesNoGoodRow(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.env["RECS_REJECTS_DIR"] = filepath.Join(s.file("a-file", ""), "below")
	s.env["TMPDIR"] = s.dir
	orders := s.file("orders.csv", baskets(1, strings.Fields(strings.Repeat("A ", 49))...)+",B\n")
	importing := s.start("import", orders)
	require.Error(t, importing.Wait())
	assert.Equal(t, 3, importing.ProcessState.ExitCode())
	assert.Contains(t, importing.stderr.String(), "rejected rows are in "+filepath.Join(s.dir, "recs-rejects-"))
	assert.Equal(t, 49, s.count(s.OrderItems()))
}

func TestTwoClustersWithOnePrefixShareNoDataFolder(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	first := s.env["RECS_URL"]
	s.serve().drainAndStop()

	s.env["RECS_URL"] = "http://127.0.0.1:1"
	other := s.serve()
	other.post(`{"query":"for the other cluster"}`)
	other.end(syscall.SIGKILL)

	// The first cluster is known again under another address.
	s.env["RECS_URL"] = first
	s.proxied()
	web := s.serve()
	web.post(`{"query":"mine"}`)
	web.drainAndStop()
	assert.Equal(t, "mine:1", s.rows("searches"))
	collectors := s.ok("collectors").Get("collectors").Array()
	require.Len(t, collectors, 1)
	assert.Equal(t, filepath.Join(s.dir, ".local/share/recs", s.Prefix), collectors[0].Get("folder").Str)
}

func TestADeleteThatWasCutShortIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"query":"doomed","timestamp":"2026-03-02"}` + "\n" + `{"query":"kept","timestamp":"2026-04-02"}`)
	deleting := []string{"delete", "events", "--until", "2026-04-01", "--yes"}
	proxy := s.proxied()
	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/_bulk") {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		next.ServeHTTP(w, r)
	})
	cutShort := s.start(deleting...)
	eventually(t, "the event is gone", func() bool { return s.count(s.Events()) == 1 })
	assert.Equal(t, 1, cutShort.end(syscall.SIGTERM))
	proxy.Set(nil)

	assert.Contains(t, s.ok("report", "searches").Get("note").Str, "cut short")
	s.fails(1, "status")
	assert.True(t, s.ok(deleting...).Get("resumed").Bool())
	assert.Equal(t, "kept:1", s.rows("searches"))
	s.ok("status")
}

func TestDeletedAndExpiredEventsStayGone(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.dataDir()
	web := s.serve()
	web.postTrusted(`{"query":"expired","timestamp":"2021-05-05"}` + "\n" + `{"query":"deleted","timestamp":"2026-03-02"}` +
		"\n" + `{"query":"kept"}`)
	eventually(t, "all are indexed", func() bool { return s.run("report", "searches").code == 0 && s.count(s.Events()) == 3 })
	s.ok("delete", "events", "--since", "2026-03-01", "--until", "2026-04-01", "--yes")
	for range 2 {
		// The queue's file is delivered from its start after each kill.
		web.end(syscall.SIGKILL)
		s.dropLeases()
		web = s.serve("--retention", fmt.Sprint(time.Now().Year()-2022, "y"))
		web.drain()
		eventually(t, "only one is left", func() bool { return s.rows("searches") == "kept:1" })
	}
	web.postTrusted(`{"query":"sent later","timestamp":"2026-03-02"}`)
	web.drainAndStop()

	assert.EqualValues(t, 2, s.ok("replay").Get("deleted").Int())
	assert.Equal(t, "kept:1 sent later:1", s.rows("searches"))
	s.ok("replay", "--restore-deleted")
	assert.Equal(t, "deleted:1 expired:1 kept:1 sent later:1", s.rows("searches"))
}

func TestPositionsCountTheClicksOfTheSelectedSearches(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"query_id":"q","query":"mug"}
{"query_id":"q","product_id":"A","position":1}
{"query_id":"q","product_id":"A","position":1}
{"query_id":"q","product_id":"B","position":3}
{"query_id":"other","product_id":"C","position":1}`)
	for where, want := range map[string]string{
		"position=3": "1:1:2 3:1:1", "query=mug": "1:1:2 3:1:1", "position=1": "1:2:3 3:1:1",
	} {
		rows := s.ok("report", "positions", "--where", where).Get("rows")
		assert.Equal(t, want, spelt(rows, "key", "count", "clicks"), where)
	}
}

func TestAFieldKeptTwiceIsStoredOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.configure("events: {keep: [device]}")
	s.load(`{"query":"mug","device":"phone"}`, "--keep", "device")
	assert.Equal(t, "mug:1", s.rows("searches", "--where", "extra.device=phone"))
}

func TestDeletingPassesOverNoClosedOrBlockedMonth(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	orders := s.load(baskets(1, "A B")).Get("id").Str
	s.load(`{"query":"closed","timestamp":"2021-04-05"}
		{"query":"blocked","timestamp":"2021-05-05"}
		{"query":"open","timestamp":"2021-06-05"}`)
	s.closeMonth("2021.04")
	s.block("2021.05", true)

	assert.Contains(t, s.fails(1, "delete", "--yes", "--until", "2021-05-01"), "2021.04 is closed")
	assert.Contains(t, s.fails(1, "delete", "--yes", "--since", "2021-05-01"), "2021.05 takes no writes")
	assert.EqualValues(t, 2, s.ok("delete", "--yes", "--import", orders).Get("deleted").Int())
	assert.EqualValues(t, 1, s.ok("delete", "--yes", "--since", "2021-05-06").Get("deleted").Int())

	dropped, err := retention.Expire(t.Context(), s.Shop(), time.Date(2021, 6, 1, 0, 0, 0, 0, time.UTC))
	require.NoError(t, err)
	assert.Equal(t, []string{"2021.04", "2021.05"}, dropped)
}

func TestAnUpgradeWaitsForAClosedMonth(t *testing.T) {
	t.Parallel()
	s, _ := busyShop(t)
	reopen := s.closeMonth("2026.03")
	assert.Contains(t, s.fails(1, "setup"), "2026.03 is closed")
	installed, err := s.Shop().Installation.Load(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 1, installed.Format, "the older build can still use it")

	reopen()
	s.ok("setup")
	assert.NotContains(t, s.everythingInTheCluster(), "example.org")
}

func TestABlockedMonthStopsNoImport(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	const old = `{"type":"view","product_id":"A","timestamp":"2021-05-05"}` + "\n"
	s.load(old)
	s.block("2021.05", true)

	log := s.file("late.jsonl", "{bad\n"+strings.Repeat(old, 1000)+view("1", "c", "A"))
	assert.NotContains(t, s.fails(3, "import", "events", log), "stopped")
	s.ok("import", "products", s.file("products.csv", "sku,name,category\nA,Mug,Kitchen\n"))
	assert.Equal(t, "Kitchen:1", s.rows("categories"))
}
