package bench_test

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
	"recs/internal/server"
	"recs/internal/testkit"
)

const (
	signingSecret = "bench"
	loadSeconds   = 4
	// distinctRequests outlast a load, so that no cart is asked for twice.
	distinctRequests = 150_000
	// goalRate is the requests a second at half of which the slowest are timed.
	goalRate = 5000
)

// shoppers are who asks for lists, and what they put in their carts.
type shoppers struct {
	customers []string
	// sold has a product for each order line, so that carts hold products as often as orders do.
	sold []string
}

func BenchmarkCartsOnlineRetail(b *testing.B) {
	r := newRig(b)
	orders := testkit.Shared(b, "data/online_retail.csv.gz")
	r.recs("import", orders, "--sync")
	r.loadCartsAndCustomers(r.shoppersIn(orders, "CustomerID", "StockCode"))
}

func BenchmarkCartsGenerated(b *testing.B) {
	r := newRig(b)
	orders := r.withCustomers(r.orders(0, millionLines), 100_000)
	r.recs("import", r.products())
	r.recs("import", orders, "--sync")
	r.loadCartsAndCustomers(r.shoppersIn(orders, "customer_id", "product_id"))
}

// withCustomers copies a file of orders, and gives each order one of some customers.
func (r *rig) withCustomers(orders string, customers int) string {
	random := rand.New(rand.NewPCG(r.shop.Seed, 1))
	lines := r.linesOf(orders)
	return r.generate("customers-orders.csv", func(out io.Writer) {
		fmt.Fprintf(out, "%s,customer_id\n", lines[0])
		lastOrder, customer := "", 0
		for _, line := range lines[1:] {
			order, _, _ := strings.Cut(line, ",")
			if order != lastOrder {
				lastOrder = order
				customer = random.IntN(customers)
			}
			fmt.Fprintf(out, "%s,C%d\n", line, customer)
		}
	})
}

func (r *rig) shoppersIn(orders, customerColumn, productColumn string) shoppers {
	var rows [][]string
	file := &input.File{Name: orders}
	err := file.Bytes(func(content *bufio.Reader) (err error) {
		rows, err = csv.NewReader(content).ReadAll()
		return err
	})
	require.NoError(r.b, err)
	customer := slices.Index(rows[0], customerColumn)
	product := slices.Index(rows[0], productColumn)
	var found shoppers
	known := make(map[string]bool)
	for _, row := range rows[1:] {
		if row[customer] != "" {
			known[row[customer]] = true
			found.sold = append(found.sold, strings.Clone(row[product]))
		}
	}
	found.customers = slices.Collect(maps.Keys(known))
	return found
}

// recentViews are three for each customer, within the last day.
func (r *rig) recentViews(who shoppers, random *rand.Rand) string {
	const viewsEach = 3
	return r.generate("views.jsonl", func(out io.Writer) {
		for i := range viewsEach * len(who.customers) {
			at := time.Now().Add(-time.Duration(random.Int64N(int64(24 * time.Hour))))
			fmt.Fprintf(out, `{"type":"view","timestamp":%d,"customer_id":%q,"product_id":%q}`+"\n",
				at.UnixMilli(), who.customers[i/viewsEach], who.sold[random.IntN(len(who.sold))])
		}
	})
}

func (r *rig) loadCartsAndCustomers(who shoppers) {
	random := rand.New(rand.NewPCG(r.shop.Seed, 2))
	r.recs("import", r.recentViews(who, random))
	address, stop := r.serve("--signing-secret", signingSecret)
	// By then the lists and the orders have been read in.
	time.Sleep(10 * time.Second)

	cart := func() string {
		products := make([]string, 2+random.IntN(19))
		for i := range products {
			products[i] = who.sold[random.IntN(len(who.sold))]
		}
		return url.Values{"product": products}.Encode()
	}
	turn := 0
	expires := time.Now().Add(time.Hour).Unix()
	customer := func() string {
		turn++
		id := who.customers[turn%len(who.customers)]
		return fmt.Sprintf("/v1/customers/%s/recommendations?expires=%d&signature=%s",
			id, expires, server.Sign(signingSecret, id, expires))
	}
	r.loadDistinct("carts", address, func() string { return "/v1/recommendations?" + cart() })
	r.loadDistinct("customers", address, customer)
	r.loadDistinct("customers with carts", address, func() string { return customer() + "&" + cart() })
	r.metrics("serve", map[string]float64{"MiB": stop()})
	r.survey(who.customers[0])
}

// loadDistinct takes each request's path from next.
func (r *rig) loadDistinct(name, address string, next func() string) {
	requests := make([]request, distinctRequests)
	for i := range requests {
		requests[i] = request{method: "GET", path: next()}
	}
	full := r.wrk(load{url: address, requests: requests, connections: 32, seconds: loadSeconds})

	paths := make([]string, pacedSeconds*goalRate/2)
	for i := range paths {
		paths[i] = next()
	}
	p99 := r.pacedP99(address, paths, goalRate/2)
	r.metrics(name, map[string]float64{"req/s": full.perSecond, "p99-ms-at-2500": p99})
}
