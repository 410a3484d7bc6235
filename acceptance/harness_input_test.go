package acceptance_test

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"recs/internal/ops/sample"
	"recs/internal/testkit"
)

// baskets is an order file in which each argument is an order's products. The orders are numbered from first.
func baskets(first int, orders ...string) string {
	var file strings.Builder
	file.WriteString("order_id,product_id\n")
	for i, order := range orders {
		for product := range strings.FieldsSeq(order) {
			fmt.Fprintf(&file, "%d,%s\n", first+i, product)
		}
	}
	return file.String()
}

// linesOf is a file of these lines. The last has no line end.
func linesOf(lines ...string) string {
	return strings.Join(lines, "\n")
}

// view is an event that happens now.
func view(id, customer, product string) string {
	const event = `{"id":%q,"type":"view","customer_id":%q,"product_id":%q,"timestamp":%d}`
	return fmt.Sprintf(event, id, customer, product, time.Now().UnixMilli())
}

// viewsAt is a log with a view of the product at each time.
func viewsAt(product string, times ...time.Time) string {
	const line = `{"id":"%[1]s%[2]d","type":"view","product_id":%[1]q,"timestamp":%[2]d}` + "\n"
	var log strings.Builder
	for _, at := range times {
		fmt.Fprintf(&log, line, product, at.Unix())
	}
	return log.String()
}

func everyHour(since, until time.Time) []time.Time {
	var times []time.Time
	for at := since; at.Before(until); at = at.Add(time.Hour) {
		times = append(times, at)
	}
	return times
}

// shopifyExport is a small export of orders, with buyers' names and addresses.
func shopifyExport(t *testing.T) string {
	t.Helper()
	return contentOf(t, testkit.Root("testdata", "orders", "shopify.csv"))
}

// sampleShop generates the 60 days up to now.
var sampleShop = sample.Shop{Seed: 3, Products: 300, End: time.Now(), Days: 60}

// fixedSampleShop generates the same records on whatever day the tests run.
func fixedSampleShop() sample.Shop {
	fixed := sampleShop
	fixed.End = time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)
	return fixed
}

// generate writes a file in the shop's folder, and returns its path.
func (s *shop) generate(name string, write func(io.Writer)) string {
	path := filepath.Join(s.dir, name)
	require.NoError(s.t, sample.WriteFile(path, write))
	return path
}

func (s *shop) generateOrders(orders int) string {
	return s.generate("orders.csv", func(out io.Writer) { sampleShop.WriteOrders(out, 0, orders) })
}

func (s *shop) generateProducts() string {
	return s.generate("products.csv", sampleShop.WriteProducts)
}

// generateEvents are those of fixedSampleShop.
func (s *shop) generateEvents(events int) string {
	fixed := fixedSampleShop()
	return s.generate("events.jsonl", func(out io.Writer) { fixed.WriteEvents(out, events) })
}
