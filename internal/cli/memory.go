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
		setPace(struct{}{})
	}
})

// setPace runs again after each collection.
func setPace(struct{}) {
	const headroom, smallestHeap = 40 << 20, 10 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(10 + int(100*headroom/max(live[0].Value.Uint64(), smallestHeap)))
	runtime.AddCleanup(new([64]byte), setPace, struct{}{})
}
