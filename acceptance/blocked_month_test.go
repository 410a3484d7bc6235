package acceptance_test

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/retention"
)

func TestABlockedMonthHoldsUpNoOtherEvent(t *testing.T) {
	t.Parallel()
	const late = `{"query":"late","timestamp":"2021-05-06"}`
	s := newShop(t)
	s.load(`{"query":"old","timestamp":"2021-05-05"}`)
	s.block("2021.05", true)
	s.dataDir()

	web := s.serve()
	web.postTrusted(linesOf(late, view("1", "c", "A")))
	web.post(view("2", "c", "B"))
	eventually(t, "the others are indexed", func() bool { return s.rows("products") == "A:1 B:1" })
	s.awaitStatus("set aside 1 events")
	s.fails(exitFailed, "status")
	assert.Equal(t, "1", web.metric("recs_collector_set_aside_events"))
	assert.NotEqual(t, "0", web.metric("recs_collector_oldest_waiting_seconds"))
	assert.Equal(t, "degraded", web.get("/readyz").Get("status").Str)

	// An import and a replay meet the same refusal, and also go on.
	log := s.file("late.jsonl", linesOf(late, view("3", "c", "C")))
	assert.Contains(t, s.fails(exitRejected, "import", log), "takes no writes")
	assert.Contains(t, s.fails(exitRejected, "replay"), "takes no writes")
	assert.Equal(t, "A:1 B:1 C:1", s.rows("products"))

	web.end(syscall.SIGKILL)
	s.dropLeases()
	web = s.serve()
	s.block("2021.05", false)
	eventually(t, "the late event is indexed", func() bool { return s.rows("searches") == "late:1 old:1" })
	eventually(t, "all is well", func() bool { return s.run("status").code == 0 })
	assert.Equal(t, "ok", web.get("/readyz").Get("status").Str)
}

func TestABlockedMonthStopsNoImport(t *testing.T) {
	t.Parallel()
	const old = `{"type":"view","product_id":"A","timestamp":"2021-05-05"}` + "\n"
	s := newShop(t)
	s.load(old)
	s.block("2021.05", true)

	log := s.file("late.jsonl", "{bad\n"+strings.Repeat(old, 1000)+view("1", "c", "A"))
	assert.NotContains(t, s.fails(exitRejected, "import", "events", log), "stopped")
	s.ok("import", "products", s.file("products.csv", "sku,name,category\nA,Mug,Kitchen\n"))
	assert.Equal(t, "Kitchen:1", s.rows("categories"))
}

func TestDeletingPassesOverNoClosedOrBlockedMonth(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	importOfOrders := s.load(baskets(1, "A B")).Get("id").Str
	s.load(linesOf(
		`{"query":"closed","timestamp":"2021-04-05"}`,
		`{"query":"blocked","timestamp":"2021-05-05"}`,
		`{"query":"open","timestamp":"2021-06-05"}`,
	))
	s.closeMonth("2021.04")
	s.block("2021.05", true)

	assert.Contains(t, s.fails(exitFailed, "delete", "--yes", "--until", "2021-05-01"), "2021.04 is closed")
	assert.Contains(t, s.fails(exitFailed, "delete", "--yes", "--since", "2021-05-01"), "2021.05 takes no writes")
	assert.EqualValues(t, 2, s.ok("delete", "--yes", "--import", importOfOrders).Get("deleted").Int())
	assert.EqualValues(t, 1, s.ok("delete", "--yes", "--since", "2021-05-06").Get("deleted").Int())

	june := time.Date(2021, time.June, 1, 0, 0, 0, 0, time.UTC)
	dropped, err := retention.Expire(t.Context(), s.Shop(), june)
	require.NoError(t, err)
	assert.Equal(t, []string{"2021.04", "2021.05"}, dropped)
}

func TestAMonthThatCannotBeDroppedStaysInTheReports(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(linesOf(`{"query":"old","timestamp":"2021-05-05"}`, view("one", "c", "A"), view("two", "c", "B")))
	settings := "/" + s.EventsOf("2021.05") + "/_settings"
	s.do("PUT", settings, `{"index.blocks.read_only":true}`)
	defer s.do("PUT", settings, `{"index.blocks.read_only":false}`)

	_, err := retention.Expire(t.Context(), s.Shop().Impatient(), time.Now().AddDate(-1, 0, 0))
	require.ErrorIs(t, err, retention.ErrNotDropped)
	s.ok("sync")
	assert.Equal(t, "old:1", s.rows("searches"))
}

func TestForgetNamesTheIndicesThatItCannotWriteTo(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("order,sku,customer id\n1,A,gone-1\n")
	s.load(linesOf(
		`{"query":"a","customer_id":"gone-1","timestamp":"2021-04-05"}`,
		`{"query":"b","customer_id":"gone-1","timestamp":"2021-05-05"}`,
		`{"query":"c","customer_id":"gone-1","timestamp":"2021-06-05"}`,
		`{"query":"d","customer_id":"stays","timestamp":"2021-07-05"}`,
	))
	reopen := s.closeMonth("2021.04")
	s.block("2021.05", true)
	s.block("2021.07", true)

	assert.Contains(t, s.ok("customer", "gone-1").Get("unreached").Raw, "2021.04 is closed")
	said := s.fails(exitFailed, "forget", "gone-1")
	assert.Contains(t, said, "2021.04 is closed")
	assert.Contains(t, said, "2021.05 takes no writes")
	assert.NotContains(t, said, "2021.07")
	assertFields(t, `{"events.#":1,"order_lines.#":0}`, s.ok("customer", "gone-1"))

	reopen()
	s.block("2021.05", false)
	s.ok("forget", "gone-1")
	s.checkGone("gone-1")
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
