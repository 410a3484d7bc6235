package server

import (
	"context"
	"errors"
	"net/http"

	"recs/internal/events/collector"
	"recs/internal/ops/status"
)

var errNotReady = errors.New("recs is not ready")

type statusReader interface {
	Status(ctx context.Context) (status.Status, error)
}

// healthHandlers answer the probes, and tell the admin how the shop is.
type healthHandlers struct {
	lists     listSource
	collector eventCollector
	status    statusReader
}

func (h healthHandlers) addRoutes(r *router) {
	addJSON(r, anyone, route{
		method:  http.MethodGet,
		path:    "/healthz",
		id:      "health",
		summary: "The process is serving",
	}, h.alive)
	addJSON(r, anyone, route{
		method:  http.MethodGet,
		path:    "/readyz",
		id:      "ready",
		summary: "The cluster answers, the backlog has room, and no event has waited long",
	}, h.ready)
	addJSON(r, staff, route{
		method:  http.MethodGet,
		path:    "/v1/status",
		id:      "status",
		summary: "Counts, freshness and recent runs",
	}, h.showStatus)
}

// Health is the reply of the probes.
type Health struct {
	// Status is "ok", or "degraded" while some events are set aside.
	Status string `json:"status"`
	// SetAside is the number of events that an index refuses for now.
	SetAside int64 `json:"set_aside,omitzero"`
}

func (healthHandlers) alive(context.Context, *noParameters) (Health, error) {
	return Health{Status: "ok"}, nil
}

func (h healthHandlers) ready(ctx context.Context, _ *noParameters) (Health, error) {
	_, err := h.lists.Recommender(ctx)
	if err != nil || h.lists.Outage() != nil {
		return Health{}, errNotReady
	}
	events := h.collector.Health()
	if events.Full || events.Wait() > collector.MaxWait {
		return Health{}, errNotReady
	}
	if events.SetAside > 0 {
		return Health{Status: "degraded", SetAside: events.SetAside}, nil
	}
	return Health{Status: "ok"}, nil
}

func (h healthHandlers) showStatus(ctx context.Context, _ *noParameters) (status.Status, error) {
	state, err := h.status.Status(ctx)
	if !askedByAdmin(ctx) {
		state.Settings.ExcludeCustomers = nil
	}
	return state, err
}
