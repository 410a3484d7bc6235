package acceptance_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// syncStage is a point in a sync, known by the request that is sent there.
type syncStage struct {
	name string
	// request is a regular expression for "METHOD PATH".
	request string
}

var stagesByEngine = map[string][]syncStage{
	"builtin": {
		{name: "writing the orders", request: `-orders/_bulk`},
		{name: "refreshing the orders", request: `-orders/_refresh`},
		{name: "the checkpoint", request: `_doc/sync`},
		{name: "writing the lists", request: `-recommendations/_bulk`},
		{name: "executing the policy", request: `/_execute`},
		{name: "patching the products", request: ` /_bulk`},
		{name: "writing the state", request: `-state/_bulk`},
	},
	"transform": {
		{name: "nudging the first pivot", request: `/_schedule_now`},
		{name: "deleting the second pivot", request: `^DELETE /_transform`},
		{name: "deleting the staging index", request: `^DELETE .*-staging`},
		{name: "starting the second pivot", request: `-lists/_start`},
		{name: "writing the lists", request: `-recommendations/_bulk`},
		{name: "executing the policy", request: `/_execute`},
		{name: "patching the products", request: ` /_bulk`},
	},
}

func TestSyncKilledAtAnyStageEndsExact(t *testing.T) {
	t.Parallel()
	for engine, stages := range stagesByEngine {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			s := elasticShop(t, engine)
			proxy := s.proxied()
			s.load("sku,name\nA,Mug\n")
			s.load(baskets(0, "A B"), "--sync")
			orders := 1
			for _, stage := range stages {
				s.load(baskets(orders, "A B"))
				orders++
				killSyncAt(s, proxy, stage)

				s.ok("sync")
				want := fmt.Sprint("B:", orders)
				require.Equal(t, want, s.listsIn(s.Products())["A"], stage.name)
				s.putThroughPipeline("A", `{"name":"Mug"}`)
				require.Equal(t, want, s.listsIn(s.Products())["A"], "the policy after %s", stage.name)
			}
		})
	}
}

func killSyncAt(s *shop, proxy *testkit.Proxy, stage syncStage) {
	cut := make(chan struct{})
	proxy.Set(cutAfter(regexp.MustCompile(stage.request), cut))
	victim := s.start("sync")
	select {
	case <-cut:
	case <-time.After(time.Minute):
		require.FailNow(s.t, "the sync never reached "+stage.name, victim.stderr.String())
	}
	victim.end(syscall.SIGKILL)
	proxy.Set(nil)
	s.dropLeases()
}

// cutAfter lets requests through up to the first that matches, which is carried out but not answered.
func cutAfter(request *regexp.Regexp, cut chan<- struct{}) testkit.Fault {
	var isCut atomic.Bool
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !isCut.Load() && !request.MatchString(r.Method+" "+r.URL.Path) {
			next.ServeHTTP(w, r)
			return
		}
		if isCut.CompareAndSwap(false, true) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			close(cut)
		}
		testkit.Down(w, r, next)
	}
}
