package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// paceForBatch lets the heap grow by a tenth plus 40 MiB between collections, where Go would let it double.
// Orders are held without pointers, so collecting often is cheap. A server, whose heap is not, keeps Go's pace.
var paceForBatch = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		keepPace()
	}
})

// keepPace sets the pace for the heap as it is now, and again after each collection.
func keepPace() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	debug.SetGCPercent(growthPercent(samples[0].Value.Uint64()))

	// Nothing refers to this object, so its cleanup runs after the next collection.
	garbage := new([64]byte)
	runtime.AddCleanup(garbage, func(struct{}) { keepPace() }, struct{}{})
}

func growthPercent(liveBytes uint64) int {
	const (
		basePercent  = 10
		headroom     = 40 << 20
		smallestHeap = 10 << 20
	)
	return basePercent + int(100*headroom/max(liveBytes, smallestHeap))
}
