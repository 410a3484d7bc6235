package bench_test

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/files/input"
	"recs/internal/storage"
	"recs/internal/testkit"
)

const millionLines = 333_333

// baseline times the usual upload and the usual two pivots, on a file with Olist's columns.
func (r *rig) baseline(path string) (upload, pivots measure) {
	script := testkit.Shared(r.b, "tools/baseline.py")
	defer r.python(script, r.url, "clean")
	return r.python(script, r.url, "import", path), r.python(script, r.url, "pivots")
}

// warm lets the cluster's JIT compiler see both contestants' work before either is timed.
func (r *rig) warm() {
	path := r.orders(9_000_000, 40_000)
	r.baseline(path)
	r.recs("import", path, "--sync")
}

// fresh imports and syncs from nothing, and gives the medians of three runs.
func (r *rig) fresh(path string, flags ...string) (imported, synced measure) {
	var imports []measure
	synced = median(3, func() measure {
		r.recs("teardown", "--yes")
		imports = append(imports, r.recs("import", path))
		return r.recs(append([]string{"sync"}, flags...)...)
	})
	return middle(imports), synced
}

func (r *rig) compareFile(path, order, product, quantity string) {
	r.report("export --file", median(5, func() measure { return r.recs("export", "--file", path) }),
		median(3, func() measure { return r.python("duckdb_lists.py", path, order, product, quantity) }))
	r.report("evaluate --file", r.recs("evaluate", "--file", path), measure{})
}

func (r *rig) timeReaders() {
	product := r.fetch("GET", r.url+"/"+r.ListsOf(storage.BoughtTogether)+"/_search?size=1", "").Get("hits.hits.0._id").Str
	for _, command := range []string{"sync", "status", "recommend " + product, "recommend --live " + product, "export", "report sales", "evaluate"} {
		r.report(strings.TrimSuffix(command, " "+product)+" afterwards", median(3, func() measure { return r.recs(strings.Fields(command)...) }), measure{})
	}
}

func BenchmarkOlist(b *testing.B) {
	r, path := newRig(b), testkit.Shared(b, "data/olist_order_items_dataset.csv.gz")
	r.warm()
	upload, pivots := r.baseline(path)
	imported, synced := r.fresh(path)
	r.report("import", imported, upload)
	r.report("first sync", synced, pivots)
	r.compareFile(path, "order_id", "product_id", "1")
	r.timeReaders()
	for _, command := range []string{"setup", "doctor", "delete --since 2018-08-01 --yes", "teardown --yes"} {
		r.report(command, r.recs(strings.Fields(command)...), measure{})
	}
}

func BenchmarkOnlineRetail(b *testing.B) {
	r, path := newRig(b), testkit.Shared(b, "data/online_retail.csv.gz")
	r.warm()
	// The baseline reads only Olist's columns and knows no returns.
	upload, pivots := r.baseline(r.generate("sales.csv", func(out io.Writer) {
		require.NoError(b, (&input.File{Name: path}).Bytes(func(content *bufio.Reader) error {
			rows, err := csv.NewReader(content).ReadAll()
			for i, row := range rows {
				if !strings.HasPrefix(row[3], "-") {
					fmt.Fprintf(out, "%s,%d,%s,seller,%s,%s,0\n", row[0], i, row[1], row[4], row[5])
				}
			}
			return err
		}))
	}))
	imported, synced := r.fresh(path)
	r.report("import", imported, upload)
	r.report("first sync", synced, pivots)
	r.compareFile(path, "InvoiceNo", "StockCode", "Quantity")
	r.report("evaluate --file --tune", r.recs("evaluate", "--file", path, "--tune"), measure{})
}

func BenchmarkMillionLines(b *testing.B) {
	r := newRig(b)
	r.warm()
	path := r.orders(0, millionLines)
	upload, pivots := r.baseline(path)
	imported, synced := r.fresh(path)
	r.report("import", imported, upload)
	r.report("first sync", synced, pivots)
	first := millionLines
	r.report("sync after 1000 orders", median(3, func() measure {
		r.recs("import", r.orders(first, 1000))
		first += 1000
		return r.recs("sync")
	}), synced)
	r.timeReaders()
	r.compareFile(path, "order_id", "product_id", "1")
	r.report("import beside ready-made bodies", imported, r.sendReadyMade())

	r.recs("teardown", "--yes")
	r.url, _ = testkit.ElasticURL(b, r.url)
	r.Site = testkit.Scratch(b, r.url)
	r.recs("import", path)
	inPivots, whole := r.timePivots()
	r.report("the two pivots", inPivots, pivots)
	r.report("first sync by transforms", whole, pivots)
}

// sendReadyMade reads the stored lines back as bulk bodies, and times sending those to a new index.
func (r *rig) sendReadyMade() measure {
	var bodies []string
	var body strings.Builder
	lines := 0
	require.NoError(r.b, r.Scan(r.b.Context(), r.OrderItems(), cluster.Search{}, func(hit *cluster.Hit) error {
		if lines++; lines <= 3*millionLines {
			fmt.Fprintf(&body, "{\"index\":{\"_id\":%q}}\n%s\n", hit.ID, hit.Source)
		}
		if body.Len() > 2<<20 || lines == 3*millionLines && body.Len() > 0 {
			bodies = append(bodies, body.String())
			body.Reset()
		}
		return nil
	}))
	return median(3, func() measure {
		r.recs("teardown", "--yes")
		return timed(func() {
			r.recs("setup")
			const workers = 3
			var sending sync.WaitGroup
			for worker := range workers {
				sending.Go(func() {
					for i := worker; i < len(bodies); i += workers {
						r.fetch("POST", r.url+"/"+r.OrderItems()+"/_bulk?pipeline=_none&filter_path=errors", bodies[i])
					}
				})
			}
			sending.Wait()
			require.NoError(r.b, r.Refresh(r.b.Context(), r.OrderItems()))
		})
	})
}

// timePivots adds up the time during which a transform has its first checkpoint under way.
func (r *rig) timePivots() (inPivots, whole measure) {
	// Past the sync delay, so that one checkpoint covers all.
	time.Sleep(4 * time.Second)
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for last := time.Now(); ; last = time.Now() {
			select {
			case <-done:
				return
			case <-time.After(20 * time.Millisecond):
			}
			for _, id := range []string{r.BasketsTransform(), r.ListsTransform()} {
				if stats, _ := r.Transform(id).Stats(r.b.Context()); stats.State == "indexing" && stats.Checkpoint == 0 {
					inPivots.seconds += time.Since(last).Seconds()
				}
			}
		}
	})
	whole = r.recs("sync", "--engine", "transform")
	close(done)
	watching.Wait()
	return inPivots, whole
}

func BenchmarkRankings(b *testing.B) {
	r := newRig(b)
	path := r.orders(0, millionLines)
	rankings := []string{"--ranking count", "--ranking weighted --trend-boost 0.5 --once-per-customer", "--ranking llr"}
	runs := make([][]measure, len(rankings))
	for range 3 {
		for i, flags := range rankings {
			r.recs("teardown", "--yes")
			r.recs("import", path)
			runs[i] = append(runs[i], r.recs(strings.Fields("sync "+flags)...))
		}
	}
	for i, flags := range rankings[1:] {
		r.report("first sync "+strings.Fields(flags)[1], middle(runs[i+1]), middle(runs[0]))
	}
}

func BenchmarkTenMillionLines(b *testing.B) {
	r := newRig(b)
	path := r.orders(0, 10*millionLines)
	r.report("import", r.recs("import", path), measure{})
	r.report("first sync", r.recs("sync"), measure{})
	r.recs("import", r.orders(10*millionLines, 1000))
	r.report("sync after 1000 orders", r.recs("sync"), measure{})
	r.report("sync afterwards", r.recs("sync"), measure{})
	r.report("export --file", r.recs("export", "--file", path), measure{})
}
