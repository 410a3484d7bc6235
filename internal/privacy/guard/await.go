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
	tombstones, err := shop.Tombstones.Update(ctx, change)
	if err != nil {
		return tombstones, err
	}
	silences := make(map[string]*storage.Silence[int64])
	for began := time.Now(); ; {
		awaited, err := unconfirmed(ctx, shop, tombstones.Revision, silences)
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
func unconfirmed(
	ctx context.Context, shop *storage.Shop, revision int64, silences map[string]*storage.Silence[int64],
) (*storage.Writer, error) {
	writers, err := shop.Writers.Load(ctx)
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
		_, err := shop.Writers.Update(ctx, func(writers *storage.Writers) { delete(writers.ByID, id) })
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
