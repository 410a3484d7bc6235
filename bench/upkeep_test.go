package bench_test

import (
	"fmt"
	"io"
	"time"

	"github.com/stretchr/testify/require"

	"recs/internal/events/retention"
	"recs/internal/events/summary"
	"recs/internal/storage"
)

// upkeep is what one event costs a shop that has many.
type upkeep struct {
	adding, syncing, deleting measure
}

// timeUpkeep gives the medians of five rounds, in each of which a view is imported, synced and deleted.
func (r *rig) timeUpkeep() upkeep {
	// Events settle at the first update after this. That happens once, and is reported apart.
	time.Sleep(summary.SettlesAfter)
	r.reportAlone("the first event after the import", r.recs("import", r.oneView()))
	r.deleteLastImport()
	var adding, syncing, deleting []measure
	for range 5 {
		r.recs("sync")
		adding = append(adding, r.recs("import", r.oneView()))
		syncing = append(syncing, r.recs("sync"))
		deleting = append(deleting, r.deleteLastImport())
	}
	r.reportAlone("one more event an hour later", r.afterAnHour())
	return upkeep{adding: middle(adding), syncing: middle(syncing), deleting: middle(deleting)}
}

// afterAnHour times the import that also stores again what late events have outdated of the closed days.
func (r *rig) afterAnHour() measure {
	_, err := r.Shop().SummaryProgress.Update(r.b.Context(), func(progress *storage.SummaryProgress) {
		progress.RolledUpAt = progress.RolledUpAt.Add(-time.Hour)
	})
	require.NoError(r.b, err)
	defer r.deleteLastImport()
	return r.recs("import", r.oneView())
}

// oneView is a file with a new view of three days ago, whose day is closed.
func (r *rig) oneView() string {
	at := time.Now().AddDate(0, 0, -3).UnixMilli()
	const view = `{"id":"late-%d","type":"view","timestamp":%[1]d,"session_id":"late-%[1]d",` +
		`"customer_id":"1001","query":"mug","product_id":"MUG"}`
	return r.generate("one.jsonl", func(out io.Writer) { fmt.Fprintf(out, view, at) })
}

func (r *rig) deleteLastImport() measure {
	history, err := r.Shop().Imports.Load(r.b.Context())
	require.NoError(r.b, err)
	return r.recs("delete", "--import", history.Imports[0].ID, "--yes")
}

// compareUpkeep reports as "times" how many times as long a job takes in the larger shop.
func (r *rig) compareUpkeep(large, small upkeep) {
	compare := func(name string, large, small measure) {
		r.metrics(name, map[string]float64{
			"s": large.seconds, "tenth-s": small.seconds, "times": large.seconds / small.seconds,
		})
	}
	compare("one more event", large.adding, small.adding)
	compare("the sync after it", large.syncing, small.syncing)
	compare("deleting it", large.deleting, small.deleting)
}

// timeDroppingAMonth expires the oldest, as --retention does.
func (r *rig) timeDroppingAMonth() {
	stored := func() float64 { return r.askCluster("GET", r.Events()+"/_count", "").Get("count").Float() }
	before := stored()
	first := r.shop.End.UTC().AddDate(0, 0, -r.shop.Days)
	nextMonth := time.Date(first.Year(), first.Month()+1, 1, 0, 0, 0, 0, time.UTC)
	took := timed(func() {
		_, err := retention.Expire(r.b.Context(), r.Shop(), nextMonth)
		require.NoError(r.b, err)
	})
	r.metrics("dropping a month", map[string]float64{"s": took.seconds, "events": before - stored()})
}

// timeIdleServer reports the share of one core that the cluster takes beside an idle `serve --sync`, and with none.
func (r *rig) timeIdleServer() {
	const warming, watched = 30 * time.Second, 2 * time.Minute
	clusterShare := func(span time.Duration) float64 {
		used := func() float64 {
			return r.askCluster("GET", "_nodes/stats/process", "").Get("nodes.*.process.cpu.total_in_millis").Float()
		}
		before := used()
		time.Sleep(span)
		return 100 * (used() - before) / float64(span.Milliseconds())
	}
	_, stop := r.serve("--sync")
	time.Sleep(warming)
	beside := clusterShare(watched)
	stop()
	r.metrics("an idle server", map[string]float64{"cluster-%core": beside, "baseline-%core": clusterShare(warming)})
}
