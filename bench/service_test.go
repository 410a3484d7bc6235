package bench_test

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// skewedProducts is a run of requests over all products, a few of which get most.
func (r *rig) skewedProducts(catalogue string) (ids []string) {
	content, err := os.ReadFile(catalogue)
	require.NoError(r.b, err)
	rows := strings.Split(strings.TrimSpace(string(content)), "\n")[1:]
	popularity := rand.NewZipf(rand.New(rand.NewPCG(r.shop.Seed, 0)), 1.01, 1, uint64(len(rows)-1))
	for range 300_000 {
		id, _, _ := strings.Cut(rows[popularity.Uint64()], ",")
		ids = append(ids, id)
	}
	return ids
}

func BenchmarkStorefront(b *testing.B) {
	r := newRig(b)
	catalogue := r.generate("products.csv", r.shop.WriteProducts)
	r.report("import products", r.recs("import", catalogue), measure{})
	r.recs("import", r.orders(0, millionLines))
	r.report("first sync that patches 50000 products", r.recs("sync"), measure{})
	ids := r.skewedProducts(catalogue)
	requests := func(format string) func(io.Writer) {
		return func(out io.Writer) {
			for _, id := range ids {
				fmt.Fprintf(out, format+"\n", id)
			}
		}
	}
	// The first run of each warms the cluster's compiler and caches.
	fromCluster := func(format string) float64 {
		r.wrk(r.url, 32, 8, requests(format))
		perSecond, _ := r.wrk(r.url, 32, 8, requests(format))
		return perSecond
	}
	live := fromCluster("POST\t/" + r.Orders() + "/_search\t" + `{"size":0,"query":{"term":{"products.ids":%q}},"aggs":{"partners":{"terms":{"field":"products.ids","size":11}}}}`)
	document := fromCluster("GET\t/" + r.Products() + "/_doc/%s\t")

	url, stop := r.serve("--sync")
	cold, _ := r.wrk(url, 32, 5, requests("GET\t/v1/recommendations?product=%s\t"))
	warm, _ := r.wrk(url, 32, 8, requests("GET\t/v1/recommendations?product=%s\t"))
	r.metrics("recommendations", map[string]float64{
		"req/s": warm, "cold-req/s": cold, "live-req/s": live, "get-req/s": document, "times-live": warm / live, "times-get": warm / document,
		"p99-ms-at-half": r.pacedP99(url, ids, warm/2),
	})
	cart, _ := r.wrk(url, 32, 3, requests("GET\t/v1/recommendations?product=%s&product="+ids[0]+"&product="+ids[1]+"\t"))
	r.metrics("carts", map[string]float64{"req/s": cart})

	var shown []measure
	round := 0
	r.report("a new order reaches its product under watch", median(5, func() measure {
		round++
		r.recs("import", r.generate("one.csv", func(out io.Writer) {
			fmt.Fprintf(out, "order_id,product_id\nnew-%d,%s\nnew-%[1]d,fresh-%[1]d\n", round, r.lastProduct(catalogue))
		}))
		partner := fmt.Sprint(`"fresh-`, round, `"`)
		defer func() {
			shown = append(shown, r.until(func() bool {
				return strings.Contains(r.fetch("GET", url+"/v1/recommendations?no_fallback=1&product="+r.lastProduct(catalogue), "").Raw, partner)
			}))
		}()
		return r.until(func() bool {
			return strings.Contains(r.fetch("GET", r.url+"/"+r.Products()+"/_doc/"+r.lastProduct(catalogue), "").Raw, partner)
		})
	}), measure{})
	r.report("and then the API", middle(shown), measure{})
	for _, route := range []string{"/v1/status", "/metrics", "/v1/products?q=mug", "/readyz", "/openapi.json"} {
		r.report(route[1:], median(5, func() measure { return timed(func() { r.fetch("GET", url+route, "") }) }), measure{})
	}
	r.metrics("serve --sync", map[string]float64{"MiB": stop()})
}

// lastProduct has never sold, so any partner shows in its list.
func (r *rig) lastProduct(catalogue string) string {
	content, err := os.ReadFile(catalogue)
	require.NoError(r.b, err)
	text := strings.TrimSpace(string(content[len(content)-300:]))
	id, _, _ := strings.Cut(text[strings.LastIndex(text, "\n")+1:], ",")
	return id
}

// pacedP99 offers a fixed rate for five seconds, which wrk cannot. Each request is timed from when it was sent.
func (r *rig) pacedP99(url string, ids []string, perSecond float64) float64 {
	const connections = 64
	each := int(5 * perSecond / connections)
	millis := make([]float64, connections*each)
	began := time.Now()
	var senders sync.WaitGroup
	for sender := range connections {
		senders.Go(func() {
			connection, err := new(net.Dialer).DialContext(r.b.Context(), "tcp", strings.TrimPrefix(url, "http://"))
			require.NoError(r.b, err)
			defer connection.Close()
			replies := bufio.NewReader(connection)
			for turn := sender; turn < len(millis); turn += connections {
				time.Sleep(time.Until(began.Add(time.Duration(float64(turn) / perSecond * float64(time.Second)))))
				millis[turn] = 1000 * timed(func() {
					fmt.Fprintf(connection, "GET /v1/recommendations?product=%s HTTP/1.1\r\nHost: recs\r\n\r\n", ids[turn%len(ids)])
					reply, err := http.ReadResponse(replies, nil)
					require.NoError(r.b, err)
					require.NoError(r.b, reply.Body.Close())
				}).seconds
			}
		})
	}
	senders.Wait()
	require.Less(r.b, time.Since(began), 5500*time.Millisecond, "the rate was not kept up")
	slices.Sort(millis)
	return millis[len(millis)*99/100]
}

func (r *rig) syncsPerSecond() float64 {
	const syncs = 1000
	file, err := os.Create(filepath.Join(r.dir, "syncs"))
	require.NoError(r.b, err)
	defer file.Close()
	return syncs / timed(func() {
		for range syncs {
			_, _ = file.WriteString(strings.Repeat("x", 400))
			require.NoError(r.b, file.Sync())
		}
	}).seconds
}

func BenchmarkCollector(b *testing.B) {
	r := newRig(b)
	content, err := os.ReadFile(r.events(10_000))
	require.NoError(b, err)
	events := strings.Split(strings.TrimSpace(string(content)), "\n")
	// The load repeats a few thousand visitors, far faster than any may send.
	const unlimited = "--visitor-rate=100000000"
	for _, size := range []int{100, 1} {
		url, stop := r.serve(unlimited, "--url", "http://127.0.0.1:1", "--data-dir", filepath.Join(r.dir, fmt.Sprint("stopped-", size)))
		perSecond, p99 := r.wrk(url, 64, 5, func(out io.Writer) {
			for batch := range slices.Chunk(events, size) {
				fmt.Fprintf(out, map[bool]string{true: "POST\t/v1/events\t%s\n", false: "POST\t/v1/events\t[%s]\n"}[size == 1], strings.Join(batch, ","))
			}
		})
		r.metrics(fmt.Sprint("batches of ", size, " with no cluster"), map[string]float64{"events/s": perSecond * float64(size), "p99-ms": p99, "MiB": stop(), "disk-syncs/s": r.syncsPerSecond()})
	}

	r.recs("setup")
	url, stop := r.serve(unlimited)
	var slowest measure
	for customer := range 10 {
		r.fetch("POST", url+"/v1/events", fmt.Sprintf(`{"type":"view","customer_id":%d,"product_id":"A","timestamp":%d}`, customer, time.Now().UnixMilli()))
		slowest.seconds = max(slowest.seconds, r.until(func() bool {
			return r.fetch("GET", fmt.Sprintf("%s/v1/customers/%d/recently-viewed", url, customer), "").Get("products.0").Exists()
		}).seconds)
	}
	r.report("slowest of ten events into recently viewed", slowest, measure{})
	for range 10 {
		r.fetch("POST", url+"/v1/events", string(content))
	}
	stop()
	r.report("replay of 100000", r.recs("replay"), measure{})
}
