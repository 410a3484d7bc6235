package acceptance_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDeleteTakesAnImportOut(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("order,sku,date\n1,A,2026-01-05\n1,B,2026-01-05\n2,A,2026-02-05\n2,C,2026-02-05\n")
	bad := s.load("order,sku,description\n3,A,Mug\n3,JUNK,Junk\n", "--sync").Get("id").Str
	assert.Equal(t, bad, s.ok("status").Get("imports.0.id").Str)

	assert.Contains(t, s.fails(exitFailed, "delete", "--import", bad), "2 order lines")
	assert.Contains(t, s.fails(exitFailed, "delete", "--import", "nonesuch"), "no import")
	s.fails(exitUsage, "delete", "--yes")

	assert.EqualValues(t, 2, s.ok("delete", "--import", bad, "--yes").Get("deleted").Int())
	s.ok("delete", "orders", "--since", "2026-02-01", "--yes")
	s.ok("sync")
	assert.Equal(t, map[string]string{"A": "B:1", "B": "A:1"}, s.lists())
	assert.Equal(t, 1, s.count(s.Orders()))
	assert.NotContains(t, s.run("export").stdout, "JUNK")
}

func TestADeleteThatWasCutShortIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(linesOf(
		`{"query":"doomed","timestamp":"2026-03-02"}`,
		`{"query":"kept","timestamp":"2026-04-02"}`,
	))
	deleting := []string{"delete", "events", "--until", "2026-04-01", "--yes"}
	proxy := s.proxied()
	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/_bulk") && !strings.Contains(r.URL.Path, s.State()) {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		next.ServeHTTP(w, r)
	})
	cutShort := s.start(deleting...)
	eventually(t, "the event is gone", func() bool { return s.count(s.Events()) == 1 })
	assert.Equal(t, exitFailed, cutShort.end(syscall.SIGTERM))
	proxy.Set(nil)

	assert.Contains(t, s.report("searches").Get("note").Str, "cut short")
	s.fails(exitFailed, "status")
	assert.True(t, s.ok(deleting...).Get("resumed").Bool())
	assert.Equal(t, "kept:1", s.rows("searches"))
	s.ok("status")
}

func TestAnIdleCollectorCatchesUpWithWhatAnotherProgramDeleted(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"query":"old","timestamp":"2021-05-05"}`)
	s.dataDir()
	web := s.serve()
	web.postTrusted(`{"query":"new"}`)
	eventually(t, "both are summarised", func() bool {
		return s.rows("searches") == "new:1 old:1" && !s.report("searches").Get("note").Exists()
	})

	s.do("DELETE", "/"+s.EventsOf("2021.05"), "")

	eventually(t, "the note has gone", func() bool { return !s.report("searches").Get("note").Exists() })
	assert.Equal(t, "new:1", s.rows("searches"))
}

func TestLateEventsHideNoDeletionFromViewedTogether(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"))
	visitors := []string{"c", "d", "e"}
	viewsOf := func(product string) string {
		var views []string
		for _, visitor := range visitors {
			views = append(views, view(product+visitor, visitor, product))
		}
		return linesOf(views...)
	}
	doomed := s.load(viewsOf("V")).Get("id").Str
	s.load(viewsOf("A"), "--sync")
	require.Equal(t, "B V", spelt(s.recommended("A"), "id"))

	s.ok("delete", "--import", doomed, "--yes")
	// The copies keep their stamps, so the events are as many, and as new, as at the last sync.
	for _, hit := range s.do("GET", "/"+s.Events()+"/_search", "").Get("hits.hits").Array() {
		s.do("POST", "/"+hit.Get("_index").Str+"/_doc?pipeline=_none&refresh=true", hit.Get("_source").Raw)
	}
	s.ok("sync")

	assert.Equal(t, "B", spelt(s.recommended("A"), "id"))
}

func TestDeletedAndExpiredEventsStayGone(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.dataDir()
	web := s.serve()
	web.postTrusted(linesOf(
		`{"query":"expired","timestamp":"2021-05-05"}`,
		`{"query":"deleted","timestamp":"2026-03-02"}`,
		`{"query":"kept"}`,
	))
	eventually(t, "all are indexed", func() bool {
		isInstalled := s.run("report", "searches").code == 0
		return isInstalled && s.count(s.Events()) == 3
	})
	s.ok("delete", "events", "--since", "2026-03-01", "--until", "2026-04-01", "--yes")

	backTo2022 := fmt.Sprintf("%dy", time.Now().Year()-2022)
	for range 2 {
		// The queue's file is delivered from its start after each kill.
		web.end(syscall.SIGKILL)
		s.dropLeases()
		web = s.serve("--retention", backTo2022)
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

func TestRetentionAppliesOnlyWhenConfigured(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(linesOf(`{"query":"old","timestamp":"2021-05-05"}`, view("new", "c", "A")))
	s.dataDir()
	oldFile := s.file("data/archive/2021/05/05/00/events.jsonl", "{}\n")
	require.Zero(t, s.serve().end(syscall.SIGTERM))
	assert.Equal(t, 2, s.count(s.Events()))
	assert.FileExists(t, oldFile)

	s.serve("--retention", "1y", "--archive-retention", "1y")
	eventually(t, "the old search is gone", func() bool { return s.rows("searches") == "" })
	assert.Equal(t, 1, s.count(s.Events()))
	assert.NoDirExists(t, filepath.Join(s.dir, "data/archive/2021"))
}
