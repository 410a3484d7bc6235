package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// anyVisitorRate is needed because the load repeats a few thousand visitors, far faster than any may send.
const anyVisitorRate = "--visitor-rate=100000000"

func BenchmarkCollector(b *testing.B) {
	r := newRig(b)
	events := r.linesOf(r.events(10_000))
	r.loadCollectorAlone(events, 100)
	r.loadCollectorAlone(events, 1)

	r.recs("setup")
	url, stop := r.serve(anyVisitorRate)
	var slowest measure
	for customer := range 10 {
		slowest.seconds = max(slowest.seconds, r.untilRecentlyViewed(url, customer).seconds)
	}
	r.reportAlone("slowest of ten events into recently viewed", slowest)

	for range 10 {
		for batch := range slices.Chunk(events, 1000) {
			r.fetch("POST", url+"/v1/events", strings.Join(batch, "\n"))
		}
	}
	stop()
	r.reportAlone("replay of 100000", r.recs("replay"))
}

// loadCollectorAlone posts events to a collector whose cluster is down.
func (r *rig) loadCollectorAlone(events []string, batchSize int) {
	var requests []request
	for batch := range slices.Chunk(events, batchSize) {
		body := strings.Join(batch, ",")
		if batchSize > 1 {
			body = "[" + body + "]"
		}
		requests = append(requests, request{method: "POST", path: "/v1/events", body: body})
	}

	dataDir := filepath.Join(r.dir, fmt.Sprint("stopped-", batchSize))
	url, stop := r.serve(anyVisitorRate, "--url", testkit.DeadURL(r.b), "--data-dir", dataDir)
	result := r.wrk(load{url: url, requests: requests, connections: 64, seconds: 5})
	mib := stop()
	r.metrics(fmt.Sprintf("batches of %d with no cluster", batchSize), map[string]float64{
		"events/s":     result.perSecond * float64(batchSize),
		"p99-ms":       result.p99Millis,
		"MiB":          mib,
		"disk-syncs/s": r.syncsPerSecond(),
	})
}

// untilRecentlyViewed posts a customer's first view, and times how soon it is in their history.
func (r *rig) untilRecentlyViewed(url string, customer int) measure {
	const view = `{"type":"view","customer_id":%d,"product_id":"A","timestamp":%d}`
	r.fetch("POST", url+"/v1/events", fmt.Sprintf(view, customer, time.Now().UnixMilli()))
	history := fmt.Sprintf("%s/v1/customers/%d/recently-viewed", url, customer)
	return r.until(func() bool { return r.fetch("GET", history, "").Get("products.0").Exists() })
}

// syncsPerSecond is how often the disk can make one event's bytes durable.
func (r *rig) syncsPerSecond() float64 {
	const syncs = 1000
	event := strings.Repeat("x", 400)
	file, err := os.Create(filepath.Join(r.dir, "syncs"))
	require.NoError(r.b, err)
	defer file.Close()
	all := timed(func() {
		for range syncs {
			_, err := file.WriteString(event)
			require.NoError(r.b, err)
			require.NoError(r.b, file.Sync())
		}
	})
	return syncs / all.seconds
}
