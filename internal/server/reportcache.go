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
	"recs/internal/ops/status"
	"recs/internal/storage"
)

const (
	reportLimit = 30 * time.Second
	reportLife  = 15 * time.Second
	// Few reports run at once, so that the cluster has threads left for the storefront.
	runningReports = 3
	waitingReports = 100
	reportBytes    = 32 << 20
)

var errTooManyReports = errors.New("too many reports are waiting; try again shortly")

// reportCache limits heavy requests in number and time, merges equal ones, and keeps their answers briefly.
type reportCache struct {
	store   *storage.Shop
	answers *otter.Cache[string, any]
	running chan struct{}
	waiting atomic.Int64
}

func newReportCache(s *storage.Shop) *reportCache {
	return &reportCache{store: s, running: make(chan struct{}, runningReports), answers: otter.Must(&otter.Options[string, any]{
		MaximumWeight: reportBytes, ExpiryCalculator: otter.ExpiryWriting[string, any](reportLife),
		Weigher: func(key string, answer any) uint32 {
			encoded, _ := json.Marshal(answer)
			return uint32(len(key) + len(encoded))
		},
	})}
}

func cached[Request, Answer any](ctx context.Context, c *reportCache, request Request, run func(context.Context, *storage.Shop, Request) (Answer, error)) (answer Answer, err error) {
	// Others may be waiting for the same answer, so this caller's leaving does not end the work.
	ctx, cancel := context.WithTimeoutCause(context.WithoutCancel(ctx), reportLimit,
		fmt.Errorf("%w: the report took more than %s; narrow it, or use `recs report`", context.DeadlineExceeded, reportLimit))
	defer cancel()
	// An import, a deletion or an erasure shows at once.
	imports, err := c.store.Imports.Version(ctx)
	if err != nil {
		return answer, err
	}
	erasures, err := c.store.Tombstones.Version(ctx)
	if err != nil {
		return answer, err
	}
	found, err := c.answers.Get(ctx, fmt.Sprintf("%v%v%#v", imports, erasures, request), otter.LoaderFunc[string, any](func(ctx context.Context, _ string) (any, error) {
		defer c.waiting.Add(-1)
		if c.waiting.Add(1) > waitingReports {
			return nil, errTooManyReports
		}
		select {
		case c.running <- struct{}{}:
			defer func() { <-c.running }()
			return run(ctx, c.store, request)
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}))
	answer, _ = found.(Answer)
	return answer, err
}

func (c *reportCache) report(ctx context.Context, request report.Request) (report.Result, error) {
	return cached(ctx, c, request, report.Run)
}

func (c *reportCache) facets(ctx context.Context, request facet.Request) (facet.Result, error) {
	return cached(ctx, c, request, facet.Run)
}

// status is light, and is wanted most when reports are piling up.
func (c *reportCache) status(ctx context.Context) (status.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	return status.Read(ctx, c.store, status.DefaultLimits)
}
