package server

import (
	"context"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
)

// metric is one that is read at each scrape.
type metric struct {
	name, help string
	// label is the name of its one label, if it has any.
	label     string
	isCounter bool
}

// sample is the metric with a value, and with a value of its label if it has one.
func (m metric) sample(value float64, labelValue ...string) prometheus.Metric {
	var labels []string
	if m.label != "" {
		labels = []string{m.label}
	}
	kind := prometheus.GaugeValue
	if m.isCounter {
		kind = prometheus.CounterValue
	}
	return prometheus.MustNewConstMetric(prometheus.NewDesc(m.name, m.help, labels, nil), kind, value, labelValue...)
}

var (
	acceptedEvents = metric{
		name:      "recs_collector_accepted_events_total",
		help:      "Events that were acknowledged.",
		isCounter: true,
	}
	rejectedEvents = metric{
		name:      "recs_collector_rejected_events_total",
		help:      "Events that were rejected as bad.",
		isCounter: true,
	}
	undeliverableEvents = metric{
		name:      "recs_collector_undeliverable_events_total",
		help:      "Events that were acknowledged and cannot be indexed.",
		isCounter: true,
	}
	backlogBytes = metric{
		name: "recs_collector_backlog_bytes",
		help: "Archived bytes that are not indexed yet.",
	}
	setAsideEvents = metric{
		name: "recs_collector_set_aside_events",
		help: "Events that an index refuses for now.",
	}
	oldestWaiting = metric{
		name: "recs_collector_oldest_waiting_seconds",
		help: "The age of the oldest event that is queued or set aside.",
	}
	uploadBacklog = metric{
		name: "recs_archive_upload_backlog_bytes",
		help: "The bytes of closed archive files that are not uploaded yet.",
	}
	uploadLag = metric{
		name: "recs_archive_upload_lag_seconds",
		help: "The age of the oldest closed archive file that is not uploaded yet.",
	}
)

// eventCounters are the collector's totals since the process began.
type eventCounters struct {
	accepted, rejected, undeliverable *atomic.Int64
}

// collectorMetrics are those of this process's collector of events.
type collectorMetrics struct {
	collector eventCollector
	counters  eventCounters
}

// Describe implements prometheus.Collector, which may describe nothing.
func (collectorMetrics) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (m collectorMetrics) Collect(out chan<- prometheus.Metric) {
	out <- acceptedEvents.sample(float64(m.counters.accepted.Load()))
	out <- rejectedEvents.sample(float64(m.counters.rejected.Load()))
	out <- undeliverableEvents.sample(float64(m.counters.undeliverable.Load()))

	health := m.collector.Health()
	out <- backlogBytes.sample(float64(health.BacklogBytes))
	out <- setAsideEvents.sample(float64(health.SetAside))
	out <- oldestWaiting.sample(health.Wait().Seconds())
	out <- uploadBacklog.sample(float64(health.Upload.Bytes))
	out <- uploadLag.sample(health.Upload.Wait().Seconds())
}

var (
	clusterUp   = metric{name: "recs_cluster_up", help: "1 if the cluster answers and recs is installed."}
	shopHealthy = metric{name: "recs_healthy", help: "1 if `recs status` finds no problem."}
	storedLists = metric{name: "recs_lists", help: "Products that have a stored list."}
	lastSync    = metric{name: "recs_sync_last_run_timestamp_seconds", help: "When the last sync began."}
	stageLag    = metric{
		name:  "recs_sync_lag_seconds",
		help:  "The age of the oldest work that awaits a stage.",
		label: "stage",
	}
	newestRecord = metric{
		name:  "recs_newest_record_timestamp_seconds",
		help:  "The time of the newest order or event.",
		label: "kind",
	}
)

// shopMetrics are read from the cluster at each scrape, so they hold wherever the sync runs.
type shopMetrics struct {
	status statusReader
}

// Describe sends nothing, which lets the set of metrics vary with the cluster's state.
func (shopMetrics) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (m shopMetrics) Collect(out chan<- prometheus.Metric) {
	state, err := m.status.Status(context.Background())
	if err != nil {
		out <- clusterUp.sample(0)
		return
	}
	out <- clusterUp.sample(1)
	out <- shopHealthy.sample(oneIf(state.Healthy))
	out <- storedLists.sample(float64(state.Counts.Lists))
	for _, stage := range state.Stages {
		out <- stageLag.sample(stage.LagSeconds, stage.Name)
	}
	if !state.NewestOrder.IsZero() {
		out <- newestRecord.sample(float64(state.NewestOrder.Unix()), "order")
	}
	if !state.NewestEvent.IsZero() {
		out <- newestRecord.sample(float64(state.NewestEvent.Unix()), "event")
	}
	if len(state.Runs) > 0 {
		latest := state.Runs[0]
		out <- lastSync.sample(float64(latest.StartedAt.Unix()))
	}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
