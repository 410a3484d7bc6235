package bench_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

func BenchmarkStorefront(b *testing.B) {
	r := newRig(b)
	catalogue := r.products()
	r.reportAlone("import products", r.recs("import", catalogue))
	r.recs("import", r.orders(0, millionLines))
	r.reportAlone("first sync that patches 50000 products", r.recs("sync"))
	products := r.idsIn(catalogue)
	asked := r.skewed(products)
	withoutRecs := r.loadCluster(asked)

	url, stop := r.serve("--sync")
	r.loadService(url, asked, withoutRecs)
	// The last product has never sold, so any partner shows in its list.
	r.timeNewOrders(url, products[len(products)-1])
	for _, route := range []string{"v1/status", "metrics", "v1/products?q=mug", "readyz", "openapi.json"} {
		get := func() { r.fetch("GET", url+"/"+route, "") }
		r.reportAlone(route, median(5, func() measure { return timed(get) }))
	}
	r.metrics("serve --sync", map[string]float64{"MiB": stop()})
}

func (r *rig) idsIn(catalogue string) []string {
	belowHeader := r.linesOf(catalogue)[1:]
	var ids []string
	for _, row := range belowHeader {
		id, _, _ := strings.Cut(row, ",")
		ids = append(ids, id)
	}
	return ids
}

// skewed is a run of requests over all products, a few of which get most.
func (r *rig) skewed(products []string) []string {
	popularity := rand.NewZipf(rand.New(rand.NewPCG(r.shop.Seed, 0)), 1.01, 1, uint64(len(products)-1))
	asked := make([]string, 300_000)
	for i := range asked {
		asked[i] = products[popularity.Uint64()]
	}
	return asked
}

// storefrontLoad has one request for each product that is asked for.
func storefrontLoad(url string, seconds int, asked []string, requestFor func(product string) request) load {
	requests := make([]request, len(asked))
	for i, product := range asked {
		requests[i] = requestFor(product)
	}
	return load{url: url, requests: requests, connections: 32, seconds: seconds}
}

// clusterRates are the requests a second at which the cluster itself gives a list.
type clusterRates struct {
	byAggregation, byDocument float64
}

func (r *rig) loadCluster(asked []string) clusterRates {
	const partners = `{"size":0,"query":{"term":{"products.ids":%q}},` +
		`"aggs":{"partners":{"terms":{"field":"products.ids","size":11}}}}`
	aggregation := func(product string) request {
		return request{method: "POST", path: "/" + r.Orders() + "/_search", body: fmt.Sprintf(partners, product)}
	}
	document := func(product string) request {
		return request{method: "GET", path: "/" + r.Products() + "/_doc/" + product}
	}
	rateOf := func(requestFor func(string) request) float64 {
		l := storefrontLoad(r.url, 8, asked, requestFor)
		// The first run warms the cluster's compiler and caches.
		r.wrk(l)
		return r.wrk(l).perSecond
	}
	return clusterRates{byAggregation: rateOf(aggregation), byDocument: rateOf(document)}
}

func (r *rig) loadService(url string, asked []string, withoutRecs clusterRates) {
	list := func(product string) request {
		return request{method: "GET", path: "/v1/recommendations?product=" + product}
	}
	cold := r.wrk(storefrontLoad(url, 5, asked, list)).perSecond
	warm := r.wrk(storefrontLoad(url, 8, asked, list)).perSecond
	paths := make([]string, len(asked))
	for i, product := range asked {
		paths[i] = list(product).path
	}
	r.metrics("recommendations", map[string]float64{
		"req/s":          warm,
		"cold-req/s":     cold,
		"live-req/s":     withoutRecs.byAggregation,
		"get-req/s":      withoutRecs.byDocument,
		"times-live":     warm / withoutRecs.byAggregation,
		"times-get":      warm / withoutRecs.byDocument,
		"p99-ms-at-half": r.pacedP99(url, paths, warm/2),
	})

	cartOfThree := func(product string) request {
		return list(product + "&product=" + asked[0] + "&product=" + asked[1])
	}
	carts := r.wrk(storefrontLoad(url, 3, asked, cartOfThree)).perSecond
	r.metrics("carts", map[string]float64{"req/s": carts})
}

// timeNewOrders gives a product one new partner after another, and times how soon each shows.
func (r *rig) timeNewOrders(url, product string) {
	var inDocument, inAPI []measure
	for round := 1; round <= 5; round++ {
		order := fmt.Sprint("new-", round)
		partner := fmt.Sprint("fresh-", round)
		r.recs("import", r.generate("one.csv", func(out io.Writer) {
			fmt.Fprintf(out, "order_id,product_id\n%s,%s\n%s,%s\n", order, product, order, partner)
		}))
		untilShownAt := func(address string) measure {
			return r.until(func() bool { return strings.Contains(r.fetch("GET", address, "").Raw, `"`+partner+`"`) })
		}
		inDocument = append(inDocument, untilShownAt(r.url+"/"+r.Products()+"/_doc/"+product))
		inAPI = append(inAPI, untilShownAt(url+"/v1/recommendations?no_fallback=1&product="+product))
	}
	r.reportAlone("a new order reaches its product under watch", middle(inDocument))
	r.reportAlone("and then the API", middle(inAPI))
}
