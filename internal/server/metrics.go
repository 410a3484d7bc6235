package server

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"recs/internal/events/collector"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.HistogramVec
}

func newMetrics(s *Server) *metrics {
	m := &metrics{registry: prometheus.NewRegistry(), requests: prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "recs_http_request_duration_seconds", Help: "Requests, by route and status.", Buckets: []float64{.001, .005, .025, .1, .5, 2.5, 10},
	}, []string{"route", "code"})}
	counter := func(name, help string, read func() int64) prometheus.Collector {
		return prometheus.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	gauge := func(name, help string, read func(collector.Health) float64) prometheus.Collector {
		options := prometheus.GaugeOpts{Name: name, Help: help}
		return prometheus.NewGaugeFunc(options, func() float64 { return read(s.collector.Health()) })
	}
	m.registry.MustRegister(
		m.requests, shopMetrics{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		counter("recs_collector_accepted_events_total", "Events that were acknowledged.", s.collector.Accepted.Load),
		counter("recs_collector_rejected_events_total", "Events that were rejected as bad.", s.collector.Rejected.Load),
		counter("recs_collector_undeliverable_events_total", "Events that were acknowledged and cannot be indexed.",
			s.collector.Undeliverable.Load),
		gauge("recs_collector_backlog_bytes", "Archived bytes that are not indexed yet.",
			func(h collector.Health) float64 { return float64(h.BacklogBytes) }),
		gauge("recs_collector_set_aside_events", "Events that an index refuses for now.",
			func(h collector.Health) float64 { return float64(h.SetAside) }),
		gauge("recs_collector_oldest_waiting_seconds", "The age of the oldest event that is queued or set aside.",
			func(h collector.Health) float64 { return h.Wait().Seconds() }),
	)
	return m
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// measure looks the usual status's histogram up once, where promhttp would for each request.
func (m *metrics) measure(route string, handler http.HandlerFunc) http.HandlerFunc {
	succeeded := m.requests.WithLabelValues(route, "200")
	return func(w http.ResponseWriter, r *http.Request) {
		began, recorded := time.Now(), &statusRecorder{w, http.StatusOK}
		handler(recorded, r)
		histogram := succeeded
		if recorded.status != http.StatusOK {
			histogram = m.requests.WithLabelValues(route, strconv.Itoa(recorded.status))
		}
		histogram.Observe(time.Since(began).Seconds())
	}
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (s *statusRecorder) WriteHeader(status int) {
	s.status = status
	s.ResponseWriter.WriteHeader(status)
}

// Unwrap lets http.ResponseController reach the connection.
func (s *statusRecorder) Unwrap() http.ResponseWriter { return s.ResponseWriter }

// shopMetrics are read from the cluster at each scrape, so they hold wherever the sync runs.
type shopMetrics struct{ server *Server }

// Describe sends nothing, which lets the set of metrics vary with the cluster's state.
func (shopMetrics) Describe(chan<- *prometheus.Desc) {}

func (m shopMetrics) Collect(out chan<- prometheus.Metric) {
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, value)
	}
	oneIf := map[bool]float64{true: 1}
	state, err := m.server.reports.status(context.Background())
	if gauge("recs_cluster_up", "1 if the cluster answers and recs is installed.", oneIf[err == nil], nil); err != nil {
		return
	}
	gauge("recs_healthy", "1 if `recs status` finds no problem.", oneIf[state.Healthy], nil)
	gauge("recs_lists", "Products that have a stored list.", float64(state.Counts.Lists), nil)
	for _, stage := range state.Stages {
		gauge("recs_sync_lag_seconds", "The age of the oldest work that awaits a stage.", stage.LagSeconds, prometheus.Labels{"stage": stage.Name})
	}
	for kind, newest := range map[string]time.Time{"order": state.NewestOrder, "event": state.NewestEvent} {
		if !newest.IsZero() {
			gauge("recs_newest_record_timestamp_seconds", "The time of the newest order or event.",
				float64(newest.Unix()), prometheus.Labels{"kind": kind})
		}
	}
	if len(state.Runs) > 0 {
		gauge("recs_sync_last_run_timestamp_seconds", "When the last sync began.", float64(state.Runs[0].StartedAt.Unix()), nil)
	}
}
