package acceptance_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit/standin"
)

func TestFullRegroupingWaitsForThePageInFlight(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "transform")
	s.load(baskets(1, "A B"), "--sync")
	var hasBegun atomic.Bool
	slowPage := sync.OnceFunc(func() {
		hasBegun.Store(true)
		time.Sleep(3 * time.Second)
	})
	s.needStandin(func(front *standin.Server) {
		front.OnDocument = func(string, map[string]any) error {
			slowPage()
			return nil
		}
	})
	s.load(baskets(2, "A C"))
	require.Eventually(t, func() bool {
		s.Transform(s.BasketsTransform()).Nudge(t.Context())
		return hasBegun.Load()
	}, time.Minute, 50*time.Millisecond)

	assert.NotContains(t, s.syncVerbosely("--full"), "restarting")
	assert.Equal(t, "B:1 C:1", s.lists()["A"])
}

func TestSyncSitsOutABusyCluster(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "transform")
	s.load(baskets(1, "A B"))
	s.needStandin(func(front *standin.Server) { front.BusyUntil = time.Now().Add(6 * time.Second) })

	assert.NotContains(t, s.syncVerbosely(), "restarting")
	assert.Equal(t, "B:1", s.lists()["A"])
}

// syncVerbosely gives the log of a sync that must succeed.
func (s *shop) syncVerbosely(flags ...string) string {
	s.t.Helper()
	result := s.run(with([]string{"sync", "--verbose"}, flags...)...)
	assert.Zero(s.t, result.code, result.stderr)
	return result.stderr
}

func TestVariantsThatFitNoPipeline(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "auto")
	if s.standin == nil {
		t.Skip("only the newest Elasticsearch limits a pipeline")
	}
	variant := func(number int) string { return fmt.Sprintf("variant-%016d", number) }
	catalogue := []string{"sku,name,parent_id"}
	for number := range 32_000 {
		catalogue = append(catalogue, fmt.Sprintf("%s,Shirt,shirt-%d", variant(number), number/10))
	}
	s.load(linesOf(catalogue...))
	s.load(baskets(1, "tie "+variant(0), "tie "+variant(1)))

	s.ok("sync")
	assert.Equal(t, "shirt-0:2", s.lists()["tie"])
	assert.Contains(t, s.ok("status").Get("why").Str, "too many for a pipeline")

	refusal := s.fails(exitFailed, "sync", "--engine", "transform")
	assert.Contains(t, refusal, "32000 variants")
	assert.Contains(t, refusal, "ingest.pipeline.max_pipeline_size")
	assert.Contains(t, refusal, "--engine builtin")
	s.ok("sync")
	assert.Equal(t, "shirt-0:2", s.lists()["tie"])
}
