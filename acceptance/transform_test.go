package acceptance_test

import (
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"recs/internal/testkit/standin"
)

func TestPolicyRunsOnlyWhenOwed(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "builtin")
	s.load(baskets(1, "A B"))
	assert.True(t, s.ok("sync").Get("policy_executed").Bool())
	s.load(baskets(2, "C"))
	assert.False(t, s.ok("sync").Get("policy_executed").Bool())
	assert.True(t, s.ok("sync", "--force").Get("policy_executed").Bool())

	const withStaleList = `{"name":"x","recommendation_ids":[{"id":"stale","count":1}]}`
	for _, id := range []string{"A", "A", "lonely"} {
		s.putThroughPipeline(id, withStaleList)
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
		front.OnExecute = sync.OnceFunc(func() {
			close(began)
			time.Sleep(2 * time.Second)
		})
	})
	policy := s.ok("setup").Get("policy").Str
	var executing sync.WaitGroup
	executing.Go(func() { s.do("PUT", "/_enrich/policy/"+policy+"/_execute", "") })
	<-began

	s.ok("sync")
	executing.Wait()
	s.putThroughPipeline("A", `{"name":"Mug"}`)
	assert.Equal(t, "B:1", s.listsIn(s.Products())["A"], "the running execution had read the lists too early")
}

func TestFailedTransformIsReportedThenRecovered(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "transform")
	s.load(baskets(1, "A B"))
	s.needStandin(func(front *standin.Server) {
		front.OnDocument = func(string, map[string]any) error { return errors.New("the script broke") }
	})
	assert.Contains(t, s.fails(exitFailed, "sync"), "the script broke")
	status := s.run("status", "--json")
	assert.Equal(t, exitFailed, status.code)
	assert.Contains(t, gjson.Get(status.stdout, "transforms.*.reason").Str, "the script broke")

	s.needStandin(func(front *standin.Server) { front.OnDocument = nil })
	s.ok("sync")
	assert.Equal(t, "B:1", s.lists()["A"])
	assert.True(t, s.ok("status").Get("healthy").Bool())
}

// miscount makes every list that a transform writes a wrong one.
func miscount(front *standin.Server) {
	front.OnDocument = func(_ string, document map[string]any) error {
		if document["recommendation_ids"] != nil {
			document["recommendation_ids"] = []any{"wrong", 9, 9}
		}
		return nil
	}
}

func refuseScripts(front *standin.Server) {
	front.RefuseScripts = true
}

func TestRecountStopsWrongLists(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "transform")
	s.load(baskets(1, "A B"))
	s.needStandin(miscount)
	assert.Contains(t, s.fails(exitFailed, "sync"), "live count")
	assert.Empty(t, s.lists())
}

func (s *shop) allIndicesOfTheCluster() string {
	return s.do("GET", "/_cat/indices?format=json", "").Raw
}

func TestAutoPicksTheEngineThatWorks(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		spoil               func(*standin.Server)
		flags               []string
		wantEngine, wantWhy string
	}{
		"proven":           {wantEngine: "transform"},
		"another ranking":  {flags: []string{"--ranking", "weighted"}, wantEngine: "builtin", wantWhy: "plain counts"},
		"scripts refused":  {spoil: refuseScripts, wantEngine: "builtin", wantWhy: "refused"},
		"self-test failed": {spoil: miscount, wantEngine: "builtin", wantWhy: "self-test"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := elasticShop(t, "auto")
			if c.spoil != nil {
				s.needStandin(c.spoil)
			}
			s.load(baskets(1, "A B"), with(c.flags, "--sync")...)

			status := s.ok("status")
			assert.Equal(t, c.wantEngine, status.Get("engine").Str)
			assert.Contains(t, status.Get("why").Str, c.wantWhy)
			assert.Equal(t, "B:1", s.lists()["A"])
			assert.NotContains(t, s.allIndicesOfTheCluster(), s.Prefix+"-test-")
		})
	}
}

func TestDoctorProvesBothEngines(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "auto")
	checks := spelt(s.ok("doctor").Get("checks"), "name", "outcome")
	assert.Contains(t, checks, "builtin engine:ok transform engine:ok")
	assert.NotContains(t, s.allIndicesOfTheCluster(), s.Prefix)

	s.needStandin(func(front *standin.Server) { front.Version = "8.9.0" })
	assert.Contains(t, s.run("doctor").stdout, "cannot execute a policy")
}
