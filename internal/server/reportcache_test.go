package server

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/report"
)

// slowAnalytics takes a while over each report, and gives its limit as its total.
type slowAnalytics struct {
	takes          time.Duration
	version        string
	failure        error
	versionFailure error
	runs           atomic.Int64
}

func (s *slowAnalytics) Report(ctx context.Context, request report.Request) (report.Result, error) {
	s.runs.Add(1)
	select {
	case <-time.After(s.takes):
		return report.Result{Table: &report.Table{Total: int64(request.Limit)}}, s.failure
	case <-ctx.Done():
		return report.Result{}, context.Cause(ctx)
	}
}

func (s *slowAnalytics) Facets(context.Context, facet.Request) (facet.Result, error) {
	s.runs.Add(1)
	return facet.Result{}, nil
}

func (s *slowAnalytics) DataVersion(context.Context) (string, error) {
	return s.version, s.versionFailure
}

// withReportCache runs a test on a fake clock, so its sleeps take no time.
func withReportCache(t *testing.T, test func(*testing.T, *reportCache, *slowAnalytics)) {
	synctest.Test(t, func(t *testing.T) {
		source := &slowAnalytics{takes: time.Second}
		cache := newReportCache(source)
		defer cache.answers.StopAllGoroutines()
		test(t, cache, source)
	})
}

func askForRows(ctx context.Context, cache *reportCache, limit int) error {
	_, err := cache.Report(ctx, report.Request{Name: "searches", Limit: limit})
	return err
}

func TestAnAnswerIsKeptBriefly(t *testing.T) {
	withReportCache(t, func(t *testing.T, cache *reportCache, source *slowAnalytics) {
		require.NoError(t, askForRows(t.Context(), cache, 5))
		time.Sleep(reportLife / 2)
		kept, err := cache.Report(t.Context(), report.Request{Name: "searches", Limit: 5})
		require.NoError(t, err)
		assert.EqualValues(t, 5, kept.Table.Total)
		assert.EqualValues(t, 1, source.runs.Load())

		time.Sleep(reportLife/2 + time.Second)
		require.NoError(t, askForRows(t.Context(), cache, 5))
		assert.EqualValues(t, 2, source.runs.Load())
	})
}

func TestRequestsThatDifferShareNoAnswer(t *testing.T) {
	withReportCache(t, func(t *testing.T, cache *reportCache, source *slowAnalytics) {
		for _, where := range [][]string{nil, {"query=a shop=b"}, {"query=a", "shop=b"}} {
			_, err := cache.Report(t.Context(), report.Request{Scope: report.Scope{Where: where}})
			require.NoError(t, err)
			_, err = cache.Facets(t.Context(), facet.Request{Scope: report.Scope{Where: where}})
			require.NoError(t, err)
		}
		assert.EqualValues(t, 6, source.runs.Load())
	})
}

func TestAnImportOrAnErasureShowsAtOnce(t *testing.T) {
	withReportCache(t, func(t *testing.T, cache *reportCache, source *slowAnalytics) {
		require.NoError(t, askForRows(t.Context(), cache, 5))
		source.version = "after an erasure"
		require.NoError(t, askForRows(t.Context(), cache, 5))
		assert.EqualValues(t, 2, source.runs.Load())

		// With the version unknown, the answer that is kept may hold someone who was erased.
		source.versionFailure = errors.New("down")
		assert.ErrorIs(t, askForRows(t.Context(), cache, 5), source.versionFailure)
	})
}

func TestAFailedReportIsRunAgain(t *testing.T) {
	withReportCache(t, func(t *testing.T, cache *reportCache, source *slowAnalytics) {
		source.failure = errors.New("down")
		require.ErrorIs(t, askForRows(t.Context(), cache, 5), source.failure)
		source.failure = nil
		assert.NoError(t, askForRows(t.Context(), cache, 5))
	})
}

func TestEqualRequestsShareARunThatOutlivesTheFirstCaller(t *testing.T) {
	withReportCache(t, func(t *testing.T, cache *reportCache, source *slowAnalytics) {
		var callers errgroup.Group
		first, leave := context.WithCancel(t.Context())
		callers.Go(func() error { return askForRows(first, cache, 5) })
		synctest.Wait()
		callers.Go(func() error { return askForRows(t.Context(), cache, 5) })
		synctest.Wait()
		leave()

		require.NoError(t, callers.Wait())
		assert.EqualValues(t, 1, source.runs.Load())
	})
}

func TestFewReportsRunAtOnceAndOnlySoManyWait(t *testing.T) {
	withReportCache(t, func(t *testing.T, cache *reportCache, source *slowAnalytics) {
		source.takes = time.Millisecond
		var callers errgroup.Group
		for limit := range maxPendingReports {
			callers.Go(func() error { return askForRows(t.Context(), cache, limit) })
		}
		synctest.Wait()
		assert.EqualValues(t, maxRunningReports, source.runs.Load())
		assert.ErrorIs(t, askForRows(t.Context(), cache, maxPendingReports), errTooManyReports)

		require.NoError(t, callers.Wait())
		assert.NoError(t, askForRows(t.Context(), cache, maxPendingReports))
	})
}

func TestASlowReportIsCutOff(t *testing.T) {
	withReportCache(t, func(t *testing.T, cache *reportCache, source *slowAnalytics) {
		source.takes = time.Hour
		began := time.Now()
		require.ErrorIs(t, askForRows(t.Context(), cache, 5), errReportTooSlow)
		assert.Equal(t, reportTimeout, time.Since(began))
	})
}
