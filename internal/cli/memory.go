package cli

import (
	"os"
	"runtime/debug"
	"sync"
)

// headroom counts toward the heap but is never touched, so it takes no memory.
var headroom []byte

// paceForBatch lets the heap grow by a tenth plus 40 MiB between collections, where Go would let it double.
// Orders are held without pointers, so collecting often is cheap. A server, whose heap is not, keeps Go's pace.
var paceForBatch = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		headroom = make([]byte, 400<<20)
		debug.SetGCPercent(10)
	}
})
