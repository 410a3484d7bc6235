package bench_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// measure is seconds and, for a process, peak memory.
type measure struct {
	seconds, mib float64
}

func timed(work func()) measure {
	began := time.Now()
	work()
	return measure{seconds: time.Since(began).Seconds()}
}

// median runs something several times, and gives the run in the middle.
func median(runs int, run func() measure) measure {
	all := make([]measure, runs)
	for i := range all {
		all[i] = run()
	}
	return middle(all)
}

func middle(all []measure) measure {
	slices.SortFunc(all, func(a, b measure) int { return cmp.Compare(a.seconds, b.seconds) })
	return all[len(all)/2]
}

// until is how long it takes for a condition to hold.
func (r *rig) until(holds func() bool) measure {
	began := time.Now()
	for !holds() {
		require.Less(r.b, time.Since(began), 2*time.Minute)
		time.Sleep(20 * time.Millisecond)
	}
	return measure{seconds: time.Since(began).Seconds()}
}

func (r *rig) clearCaches() {
	r.askCluster("POST", r.Named("*")+"/_cache/clear?request=true&query=true", "")
}

// uncached is the median of some runs, with the cluster's request and query caches cleared before each.
// Something slow is run only once.
func (r *rig) uncached(run func() measure) measure {
	const slowSeconds = 5
	once := func() measure {
		r.clearCaches()
		return run()
	}
	first := once()
	if first.seconds > slowSeconds {
		return first
	}
	return median(5, once)
}

// uncachedCall is uncached for work in this process.
func (r *rig) uncachedCall(work func()) measure {
	return r.uncached(func() measure { return timed(work) })
}

// uncachedRecs is uncached for a command.
func (r *rig) uncachedRecs(arguments ...string) measure {
	return r.uncached(func() measure { return r.recs(arguments...) })
}

// metrics prints one line of results, by their units. It leaves out those that are 0.
func (r *rig) metrics(name string, values map[string]float64) {
	r.b.Run(name, func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		for unit, value := range values {
			if value != 0 {
				b.ReportMetric(value, unit)
			}
		}
	})
}

// report prints a measure beside its baseline's.
func (r *rig) report(name string, ours, baseline measure) {
	r.metrics(name, map[string]float64{
		"s":          ours.seconds,
		"MiB":        ours.mib,
		"baseline-s": baseline.seconds,
		"times":      baseline.seconds / ours.seconds,
	})
}

// reportAlone prints a measure that has no baseline.
func (r *rig) reportAlone(name string, ours measure) {
	r.report(name, ours, measure{})
}
