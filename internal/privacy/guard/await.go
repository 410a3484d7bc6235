package guard

import (
	"context"
	"fmt"
	"maps"
	"time"

	"recs/internal/base/pause"
	"recs/internal/storage"
)

const pollEvery = 100 * time.Millisecond

// Publish changes the tombstones, and returns them once every writer honours the change. It waits up to wait.
func Publish(
	ctx context.Context, shop *storage.Shop, wait time.Duration, change func(*storage.Tombstones),
) (storage.Tombstones, error) {
	return stateOf(shop).publish(ctx, wait, change)
}

func (s state) publish(
	ctx context.Context, wait time.Duration, change func(*storage.Tombstones),
) (storage.Tombstones, error) {
	tombstones, err := s.tombstones.Update(ctx, change)
	if err != nil {
		return tombstones, err
	}
	silences := make(map[string]*storage.Silence[int64])
	began := time.Now()
	for {
		awaited, err := s.unconfirmed(ctx, tombstones.Revision, silences)
		if err != nil || awaited == nil {
			return tombstones, err
		}
		if time.Since(began) >= wait {
			return tombstones, fmt.Errorf("the %s in %s still has writes under way after %s; "+
				"let it finish or stop it, and run this again", awaited.Job, awaited.Process, wait)
		}
		if err := pause.For(ctx, pollEvery); err != nil {
			return tombstones, err
		}
	}
}

// unconfirmed is a live writer that has not confirmed a revision, or nil. It strikes off those that are not live.
func (s state) unconfirmed(
	ctx context.Context, revision int64, silences map[string]*storage.Silence[int64],
) (*storage.Writer, error) {
	writers, err := s.writers.Load(ctx)
	if err != nil {
		return nil, err
	}
	var awaited *storage.Writer
	for id, writer := range writers.ByID {
		if writer.Confirmed >= revision {
			continue
		}
		if silences[id] == nil {
			silences[id] = new(storage.Silence[int64])
		}
		if !writer.Process.HasEnded() && silences[id].Since(writer.Heartbeat) < storage.DefaultLapse {
			awaited = &writer
			continue
		}
		_, err := s.writers.Update(ctx, func(writers *storage.Writers) { delete(writers.ByID, id) })
		if err != nil {
			return nil, err
		}
	}
	return awaited, nil
}

// dropEnded keeps writers that were killed from piling up.
func dropEnded(writers *storage.Writers) {
	if writers.ByID == nil {
		writers.ByID = make(map[string]storage.Writer)
	}
	maps.DeleteFunc(writers.ByID, func(_ string, writer storage.Writer) bool { return writer.Process.HasEnded() })
}
