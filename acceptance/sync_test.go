package acceptance_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/storage"
	"recs/internal/testkit"
)

func TestSyncRewritesOnlyWhatChanged(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.keepWholeDelay()
		assert.Contains(t, s.fails(exitFailed, "sync"), "not installed")
		s.load(baskets(1, "A B", "B C", "X Y"))
		assert.EqualValues(t, 5, s.ok("sync").Get("changed").Int())
		assert.Equal(t, outcome{}, s.run("sync"), "a sync for cron is silent")

		// A continuous second pivot would lose C from B's list here.
		s.load(baskets(4, "A D"))
		assert.EqualValues(t, 2, s.ok("sync").Get("changed").Int())
		want := map[string]string{"A": "B:1 D:1", "B": "A:1 C:1", "C": "B:1", "D": "A:1", "X": "Y:1", "Y": "X:1"}
		assert.Equal(t, want, s.lists())

		s.load("order_id,product_id,quantity\n3,Y,-1\n")
		assert.EqualValues(t, 2, s.ok("sync").Get("removed").Int())
		assert.NotContains(t, s.lists(), "X")
		order := s.documents(s.Orders())["3"]
		assert.JSONEq(t, `{"ids":["X"],"length":1,"returned":["Y"]}`, order.Get("products").Raw)
		assert.Zero(t, s.ok("sync", "--full").Get("changed").Int())
	})
}

func TestSyncCatchesWritesThatBypassImport(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.keepWholeDelay()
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

// ordersForEachSetting needs the date of a recent order.
const ordersForEachSetting = `order_id,product_id,date,customer_id
1,A,2020-01-01,
1,OLD,2020-01-01,
2,A,2021-11-26,
2,SALE,2021-11-26,
3,A,,staff
3,TEST,,staff
4,A,%s,
4,B,,
4,POST,,
5,A,,
5,B,,
5,C,,
`

func TestSettingsShapeListsAndAreKept(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		recent := time.Now().AddDate(0, 0, -2).Format(time.DateOnly)
		s.load(fmt.Sprintf(ordersForEachSetting, recent))
		s.ok("sync",
			"--exclude-products", "POST", "--exclude-customers", "staff", "--exclude-dates", "2021-11-25..2021-11-26")
		assert.Equal(t, "B:2 C:1 OLD:1", s.lists()["A"])
		assert.NotContains(t, s.lists(), "POST")

		s.ok("sync", "--window", "30d")
		assert.Equal(t, "B:2 C:1", s.lists()["A"])
		s.ok("sync", "--min-count", "2")
		assert.Equal(t, map[string]string{"A": "B:2", "B": "A:2"}, s.lists())
		assert.Zero(t, s.ok("sync").Get("changed").Int())
		assert.Equal(t, "B:2", s.partners("A", "--live"))
	})
}

func TestVariantsCountAsParentsAndHiddenProductsAreReplaced(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		catalogue := []string{"sku,name,parent_id,available", "shirt-s,Shirt,shirt,no", "shirt-m,Shirt,shirt,yes"}
		// Far more of the anchor's partners are sold out than a list holds.
		bigBasket := []string{"anchor"}
		for i := range 90 {
			id := fmt.Sprintf("p%02d", i)
			isAvailable := i >= 65
			catalogue = append(catalogue, fmt.Sprintf("%s,P,,%t", id, isAvailable))
			bigBasket = append(bigBasket, id)
		}
		s.load(linesOf(catalogue...))
		orders := baskets(1, "shirt-s shirt-m tie", "shirt-m tie", strings.Join(bigBasket, " "))
		s.load(orders, "--sync", "--hide", "p65")

		lists := s.lists()
		assert.Equal(t, "shirt:2", lists["tie"])
		assert.Equal(t, "tie:2", s.listsIn(s.Products())["shirt-s"])
		assert.Len(t, strings.Fields(lists["anchor"]), 20)
		assert.True(t, strings.HasPrefix(lists["anchor"], "p66:1 p67:1"), lists["anchor"])
		assert.Equal(t, "shirt:Shirt", spelt(s.recommended("tie", "--no-fallback"), "id", "name"))
	})
}

func TestOversizeBasketIsLeftOutAndMassRemovalNeedsForce(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		var pairs []string
		for i := range 1001 {
			pairs = append(pairs, fmt.Sprintf("a%d b%d", i, i))
		}
		everything := strings.Join(pairs, " ")
		s.load(baskets(1, append(pairs, everything)...))
		assert.EqualValues(t, 1, s.ok("sync").Get("oversize_baskets").Int())
		assert.Equal(t, "b7:1", s.lists()["a7"])

		assert.Contains(t, s.fails(exitFailed, "sync", "--min-count", "2"), "--force")
		s.fails(exitFailed, "status")
		assert.Zero(t, s.ok("sync").Get("changed").Int(), "a refused setting is not kept")
		assert.EqualValues(t, 2002, s.ok("sync", "--min-count", "2", "--force").Get("removed").Int())
	})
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
		assert.Contains(t, s.fails(exitFailed, "sync", "--wait", "1s"), "elsewhere")
	})
}

func TestWatchFollowsOrdersThroughAnOutage(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.keepWholeDelay()
		s.load("sku,name\nA,Mug\n")
		// Only the watcher goes through the proxy.
		direct := s.env["RECS_URL"]
		proxy := s.proxied()
		watcher := s.start("sync", "--watch", "--min-gap", "1s", "--retry-for", "1s")
		s.env["RECS_URL"] = direct
		s.load(baskets(1, "A B"))
		eventually(t, "the order reaches its product", func() bool { return s.listsIn(s.Products())["A"] == "B:1" })

		proxy.Set(testkit.Down)
		s.load(baskets(2, "A B"))
		eventually(t, "the watcher meets the outage", func() bool { return watcher.hasLogged("tried again") })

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
	assert.Contains(t, s.fails(exitUsage, "sync", "--schedule", "often"), "cron")
	scheduler := s.start("sync", "--schedule", "@every 1s")
	eventually(t, "the schedule comes round", func() bool { return s.lists()["A"] == "B:1" })
	assert.Zero(t, scheduler.end(syscall.SIGTERM))
}

// manyBaskets are 3,000 orders of 400 products.
func manyBaskets() []string {
	var contents []string
	for number := range 3000 {
		contents = append(contents, fmt.Sprintf("P%d P%d", number%400, number*7%399))
	}
	return contents
}

func TestAFewNewOrDeletedLinesCostOnlyTheirOwnOrders(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.load(baskets(1, manyBaskets()...), "--sync", "--ranking", "count")
		var pivotsRun atomic.Int64
		s.proxied().Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if strings.HasSuffix(r.URL.Path, "/_start") {
				pivotsRun.Add(1)
			}
			next.ServeHTTP(w, r)
		})
		added := s.load(baskets(5000, "P1 P2 ONCE") + "7,P9\n").Get("id").Str
		s.ok("sync")
		assert.Equal(t, "P1:1 P2:1", s.lists()["ONCE"])
		assert.Zero(t, pivotsRun.Load())
		partly := s.lists()
		assert.Zero(t, s.ok("sync", "--full").Get("changed").Int())
		assert.Equal(t, partly, s.lists())

		writes := func() int64 {
			return s.do("GET", "/"+s.Orders()+"/_stats/indexing", "").Get("_all.primaries.indexing.index_total").Int()
		}
		before := writes()
		s.ok("delete", "--import", added, "--yes")
		s.ok("sync")
		assert.EqualValues(t, 1, writes()-before, "only the order that lost one of its lines is written")
		assert.Equal(t, 3000, s.count(s.Orders()))
		assert.NotContains(t, s.lists(), "ONCE")
		assert.Zero(t, s.ok("sync", "--full").Get("changed").Int())
	})
}
