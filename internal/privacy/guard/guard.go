// Package guard keeps an erasure from being undone by writes that were already under way.
//
// A process that writes events or order lines joins the shop's writers, and is given the tombstones. Whoever
// adds a tombstone then waits until each writer has flushed what it had in flight and confirmed the new
// revision, and only then deletes. A writer that stays silent is struck off. If it was alive after all,
// it finds that out when it next confirms, and erases what it has let through.
package guard

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"
	"time"

	"recs/internal/base/pause"
	"recs/internal/cluster"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

const (
	watchEvery, idleWatchEvery = 500 * time.Millisecond, 2 * time.Second
	// heartbeatEvery is far below storage.DefaultLapse.
	heartbeatEvery = 3 * time.Second
	abandonLimit   = 3 * time.Second
)

// Guard is one writer's place among the shop's. Only Outdated is safe for concurrent use.
type Guard struct {
	shared     state
	id         string
	writer     storage.Writer
	tombstones *storage.Tombstones
	// struckOff holds until what the writer may have let through is erased.
	struckOff bool

	confirmed atomic.Pointer[edition]
	outdated  atomic.Bool
	stop      context.CancelFunc
	watching  sync.WaitGroup
	left      bool
}

// edition tells one state of the tombstones from all others. A shop that
// is torn down and installed anew repeats their versions, but has another key.
type edition struct {
	version cluster.Version
	key     pseudonym.Key
}

// Join registers this process as doing a job. Close the guard.
func Join(ctx context.Context, shop *storage.Shop, job string) (*Guard, error) {
	return stateOf(shop).join(ctx, job)
}

func (s state) join(ctx context.Context, job string) (*Guard, error) {
	g := &Guard{shared: s, id: rand.Text()[:8], writer: storage.Writer{Job: job, Process: storage.ThisProcess()}}
	if err := g.register(ctx); err != nil {
		return nil, err
	}
	// An erasure that began just now may not have seen this writer, so the tombstones are read once more.
	if err := g.Confirm(ctx); err != nil {
		return nil, err
	}
	watched, stop := context.WithCancel(context.WithoutCancel(ctx))
	g.stop = stop
	g.watching.Go(func() { g.watch(watched) })
	return g, nil
}

// Tombstones are those that were last confirmed. They must not be changed.
func (g *Guard) Tombstones() *storage.Tombstones {
	return g.tombstones
}

// Outdated tells, without a request, that someone waits for this writer to flush and Confirm.
func (g *Guard) Outdated() bool {
	return g.outdated.Load()
}

// Confirm takes up any new tombstones. No write may be in flight.
func (g *Guard) Confirm(ctx context.Context) error {
	g.outdated.Store(false)
	changed, err := g.changed(ctx)
	if err != nil || !changed {
		return err
	}
	return g.register(ctx)
}

func (g *Guard) changed(ctx context.Context) (bool, error) {
	stored, version, err := g.shared.tombstones.LoadField(ctx, storage.TombstonesKeyField)
	if err != nil {
		return false, err
	}
	if version == (cluster.Version{}) {
		// The shop was torn down, and a write now would make an index that recs does not know for its own.
		return false, g.shared.notInstalled
	}
	return edition{version: version, key: stored.Key} != *g.confirmed.Load(), nil
}

// register loads the tombstones and says so.
func (g *Guard) register(ctx context.Context) error {
	tombstones, version, err := g.shared.tombstones.LoadVersion(ctx)
	if err != nil {
		return err
	}
	g.writer.Confirmed = tombstones.Revision
	_, err = g.shared.writers.Update(ctx, func(writers *storage.Writers) {
		_, listed := writers.ByID[g.id]
		joinedBefore := g.tombstones != nil
		if joinedBefore && !listed {
			g.struckOff = true
		}
		dropEnded(writers)
		writers.ByID[g.id] = g.writer
	})
	if err != nil {
		return err
	}
	if g.struckOff {
		if err := g.shared.eraseStragglers(ctx, &tombstones); err != nil {
			return err
		}
	}
	g.struckOff = false
	g.tombstones = &tombstones
	g.confirmed.Store(&edition{version: version, key: tombstones.Key})
	return nil
}

// watch notices new tombstones, and shows that the writer is alive for as long as it has not confirmed them.
func (g *Guard) watch(ctx context.Context) {
	lastHeartbeat := time.Now()
	var pace pause.Pace
	for pause.For(ctx, pace.Gap(watchEvery, idleWatchEvery)) == nil {
		// A failure is left for the writer's own requests to meet.
		if changed, _ := g.changed(ctx); !changed {
			lastHeartbeat = time.Now()
			continue
		}
		pace.NoteChange()
		g.outdated.Store(true)
		if time.Since(lastHeartbeat) >= heartbeatEvery {
			lastHeartbeat = time.Now()
			_, _ = g.shared.writers.Update(ctx, g.beat)
		}
	}
}

func (g *Guard) beat(writers *storage.Writers) {
	if writer, listed := writers.ByID[g.id]; listed {
		writer.Heartbeat++
		writers.ByID[g.id] = writer
	}
}

// Leave ends the writer's work. No write may be in flight.
func (g *Guard) Leave(ctx context.Context) error {
	if err := g.Confirm(ctx); err != nil {
		return err
	}
	return g.deregister(ctx)
}

func (g *Guard) deregister(ctx context.Context) error {
	_, err := g.shared.writers.Update(ctx, func(writers *storage.Writers) { delete(writers.ByID, g.id) })
	g.left = err == nil
	return err
}

// Close releases the guard. A writer that failed before it could Leave spares others the wait, if it can.
func (g *Guard) Close(ctx context.Context) {
	g.stop()
	g.watching.Wait()
	if !g.left {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abandonLimit)
		defer cancel()
		if _, err := g.changed(ctx); err == nil {
			_ = g.deregister(ctx)
		}
	}
}
