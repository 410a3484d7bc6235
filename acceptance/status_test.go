package acceptance_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"recs/internal/testkit"
)

// awaitStatus waits until `recs status` prints a text.
func (s *shop) awaitStatus(text string) {
	s.t.Helper()
	eventually(s.t, "status shows "+text, func() bool { return strings.Contains(s.run("status").stdout, text) })
}

func TestAnEventThatHasWaitedLongIsTrouble(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.ok("setup")
	s.dataDir()
	const queuedLongAgo = `{"recs":1,"received":"2026-03-02T09:00:00.000Z","event":{"query":"mug"}}`
	s.file("data/queue/events-1.jsonl", queuedLongAgo+"\n")
	proxy := s.proxied()
	proxy.Set(testkit.FailItemsWith("mug", http.StatusTooManyRequests, "rejected_execution_exception"))

	web := s.serve()
	s.awaitStatus("have waited")
	assert.Equal(t, http.StatusServiceUnavailable, web.get("/readyz").status)

	proxy.Set(nil)
	eventually(t, "it is ready", func() bool { return web.get("/readyz").status == http.StatusOK })
}

func TestStatusShowsAnEventThatAwaitsTheSummaries(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	const inNoSummary = `{"type":"shown","placement":"home","items":[{"product_id":"A"}],"timestamp":"2026-06-01"}`
	pending := func() string { return s.ok("status").Get(`stages.#(name=="summaries").pending`).Raw }
	s.load(inNoSummary)
	assert.EqualValues(t, 1, s.ok("status").Get("counts.events").Int())
	assert.Equal(t, "0", pending())

	const source = `{"ingested_at":%d,"type":"shown","@timestamp":"2026-06-01T00:00:00.000Z"}`
	byAnotherProgram := fmt.Sprintf(source, time.Now().UnixMilli())
	s.do("PUT", "/"+s.EventsOf("2026.06")+"/_doc/other?refresh=true&pipeline=_none", byAnotherProgram)
	assert.Equal(t, "1", pending())

	s.load(inNoSummary)
	assert.Equal(t, "0", pending())
}

func TestStatusNoticesRecordsThatStopArriving(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("order,sku,date\n1,A," + time.Now().Add(-72*time.Hour).Format(time.RFC3339))
	s.load(linesOf(view("1", "c", "A"), `{"query":"wild","timestamp":"2038-01-01"}`))

	s.ok("status", "--max-age", "4d")
	stale := s.run("status", "--max-age", "2d")
	assert.Equal(t, exitFailed, stale.code)
	assert.Contains(t, stale.stdout, "the newest order is 72h")
	assert.NotContains(t, stale.stdout, "newest event is")
	assert.WithinDuration(t, time.Now(), s.ok("status").Get("newest_event").Time(), 5*time.Minute)
}

func TestServeLogsASyncThatCannotSignIn(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.proxied().Set(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(http.StatusUnauthorized)
	})
	web := s.serve("--sync")
	eventually(t, "an error is logged", func() bool {
		_, afterFirstLine, _ := strings.Cut(web.stderr.String(), "\n")
		firstError := gjson.Get(afterFirstLine, `..#(level=="error").error`).Str
		return strings.Contains(firstError, "401")
	})
}
