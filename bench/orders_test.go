package bench_test

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/files/input"
	"recs/internal/storage"
	"recs/internal/testkit"
)

// millionLines is the number of generated orders that have about a million lines.
const millionLines = 333_333

func BenchmarkOlist(b *testing.B) {
	r := newRig(b)
	path := testkit.Shared(b, "data/olist_order_items_dataset.csv.gz")
	r.warm()
	r.compareFirstRun(path, r.baseline(path))
	r.compareFile(path, olistColumns)
	r.timeReaders()
	for _, command := range []string{"setup", "doctor", "delete --since 2018-08-01 --yes", "teardown --yes"} {
		r.reportAlone(command, r.recs(strings.Fields(command)...))
	}
}

func BenchmarkOnlineRetail(b *testing.B) {
	r := newRig(b)
	path := testkit.Shared(b, "data/online_retail.csv.gz")
	r.warm()
	r.compareFirstRun(path, r.baseline(r.salesInOlistColumns(path)))
	r.compareFile(path, orderColumns{order: "InvoiceNo", product: "StockCode", quantity: "Quantity"})
	r.reportAlone("evaluate --file --tune", r.recs("evaluate", "--file", path, "--tune"))
}

// salesInOlistColumns rewrites Online Retail for the baseline, which reads only Olist's columns and knows no returns.
func (r *rig) salesInOlistColumns(retail string) string {
	const invoice, stockCode, quantity, date, price = 0, 1, 3, 4, 5
	var rows [][]string
	file := &input.File{Name: retail}
	err := file.Bytes(func(content *bufio.Reader) (err error) {
		rows, err = csv.NewReader(content).ReadAll()
		return err
	})
	require.NoError(r.b, err)
	return r.generate("sales.csv", func(out io.Writer) {
		for line, row := range rows {
			if !strings.HasPrefix(row[quantity], "-") {
				fmt.Fprintf(out, "%s,%d,%s,seller,%s,%s,0\n", row[invoice], line, row[stockCode], row[date], row[price])
			}
		}
	})
}

func BenchmarkMillionLines(b *testing.B) {
	r := newRig(b)
	r.warm()
	path := r.orders(0, millionLines)
	baseline := r.baseline(path)
	ours := r.compareFirstRun(path, baseline)
	nextOrder := millionLines
	laterSync := median(3, func() measure {
		r.recs("import", r.orders(nextOrder, 1000))
		nextOrder += 1000
		return r.recs("sync")
	})
	r.report("sync after 1000 orders", laterSync, ours.lists)
	r.timeReaders()
	r.compareFile(path, olistColumns)
	r.report("import beside ready-made bodies", ours.upload, r.sendReadyMade())
	r.recs("sync", "--ranking", "count")
	r.askCluster("POST", r.OrderItems()+"/_delete_by_query?max_docs=1", `{"query":{"match_all":{}}}`)
	r.reportAlone("sync after a deleted line", r.recs("sync"))
	r.comparePivots(path, baseline, nextOrder)
}

func BenchmarkPivotsOn450000Lines(b *testing.B) {
	const orders = 150_000
	r := newRig(b)
	r.warm()
	path := r.orders(0, orders)
	r.comparePivots(path, r.baseline(path), orders)
}

func BenchmarkRankings(b *testing.B) {
	r := newRig(b)
	path := r.orders(0, millionLines)
	firstSync := func(flags string) measure {
		r.recs("teardown", "--yes")
		r.recs("import", path)
		return r.recs(strings.Fields("sync " + flags)...)
	}
	// The rankings take turns, so that none has the cluster to itself while it is still cold.
	var count, weighted, llr []measure
	for range 3 {
		count = append(count, firstSync("--ranking count"))
		weighted = append(weighted, firstSync("--ranking weighted --trend-boost 0.5 --once-per-customer"))
		llr = append(llr, firstSync("--ranking llr"))
	}
	r.report("first sync weighted", middle(weighted), middle(count))
	r.report("first sync llr", middle(llr), middle(count))
}

func BenchmarkTenMillionLines(b *testing.B) {
	const orders = 10 * millionLines
	r := newRig(b)
	path := r.orders(0, orders)
	r.reportAlone("import", r.recs("import", path))
	r.reportAlone("first sync", r.recs("sync"))
	r.recs("import", r.orders(orders, 1000))
	r.reportAlone("sync after 1000 orders", r.recs("sync"))
	r.reportAlone("sync afterwards", r.recs("sync"))
	r.reportAlone("export --file", r.recs("export", "--file", path))
}

// firstRun is the two steps from an order file to its lists.
type firstRun struct {
	upload, lists measure
}

// baseline times the usual upload and the usual two pivots, on a file with Olist's columns.
func (r *rig) baseline(path string) firstRun {
	script := testkit.Shared(r.b, "tools/baseline.py")
	defer r.python(script, r.url, "clean")
	upload := r.python(script, r.url, "import", path)
	pivots := r.python(script, r.url, "pivots")
	return firstRun{upload: upload, lists: pivots}
}

// warm lets the cluster's JIT compiler see both contestants' work before either is timed.
func (r *rig) warm() {
	path := r.orders(9_000_000, 40_000)
	r.baseline(path)
	r.recs("import", path, "--sync")
}

// compareFirstRun imports and syncs from nothing. The import and the sync by counts are medians of three runs.
func (r *rig) compareFirstRun(path string, baseline firstRun) firstRun {
	var imports, counts []measure
	for range 3 {
		r.recs("teardown", "--yes")
		imports = append(imports, r.recs("import", path))
		counts = append(counts, r.recs("sync", "--ranking", "count"))
	}
	r.recs("teardown", "--yes")
	r.recs("import", path)
	ours := firstRun{upload: middle(imports), lists: r.recs("sync")}
	r.report("import", ours.upload, baseline.upload)
	r.report("first sync by count", middle(counts), baseline.lists)
	r.report("first sync", ours.lists, baseline.lists)
	return ours
}

// orderColumns are a file's columns, as expressions of DuckDB's SQL.
type orderColumns struct {
	order, product, quantity string
}

// olistColumns are the generated shop's too. Each row is one unit.
var olistColumns = orderColumns{order: "order_id", product: "product_id", quantity: "1"}

func (r *rig) compareFile(path string, columns orderColumns) {
	ours := r.medianRecs(5, "export", "--file", path)
	duckDB := median(3, func() measure {
		return r.python("duckdb_lists.py", path, columns.order, columns.product, columns.quantity)
	})
	r.report("export --file", ours, duckDB)
	r.report("export --file by count", r.medianRecs(5, "export", "--file", path, "--ranking", "count"), duckDB)
	unfilled := r.medianRecs(5, "export", "--file", path, "--ranking", "count", "--no-fallback")
	r.report("export --file by count, unfilled", unfilled, duckDB)
	r.reportAlone("evaluate --file", r.recs("evaluate", "--file", path))
}

func (r *rig) timeReaders() {
	someList := r.askCluster("GET", r.ListsOf(storage.BoughtTogether)+"/_search?size=1", "")
	product := someList.Get("hits.hits.0._id").Str
	timeCommand := func(command string, arguments ...string) {
		r.reportAlone(command+" afterwards", r.medianRecs(3, slices.Concat(strings.Fields(command), arguments)...))
	}
	timeCommand("sync")
	timeCommand("status")
	timeCommand("recommend", product)
	timeCommand("recommend --live", product)
	timeCommand("export")
	timeCommand("report sales")
	timeCommand("evaluate")
}

// storedLinesAsBulks reads back a million of the stored lines, as bulk bodies.
func (r *rig) storedLinesAsBulks() []string {
	const mostLines, bodySize = 3 * millionLines, 2 << 20
	var bodies []string
	var body strings.Builder
	lines := 0
	err := r.Scan(r.b.Context(), r.OrderItems(), cluster.Search{}, func(hit *cluster.Hit) error {
		if lines == mostLines {
			return nil
		}
		lines++
		fmt.Fprintf(&body, `{"index":{"_id":%q}}`+"\n%s\n", hit.ID, hit.Source)
		if body.Len() > bodySize {
			bodies = append(bodies, body.String())
			body.Reset()
		}
		return nil
	})
	require.NoError(r.b, err)
	if body.Len() > 0 {
		bodies = append(bodies, body.String())
	}
	return bodies
}

// sendReadyMade times what the cluster alone needs for an import: taking bodies that are already made.
func (r *rig) sendReadyMade() measure {
	bodies := r.storedLinesAsBulks()
	return median(3, func() measure {
		r.recs("teardown", "--yes")
		return timed(func() {
			r.recs("setup")
			r.sendBulks(bodies)
			require.NoError(r.b, r.Refresh(r.b.Context(), r.OrderItems()))
		})
	})
}

func (r *rig) sendBulks(bodies []string) {
	const workers = 3
	var sending sync.WaitGroup
	for worker := range workers {
		sending.Go(func() {
			for i := worker; i < len(bodies); i += workers {
				r.askCluster("POST", r.OrderItems()+"/_bulk?pipeline=_none&filter_path=errors", bodies[i])
			}
		})
	}
	sending.Wait()
}
