package server

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/events/collector"
	"recs/internal/ops/status"
	"recs/internal/storage"
)

func (a *testAPI) scrape() []string {
	return strings.Split(a.get("/metrics", asAdmin).Body.String(), "\n")
}

func TestRequestsAreCountedByRouteAndNotByAddress(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.get("/v1/customers/ann/searches", asAdmin)
	api.get("/v1/customers/bob/searches", asAdmin)
	api.get("/v1/customers/bob/searches")
	api.get("/nothing")
	assert.Subset(t, api.scrape(), []string{
		`recs_http_request_duration_seconds_count{code="200",route="GET /v1/customers/{id}/searches"} 2`,
		`recs_http_request_duration_seconds_count{code="401",route="GET /v1/customers/{id}/searches"} 1`,
		`recs_http_request_duration_seconds_count{code="404",route="/"} 1`,
	})
}

func TestMetricsTellOfTheShop(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.shop.status = status.Status{
		Healthy:     true,
		Counts:      status.Counts{Lists: 40},
		Stages:      []status.Stage{{Name: "lists", LagSeconds: 5}},
		NewestOrder: time.Unix(1000, 0),
		Runs:        []storage.SyncRun{{StartedAt: time.Unix(3000, 0)}, {StartedAt: time.Unix(2000, 0)}},
	}
	lines := api.scrape()
	assert.Subset(t, lines, []string{
		"recs_cluster_up 1",
		"recs_healthy 1",
		"recs_lists 40",
		`recs_sync_lag_seconds{stage="lists"} 5`,
		`recs_newest_record_timestamp_seconds{kind="order"} 1000`,
		"recs_sync_last_run_timestamp_seconds 3000",
	})
	assert.NotContains(t, strings.Join(lines, "\n"), `kind="event"`)
}

func TestMetricsTellOfTheCollectorWhileTheClusterIsDown(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.shop.failure = errors.New("down")
	api.shop.health = collector.Health{BacklogBytes: 512, SetAside: 2}
	lines := api.scrape()
	assert.Subset(t, lines, []string{
		"recs_cluster_up 0",
		"# TYPE recs_collector_accepted_events_total counter",
		"recs_collector_accepted_events_total 30",
		"recs_collector_rejected_events_total 20",
		"recs_collector_undeliverable_events_total 10",
		"recs_collector_backlog_bytes 512",
		"recs_collector_set_aside_events 2",
	})
	assert.NotContains(t, lines, "recs_lists 0")
}
