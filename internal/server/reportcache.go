package server

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/maypok86/otter/v2"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/report"
)

const (
	reportTimeout = 30 * time.Second
	reportLife    = 15 * time.Second
	// Few reports run at once, so that the cluster has threads left for the storefront.
	maxRunningReports = 3
	// maxPendingReports counts those that run and those that wait.
	maxPendingReports = 100
	reportCacheBytes  = 32 << 20
)

var (
	errTooManyReports = errors.New("too many reports are waiting; try again shortly")
	errReportTooSlow  = fmt.Errorf("%w: the report took more than %s; narrow it, or use `recs report`",
		context.DeadlineExceeded, reportTimeout)
)

// analytics answers the requests that are heavy for the cluster.
type analytics interface {
	reporter
	facetCounter
	// DataVersion changes with every import, deletion and erasure.
	DataVersion(ctx context.Context) (string, error)
}

// reportCache limits heavy requests in number and time, merges equal ones, and keeps their answers briefly.
// Callers share an answer, so they must not change it.
type reportCache struct {
	source  analytics
	answers *otter.Cache[string, any]
	// running holds a token for each request that the cluster is working on.
	running chan struct{}
	pending atomic.Int64
}

func newReportCache(source analytics) *reportCache {
	answers := otter.Must(&otter.Options[string, any]{
		MaximumWeight:    reportCacheBytes,
		ExpiryCalculator: otter.ExpiryWriting[string, any](reportLife),
		Weigher:          weighAnswer,
	})
	return &reportCache{source: source, answers: answers, running: make(chan struct{}, maxRunningReports)}
}

func weighAnswer(key string, answer any) uint32 {
	encoded, _ := json.Marshal(answer)
	return uint32(len(key) + len(encoded))
}

func (c *reportCache) Report(ctx context.Context, request report.Request) (report.Result, error) {
	return cached(ctx, c, request, c.source.Report)
}

func (c *reportCache) Facets(ctx context.Context, request facet.Request) (facet.Result, error) {
	return cached(ctx, c, request, c.source.Facets)
}

// cached gives the answer that is kept for a request, or else runs it. The request must hold no pointers.
func cached[Request, Answer any](
	ctx context.Context, c *reportCache, request Request, run func(context.Context, Request) (Answer, error),
) (Answer, error) {
	var none Answer
	// Others may be waiting for the same answer, so this caller's leaving does not end the work.
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), reportTimeout, errReportTooSlow)
	defer cancel()

	// With the version in the key, an import, a deletion or an erasure shows at once.
	version, err := c.source.DataVersion(ctx)
	if err != nil {
		return none, err
	}
	key := fmt.Sprintf("%s%#v", version, request)
	load := func(ctx context.Context, _ string) (any, error) {
		return c.runInTurn(ctx, func() (any, error) { return run(ctx, request) })
	}
	found, err := c.answers.Get(ctx, key, otter.LoaderFunc[string, any](load))
	if err != nil {
		return none, err
	}
	answer, _ := found.(Answer)
	return answer, nil
}

// runInTurn waits until few enough requests are running, unless too many are waiting already.
func (c *reportCache) runInTurn(ctx context.Context, run func() (any, error)) (any, error) {
	pending := c.pending.Add(1)
	defer c.pending.Add(-1)
	if pending > maxPendingReports {
		return nil, errTooManyReports
	}
	select {
	case c.running <- struct{}{}:
		defer func() { <-c.running }()
		return run()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
