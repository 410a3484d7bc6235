package acceptance_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/storage"
	"recs/internal/testkit/standin"
)

func TestPrintedRequestsInstallInOrder(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "transform")
	for _, request := range offlineShop(t).ok("setup", "--print", "--prefix", s.Prefix).Array() {
		s.do(request.Get("method").Str, request.Get("path").Str, strings.TrimPrefix(request.Get("body").Raw, "null"))
	}
	assert.Empty(t, s.ok("setup").Get("created").Array())
	s.load(baskets(1, "A B"), "--sync")
	assert.Equal(t, "B:1", s.lists()["A"])
}

func TestPolicyRunsOnlyWhenOwed(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "builtin")
	s.load(baskets(1, "A B"))
	assert.True(t, s.ok("sync").Get("policy_executed").Bool())
	s.load(baskets(2, "C"))
	assert.False(t, s.ok("sync").Get("policy_executed").Bool())
	assert.True(t, s.ok("sync", "--force").Get("policy_executed").Bool())

	stale := `{"name":"x","recommendation_ids":[{"id":"stale","count":1}]}`
	for _, id := range []string{"A", "A", "lonely"} {
		s.do("PUT", "/"+s.Products()+"/_doc/"+id+"?pipeline="+s.Products(), stale)
	}
	assert.Equal(t, map[string]string{"A": "B:1"}, s.listsIn(s.Products()))
	assert.JSONEq(t, `{"name":"x"}`, s.documents(s.Products())["lonely"].Raw)
}

func TestSyncWaitsOutARunningExecution(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "builtin")
	s.load(baskets(1, "A B"))
	began := make(chan struct{})
	s.needStandin(func(front *standin.Server) {
		front.OnExecute = sync.OnceFunc(func() { close(began); time.Sleep(2 * time.Second) })
	})
	var other sync.WaitGroup
	other.Go(func() { s.do("PUT", "/_enrich/policy/"+s.ok("setup").Get("policy").Str+"/_execute", "") })
	<-began
	s.ok("sync")
	other.Wait()
	s.do("PUT", "/"+s.Products()+"/_doc/A?pipeline="+s.Products(), `{"name":"Mug"}`)
	assert.Equal(t, "B:1", s.listsIn(s.Products())["A"], "the running execution had read the lists too early")
}

func TestFailedTransformIsReportedThenRecovered(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "transform")
	s.load(baskets(1, "A B"))
	s.needStandin(func(front *standin.Server) {
		front.OnDocument = func(string, map[string]any) error { return errors.New("the script broke") }
	})
	assert.Contains(t, s.fails(1, "sync"), "the script broke")
	state := s.run("status", "--json")
	assert.Equal(t, 1, state.code)
	assert.Contains(t, gjson.Get(state.stdout, "transforms.*.reason").Str, "the script broke")
	s.needStandin(func(front *standin.Server) { front.OnDocument = nil })
	s.ok("sync")
	assert.Equal(t, "B:1", s.lists()["A"])
	assert.True(t, s.ok("status").Get("healthy").Bool())
}

func miscount(front *standin.Server) {
	front.OnDocument = func(_ string, document map[string]any) error {
		if document["recommendation_ids"] != nil {
			document["recommendation_ids"] = []any{"wrong", 9}
		}
		return nil
	}
}

func TestRecountStopsWrongLists(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "transform")
	s.load(baskets(1, "A B"))
	s.needStandin(miscount)
	assert.Contains(t, s.fails(1, "sync"), "live count")
	assert.Empty(t, s.lists())
}

func TestAutoPicksTheEngineThatWorks(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		spoil       func(*standin.Server)
		flags       []string
		engine, why string
	}{
		"proven":           {nil, nil, "transform", ""},
		"another ranking":  {nil, []string{"--ranking", "weighted"}, "builtin", "plain counts"},
		"scripts refused":  {func(front *standin.Server) { front.RefuseScripts = true }, nil, "builtin", "refused"},
		"self-test failed": {miscount, nil, "builtin", "self-test"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := elasticShop(t, "auto")
			if test.spoil != nil {
				s.needStandin(test.spoil)
			}
			s.load(baskets(1, "A B"), append(test.flags, "--sync")...)
			assert.Equal(t, test.engine, s.ok("status").Get("engine").Str)
			assert.Contains(t, s.ok("status").Get("why").Str, test.why)
			assert.Equal(t, "B:1", s.lists()["A"])
			assert.NotContains(t, s.do("GET", "/_cat/indices?format=json", "").Raw, s.Prefix+"-test-")
		})
	}
}

func TestDoctorProvesBothEngines(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "auto")
	checks := spelt(s.ok("doctor").Get("checks"), "name", "outcome")
	assert.Contains(t, checks, "builtin engine:ok transform engine:ok")
	assert.NotContains(t, s.do("GET", "/_cat/indices?format=json", "").Raw, s.Prefix)
	s.needStandin(func(front *standin.Server) { front.Version = "8.9.0" })
	assert.Contains(t, s.run("doctor").stdout, "cannot execute a policy")
}

func TestSetupUpgradesInPlaceAndNeverDownwards(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "transform")
	s.load(baskets(1, "A B"), "--sync")
	// An older recs's pivot, policy and mapping.
	requests := s.ok("setup", "--print").Array()
	pivot := requests[slices.IndexFunc(requests, func(r gjson.Result) bool { return strings.HasSuffix(r.Get("path").Str, "-baskets") })]
	require.NoError(t, s.Transform(s.BasketsTransform()).Delete(t.Context()))
	s.do("PUT", pivot.Get("path").Str, strings.Replace(pivot.Get("body").Raw, `"revision":2`, `"revision":0`, 1))
	s.do("PUT", "/_enrich/policy/"+s.Named("recommendations-00000000"), fmt.Sprintf(`{"match":{"indices":[%q],"match_field":"product_id","enrich_fields":["x"]}}`, s.ListsOf(storage.BoughtTogether)))
	mark := func(format, revision int) {
		s.do("PUT", "/"+s.ListsOf(storage.BoughtTogether)+"/_mapping", fmt.Sprintf(`{"_meta":{"managed_by":"recs","format":%d,"revision":%d}}`, format, revision))
	}
	mark(1, 0)

	assert.ElementsMatch(t, []any{s.ListsOf(storage.BoughtTogether), "_transform/" + s.BasketsTransform()}, s.ok("setup").Get("upgraded").Value())
	assert.Equal(t, "B:1", s.lists()["A"])
	assert.NotContains(t, s.do("GET", "/_enrich/policy", "").Raw, s.Named("recommendations-00000000"))
	s.load(baskets(2, "A B"), "--sync")
	assert.Equal(t, "B:2", s.lists()["A"])

	mark(1, 99)
	assert.Contains(t, s.fails(1, "setup"), "newer recs")
	mark(storage.Format+1, 1)
	for _, command := range []string{"setup", "sync", "teardown"} {
		assert.Contains(t, s.fails(1, command), "upgrade recs")
	}
	mark(1, 1)
}

func TestSetupAndTeardownLeaveOthersAlone(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.do("PUT", "/"+s.Orders(), "")
		assert.Contains(t, s.fails(1, "setup"), "did not make it")
		s.ok("teardown", "--yes")
		s.do("DELETE", "/"+s.Orders(), "")

		s.ok("setup")
		assert.Empty(t, s.ok("setup").Get("created").Array())
		own := s.ownIndex("", fmt.Sprintf(`{"settings":{"default_pipeline":%q}}`, s.Products()))
		assert.Contains(t, s.fails(1, "teardown", "--yes"), own)
		s.do("PUT", "/"+own+"/_settings", `{"default_pipeline":null}`)
		assert.Contains(t, s.fails(1, "teardown"), s.OrderItems(), "it lists what it would delete")
		s.ok("status")
		assert.Zero(t, s.runWith(t.Context(), "y\n", "teardown").code)
		assert.Empty(t, s.ok("teardown").Get("deleted").Array())
		assert.Zero(t, s.count(own))
	})
}

func TestAShopsOwnIndexGetsOneFieldAndNothingElse(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		build := func(suffix string) string {
			index := s.ownIndex(suffix, `{"settings":{"number_of_shards":2},"mappings":{"dynamic":"strict","properties":{"sku":{"type":"keyword"},"title":{"type":"text"},"stock":{"type":"long"}}}}`)
			s.do("PUT", "/"+index+"/_doc/1?routing=r", `{"sku":"A","title":"Mug","stock":9007199254740993}`)
			s.do("PUT", "/"+index+"/_doc/2", `{"sku":"B","title":"Tea"}`)
			return index
		}
		alias, first := "own-"+s.Prefix, build("-1")
		s.do("PUT", "/"+first+"/_alias/"+alias, "")
		s.load(baskets(1, "A B C"))
		assert.Contains(t, s.fails(1, "sync", "--products-index", alias+"x"), "no index")
		assert.Contains(t, s.fails(1, "sync", "--products-index", alias), "--products-id-field")
		assert.EqualValues(t, 2, s.ok("sync", "--products-index", alias, "--products-id-field", "sku").Get("matched").Int())
		assert.Equal(t, map[string]string{"1": "B:1", "2": "A:1"}, s.listsIn(alias))
		assert.Equal(t, "9007199254740993", s.documents(alias)["1"].Get("stock").Raw)
		assert.Equal(t, 2, s.count(alias))
		assert.Zero(t, s.ok("sync").Get("patched").Int())
		assert.Equal(t, "B:Tea", spelt(s.ok("recommend", "A").Get("recommendations"), "id", "name"))

		s.do("PUT", "/"+alias+"/_doc/2", `{"sku":"B","title":"Green tea"}`)
		assert.EqualValues(t, 1, s.ok("sync").Get("patched").Int())

		second := build("-2")
		s.do("POST", "/_aliases", fmt.Sprintf(`{"actions":[{"remove":{"index":%q,"alias":%q}},{"add":{"index":%q,"alias":%[2]q}}]}`, first, alias, second))
		assert.Zero(t, s.ok("sync", "--no-patch").Get("patched").Int())
		s.ok("sync", "--no-patch=false")
		assert.Len(t, s.listsIn(second), 2)

		lossy := s.ownIndex("-3", `{"mappings":{"_source":{"excludes":["vector"]}}}`)
		s.do("PUT", "/"+lossy+"/_doc/1", `{"sku":"A","vector":"kept only in the index"}`)
		assert.Contains(t, s.fails(1, "sync", "--products-index", lossy), "would lose fields")
		assert.Empty(t, s.listsIn(lossy))
	})
}
