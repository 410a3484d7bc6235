package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics measures requests, and serves all that Prometheus scrapes.
type metrics struct {
	requests *prometheus.HistogramVec
	exporter http.Handler
}

func newMetrics(events eventCollector, counters eventCounters, status statusReader) *metrics {
	requests := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "recs_http_request_duration_seconds",
		Help:    "Requests, by route and status.",
		Buckets: []float64{.001, .005, .025, .1, .5, 2.5, 10},
	}, []string{"route", "code"})

	registry := prometheus.NewRegistry()
	registry.MustRegister(
		requests,
		collectorMetrics{collector: events, counters: counters},
		shopMetrics{status: status},
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return &metrics{requests: requests, exporter: promhttp.HandlerFor(registry, promhttp.HandlerOpts{})}
}

func (m *metrics) addRoutes(r *router) {
	addRaw(r, staff, route{
		method:  http.MethodGet,
		path:    "/metrics",
		id:      "metrics",
		summary: "Prometheus metrics",
	}, m.scrape)
}

func (m *metrics) scrape(w http.ResponseWriter, r *http.Request) error {
	m.exporter.ServeHTTP(w, r)
	return nil
}

// measure times a route's requests. It looks the usual status's histogram up once, where promhttp would each time.
func (m *metrics) measure(pattern string, handler http.HandlerFunc) http.HandlerFunc {
	succeeded := m.requests.WithLabelValues(pattern, strconv.Itoa(http.StatusOK))
	return func(w http.ResponseWriter, r *http.Request) {
		began := time.Now()
		recorder := &statusRecorder{writer: w, status: http.StatusOK}
		handler(recorder, r)

		histogram := succeeded
		if recorder.status != http.StatusOK {
			histogram = m.requests.WithLabelValues(pattern, strconv.Itoa(recorder.status))
		}
		histogram.Observe(time.Since(began).Seconds())
	}
}

// statusRecorder is an http.ResponseWriter that remembers the status of its reply.
type statusRecorder struct {
	writer http.ResponseWriter
	status int
}

func (s *statusRecorder) Header() http.Header {
	return s.writer.Header()
}

func (s *statusRecorder) WriteHeader(status int) {
	s.status = status
	s.writer.WriteHeader(status)
}

func (s *statusRecorder) Write(p []byte) (int, error) {
	return s.writer.Write(p)
}

// Unwrap lets http.ResponseController reach the connection.
func (s *statusRecorder) Unwrap() http.ResponseWriter {
	return s.writer
}
