package acceptance_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/storage"
	"recs/internal/testkit"
)

func TestSyncRewritesOnlyWhatChanged(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		assert.Contains(t, s.fails(1, "sync"), "not installed")
		s.load(baskets(1, "A B", "B C", "X Y"))
		assert.EqualValues(t, 5, s.ok("sync").Get("changed").Int())
		assert.Equal(t, outcome{}, s.run("sync"), "a sync for cron is silent")

		// A continuous second pivot would lose C from B's list here.
		s.load(baskets(4, "A D"))
		assert.EqualValues(t, 2, s.ok("sync").Get("changed").Int())
		assert.Equal(t, map[string]string{"A": "B:1 D:1", "B": "A:1 C:1", "C": "B:1", "D": "A:1", "X": "Y:1", "Y": "X:1"}, s.lists())

		s.load("order_id,product_id,quantity\n3,Y,-1\n")
		assert.EqualValues(t, 2, s.ok("sync").Get("removed").Int())
		assert.NotContains(t, s.lists(), "X")
		assert.JSONEq(t, `{"ids":["X"],"length":1,"returned":["Y"]}`, s.documents(s.Orders())["3"].Get("products").Raw)
		assert.Zero(t, s.ok("sync", "--full").Get("changed").Int())
	})
}

func TestSyncCatchesWritesThatBypassImport(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.load(baskets(1, "A B"), "--sync")
		items := "/" + s.OrderItems()
		s.do("PUT", items+"/_doc/plain", `{"order_id":1,"product_id":" C ","quantity":"2","@timestamp":"2026-03-02"}`)
		s.do("PUT", items+"/_doc/late?pipeline=_none", `{"order_id":"1","product_id":"D","ingested_at":1000}`)
		s.do("PUT", items+"/_doc/unstamped?pipeline=_none", `{"order_id":"1","product_id":"E"}`)
		s.ok("sync")
		assert.Equal(t, "B:1 C:1 D:1 E:1", s.lists()["A"])

		s.do("POST", items+"/_update/plain", `{"doc":{"cancelled":true}}`)
		s.do("DELETE", items+"/_doc/late", "")
		s.do("PUT", "/"+s.ListsOf(storage.BoughtTogether)+"/_doc/B", `{"product_id":"B","recommendation_ids":[]}`)
		s.ok("sync")
		assert.Equal(t, map[string]string{"A": "B:1 E:1", "B": "A:1 E:1", "E": "A:1 B:1"}, s.lists())
	})
}

func TestSettingsShapeListsAndAreKept(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		recent := time.Now().AddDate(0, 0, -2).Format(time.DateOnly)
		s.load("order_id,product_id,date,customer_id\n" +
			"1,A,2020-01-01,\n1,OLD,2020-01-01,\n2,A,2021-11-26,\n2,SALE,2021-11-26,\n3,A,,staff\n3,TEST,,staff\n" +
			"4,A," + recent + ",\n4,B,,\n4,POST,,\n5,A,,\n5,B,,\n5,C,,\n")
		s.ok("sync", "--exclude-products", "POST", "--exclude-customers", "staff", "--exclude-dates", "2021-11-25..2021-11-26")
		assert.Equal(t, "B:2 C:1 OLD:1", s.lists()["A"])
		assert.NotContains(t, s.lists(), "POST")
		s.ok("sync", "--window", "30d")
		assert.Equal(t, "B:2 C:1", s.lists()["A"])
		s.ok("sync", "--min-count", "2")
		assert.Equal(t, map[string]string{"A": "B:2", "B": "A:2"}, s.lists())
		assert.Zero(t, s.ok("sync").Get("changed").Int())
		assert.Equal(t, "B:2", spelt(s.ok("recommend", "A", "--live", "--no-fallback").Get("recommendations")))
	})
}

func TestWindowMovesWithNothingImported(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	nearlyADayAgo := time.Now().Add(-24*time.Hour + 8*time.Second).Unix()
	orders := fmt.Sprintf("order_id,product_id,date\n1,A,%[1]d\n1,B,%[1]d\n2,A,\n2,C,\n", nearlyADayAgo)
	s.load(orders, "--sync", "--window", "1d")
	eventually(t, "the order has left the window", func() bool { s.ok("sync"); return s.lists()["A"] == "C:1" })
}

func TestVariantsCountAsParentsAndHiddenProductsAreReplaced(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		catalogue, many := "sku,name,parent_id,available\nshirt-s,Shirt,shirt,no\nshirt-m,Shirt,shirt,yes\n", "anchor"
		for i := range 90 {
			catalogue += fmt.Sprintf("p%02d,P,,%t\n", i, i >= 65)
			many += fmt.Sprintf(" p%02d", i)
		}
		s.load(catalogue)
		s.load(baskets(1, "shirt-s shirt-m tie", "shirt-m tie", many), "--sync", "--hide", "p65")
		lists := s.lists()
		assert.Equal(t, "shirt:2", lists["tie"])
		assert.Equal(t, "tie:2", s.listsIn(s.Products())["shirt-s"])
		assert.Len(t, strings.Fields(lists["anchor"]), 20)
		assert.True(t, strings.HasPrefix(lists["anchor"], "p66:1 p67:1"), lists["anchor"])
		assert.Equal(t, "shirt:Shirt", spelt(s.ok("recommend", "tie", "--no-fallback").Get("recommendations"), "id", "name"))
	})
}

func TestOversizeBasketIsLeftOutAndMassRemovalNeedsForce(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		var pairs []string
		var all string
		for i := range 1001 {
			pairs = append(pairs, fmt.Sprintf("a%d b%d", i, i))
			all += " " + pairs[i]
		}
		s.load(baskets(1, append(pairs, all)...))
		assert.EqualValues(t, 1, s.ok("sync").Get("oversize_baskets").Int())
		assert.Equal(t, "b7:1", s.lists()["a7"])
		assert.Contains(t, s.fails(1, "sync", "--min-count", "2"), "--force")
		s.fails(1, "status")
		assert.Zero(t, s.ok("sync").Get("changed").Int(), "a refused setting is not kept")
		assert.EqualValues(t, 2002, s.ok("sync", "--min-count", "2", "--force").Get("removed").Int())
	})
}

// cutAfter lets requests through up to the first that matches, which is carried out but not answered.
func cutAfter(matches func(*http.Request) bool, cut chan<- struct{}) testkit.Fault {
	var done atomic.Bool
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !done.Load() && !matches(r) {
			next.ServeHTTP(w, r)
			return
		}
		if !done.Swap(true) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			close(cut)
		}
		testkit.Down(w, r, next)
	}
}

func TestSyncKilledAtAnyStageEndsExact(t *testing.T) {
	t.Parallel()
	stages := map[string][]string{
		"builtin":   {"-orders/_bulk", "-orders/_refresh", "_doc/sync", "-recommendations/_bulk", "/_execute", "^/_bulk", "-state/_bulk"},
		"transform": {"/_schedule_now", "DELETE /_transform", "DELETE -staging", "-lists/_start", "-recommendations/_bulk", "/_execute", "^/_bulk"},
	}
	for engine, stages := range stages {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			s := elasticShop(t, engine)
			proxy := s.proxied()
			s.load("sku,name\nA,Mug\n")
			s.load(baskets(0, "A B"), "--sync")
			for i, stage := range stages {
				s.load(baskets(i+1, "A B"))
				cut := make(chan struct{})
				proxy.Set(cutAfter(func(r *http.Request) bool {
					method, path, found := strings.Cut(stage, " ")
					if !found {
						method, path = r.Method, stage
					}
					return r.Method == method && strings.Contains("^"+r.URL.Path, path)
				}, cut))
				victim := s.start("sync")
				select {
				case <-cut:
				case <-time.After(time.Minute):
					require.FailNow(t, "the sync never reached "+stage, victim.stderr.String())
				}
				victim.end(syscall.SIGKILL)
				proxy.Set(nil)
				s.dropLeases()
				s.ok("sync")
				want := "B:" + strconv.Itoa(i+2)
				require.Equal(t, want, s.listsIn(s.Products())["A"], stage)
				s.do("PUT", "/"+s.Products()+"/_doc/A?pipeline="+s.Products(), `{"name":"Mug"}`)
				require.Equal(t, want, s.listsIn(s.Products())["A"], "the policy after %s", stage)
			}
		})
	}
}

func TestRacingSyncsTakeTurns(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.load(baskets(1, "A B", "A C"))
		var changed atomic.Int64
		var racers sync.WaitGroup
		for range 3 {
			racers.Go(func() { changed.Add(s.ok("sync").Get("changed").Int()) })
		}
		racers.Wait()
		assert.EqualValues(t, 3, changed.Load())
		assert.Equal(t, "B:1 C:1", s.lists()["A"])

		s.do("PUT", "/"+s.State()+"/_doc/lease-sync", `{"holder":"process 1 on elsewhere"}`)
		assert.Contains(t, s.fails(1, "sync", "--wait", "1s"), "elsewhere")
	})
}

func TestWatchFollowsOrdersThroughAnOutage(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.load("sku,name\nA,Mug\n")
		direct := s.env["RECS_URL"]
		proxy := s.proxied()
		watcher := s.start("sync", "--watch", "--min-gap", "1s", "--retry-for", "1s")
		s.env["RECS_URL"] = direct
		s.load(baskets(1, "A B"))
		eventually(t, "the order reaches its product", func() bool { return s.listsIn(s.Products())["A"] == "B:1" })
		proxy.Set(testkit.Down)
		s.load(baskets(2, "A B"))
		eventually(t, "the watcher meets the outage", func() bool { return strings.Contains(watcher.stderr.String(), "tried again") })
		s.dropLeases()
		proxy.Set(nil)
		eventually(t, "the watcher recovers", func() bool { return s.listsIn(s.Products())["A"] == "B:2" })
		assert.Zero(t, watcher.end(syscall.SIGTERM))
		s.ok("sync", "--wait", "0s")
	})
}

func TestScheduleSyncs(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"))
	assert.Contains(t, s.fails(2, "sync", "--schedule", "often"), "cron")
	scheduler := s.start("sync", "--schedule", "@every 1s")
	eventually(t, "the schedule comes round", func() bool { return s.lists()["A"] == "B:1" })
	assert.Zero(t, scheduler.end(syscall.SIGTERM))
}
