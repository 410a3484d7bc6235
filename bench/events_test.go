package bench_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func BenchmarkMillionEvents(b *testing.B) {
	r := newRig(b)
	warming := r.events(150_000)
	r.parallelBulk(warming)
	r.recs("import", warming)
	for _, name := range []string{"overview", "searches", "trend"} {
		r.reportAlone("report "+name+" on 150000", r.uncachedRecs("report", name))
	}
	r.recs("teardown", "--yes")

	path := r.events(1_000_000)
	baseline := r.parallelBulk(path)
	r.recs("setup")
	stored := make(chan measure)
	// The summaries' lease is taken as soon as the last event is stored.
	go func() { stored <- r.until(r.hasSummaryLease) }()
	r.report("import", r.recs("import", path), baseline)
	r.report("import up to the summaries", <-stored, baseline)
}

// parallelBulk times the usual upload of a log, by the Python client.
func (r *rig) parallelBulk(path string) measure {
	return r.python("parallel_bulk.py", r.url, "baseline-"+r.Prefix, path)
}

func (r *rig) hasSummaryLease() bool {
	return r.askCluster("POST", r.State()+"/_mget", `{"ids":["lease-summary"]}`).Get("docs.0.found").Bool()
}

func BenchmarkSixMillionEvents(b *testing.B) {
	tenth := newRig(b)
	tenth.importShop("import of a tenth", tenth.events(600_000))
	upkeepOfTenth := tenth.timeUpkeep()
	tenth.recs("teardown", "--yes")

	r := newRig(b)
	log := r.events(6_000_000)
	r.importShop("import", log)
	r.reportAlone("sync with viewed together", r.recs("sync"))
	duckDB := gjson.Parse(r.pythonOutput("duckdb_reports.py", log))
	r.compareReports(duckDB)
	r.compareUpkeep(r.timeUpkeep(), upkeepOfTenth)
	r.compareReportsAfterLateEvents(duckDB)
	r.compareFacets()
	r.checkIntervals()
	r.timePages()
	r.timeIdleServer()
	r.survey("1001")
	r.reportAlone("recently-viewed", r.medianRecs(5, "recently-viewed", "1001"))
	r.reportAlone("forget", r.recs("forget", "1001"))
	r.timeDroppingAMonth()
}

// importShop imports a catalogue, some orders and a log, and returns once the cluster has stopped merging.
func (r *rig) importShop(name, log string) {
	categories := r.generate("categories.csv", r.shop.WriteCategories)
	r.recs("import", r.products(), categories, r.orders(0, 30_000), "--sync")
	r.reportAlone(name, r.recs("import", log))
	r.until(func() bool {
		return r.askCluster("GET", r.Named("*")+"/_stats/merge", "").Get("_all.total.merges.current").Int() == 0
	})
}

// BenchmarkThirtyMillionEvents draws the last week's dashboard over ninety days of events, and over that week's alone.
func BenchmarkThirtyMillionEvents(b *testing.B) {
	all := newRig(b)
	log := all.events(30_000_000)
	week := newRig(b)
	week.shop = all.shop
	// A day more is kept, since the range is of whole days.
	week.importShop("import of the week", week.since(log, all.shop.End.AddDate(0, 0, -8)))
	all.importShop("import", log)
	require.NoError(b, os.Remove(log))
	all.reportAlone("sync with viewed together", all.recs("sync"))
	week.recs("sync")

	all.compareLastWeeksPages(week)
	stored := all.askCluster("GET", all.Named("*")+"/_stats/store", "").Get("_all.primaries.store.size_in_bytes")
	all.metrics("stored", map[string]float64{"GB": stored.Float() / 1e9})
	for _, name := range []string{"overview", "searches", "trend", "products"} {
		all.reportAlone("report "+name, all.uncachedRecs("report", name))
	}
	upkeep := all.timeUpkeep()
	all.reportAlone("one more event", upkeep.adding)
	all.reportAlone("the sync after it", upkeep.syncing)
	all.reportAlone("deleting it", upkeep.deleting)
}

// since copies a log's events from a time on.
func (r *rig) since(log string, first time.Time) string {
	file, err := os.Open(log)
	require.NoError(r.b, err)
	defer file.Close()
	return r.generate("recent.jsonl", func(out io.Writer) {
		lines := bufio.NewScanner(file)
		for lines.Scan() {
			if gjson.GetBytes(lines.Bytes(), "timestamp").Int() >= first.UnixMilli() {
				fmt.Fprintf(out, "%s\n", lines.Bytes())
			}
		}
		require.NoError(r.b, lines.Err())
	})
}
