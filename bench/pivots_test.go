package bench_test

import (
	"time"

	"recs/internal/testkit"
)

// comparePivots leaves the rig on a cluster that has transforms, or a stand-in for them.
func (r *rig) comparePivots(path string, baseline firstRun, nextOrder int) {
	r.recs("teardown", "--yes")
	r.url, _ = testkit.ElasticURL(r.b, r.url)
	r.Site = testkit.Scratch(r.b, r.url)
	r.recs("import", path)
	inPivots, whole := r.timePivots()
	r.report("the two pivots", inPivots, baseline.lists)
	r.report("first sync by transforms", whole, baseline.lists)
	r.recs("import", r.orders(nextOrder, 10))
	r.report("sync by transforms after 10 orders", r.recs("sync", "--engine", "transform"), whole)
}

// timePivots syncs by transforms, and adds up the time during which one has its first checkpoint under way.
func (r *rig) timePivots() (inPivots, whole measure) {
	// This is longer than the first pivot's delay, so that one checkpoint covers all lines.
	time.Sleep(4 * time.Second)
	done := make(chan struct{})
	watched := make(chan measure)
	go func() { watched <- r.watchPivots(done) }()
	whole = r.recs("sync", "--engine", "transform", "--ranking", "count")
	close(done)
	return <-watched, whole
}

func (r *rig) watchPivots(done <-chan struct{}) measure {
	var inPivots measure
	for {
		lastLook := time.Now()
		select {
		case <-done:
			return inPivots
		case <-time.After(20 * time.Millisecond):
		}
		for _, id := range []string{r.BasketsTransform(), r.ListsTransform()} {
			// One that does not exist yet has no state.
			stats, _ := r.Transform(id).Stats(r.b.Context())
			if stats.State == "indexing" && stats.Checkpoint == 0 {
				inPivots.seconds += time.Since(lastLook).Seconds()
			}
		}
	}
}
