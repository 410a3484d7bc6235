package acceptance_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// senders post batches to whichever service is current, and remember what was acknowledged.
// They stop at checkNothingLost, or else when the test ends.
type senders struct {
	service atomic.Pointer[service]
	stop    atomic.Bool
	running sync.WaitGroup

	mutex           sync.Mutex
	acknowledgedIDs []string
}

func startSenders(first *service) *senders {
	load := new(senders)
	load.service.Store(first)
	for sender := range 4 {
		load.running.Go(func() { load.keepSending(sender) })
	}
	first.t.Cleanup(load.finish)
	return load
}

func (load *senders) keepSending(sender int) {
	const mostBatches = 20_000
	for batch := 0; batch < mostBatches && !load.stop.Load(); batch++ {
		load.send(sender, batch)
		time.Sleep(5 * time.Millisecond)
	}
}

func (load *senders) send(sender, batch int) {
	customer := fmt.Sprint("c", batch%50)
	var ids, events []string
	for i := range 10 {
		id := fmt.Sprintf("%d-%d-%d", sender, batch, i)
		ids = append(ids, id)
		events = append(events, view(id, customer, fmt.Sprint("p", i)))
	}
	reply, err := load.service.Load().try("POST", "/v1/events", "["+strings.Join(events, ",")+"]")
	if err != nil || reply.status != http.StatusOK {
		return
	}
	load.mutex.Lock()
	defer load.mutex.Unlock()
	load.acknowledgedIDs = append(load.acknowledgedIDs, ids...)
}

func (load *senders) acknowledged() int64 {
	load.mutex.Lock()
	defer load.mutex.Unlock()
	return int64(len(load.acknowledgedIDs))
}

func (load *senders) finish() {
	load.stop.Store(true)
	load.running.Wait()
}

func (load *senders) awaitMore(t *testing.T, events int64) {
	t.Helper()
	wanted := load.acknowledged() + events
	eventually(t, "more events are acknowledged", func() bool { return load.acknowledged() >= wanted })
}

// checkNothingLost stops the load, lets the service catch up, and ends it.
func (load *senders) checkNothingLost(t *testing.T, s *shop) {
	t.Helper()
	load.finish()
	load.service.Load().drainAndStop()

	indexed := make(map[string]bool)
	for _, event := range s.documents(s.Events()) {
		indexed[event.Get("event_id").Str] = true
	}
	archived := make(map[string]bool)
	for _, event := range s.archived() {
		archived[event.Get("id").Str] = true
	}
	assert.Equal(t, len(indexed), s.count(s.Events()), "no event is in two indices")
	for _, id := range load.acknowledgedIDs {
		require.True(t, indexed[id] && archived[id], "the event %s was lost", id)
	}
}
