package storage

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/pause"
	"recs/internal/cluster"
	"recs/internal/testkit/statedoc"
)

// leaseLink is one process's way to a lease, which can be cut.
type leaseLink struct {
	document *statedoc.Document[leaseState]
	cut      atomic.Bool
}

func (l *leaseLink) LoadVersion(ctx context.Context) (leaseState, cluster.Version, error) {
	if l.cut.Load() {
		<-ctx.Done()
		return leaseState{}, cluster.Version{}, ctx.Err()
	}
	return l.document.LoadVersion(ctx)
}

func (l *leaseLink) Swap(ctx context.Context, old cluster.Version, value leaseState) (cluster.Version, error) {
	return l.document.Swap(ctx, old, value)
}

func TestHoldersOfALeaseTakeTurnsHoweverLongTheyWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var document statedoc.Document[leaseState]
		var working atomic.Int32
		work := func(ctx context.Context) error {
			assert.EqualValues(t, 1, working.Add(1))
			defer working.Add(-1)
			return pause.For(ctx, 2*DefaultLapse)
		}
		began := time.Now()
		var holders sync.WaitGroup
		for range 3 {
			holders.Go(func() { assert.NoError(t, hold(t.Context(), &document, Lease{Wait: time.Hour}, work)) })
		}
		holders.Wait()
		assert.Less(t, time.Since(began), 6*DefaultLapse+time.Second, "a lease that is released need not lapse")
	})
}

func TestAWaiterThatGivesUpLeavesTheLeaseToItsHolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var document statedoc.Document[leaseState]
		lease := Lease{Job: SyncJob, Wait: time.Minute}
		err := hold(t.Context(), &document, lease, func(ctx context.Context) error {
			busy := hold(ctx, &document, lease, func(context.Context) error { return errors.New("it ran") })
			assert.ErrorIs(t, busy, ErrBusy)
			return pause.For(ctx, DefaultLapse)
		})
		require.NoError(t, err)
	})
}

func TestAHolderThatIsCutOffStopsBeforeAnotherStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		link := &leaseLink{document: new(statedoc.Document[leaseState])}
		var stopped atomic.Bool
		var first sync.WaitGroup
		defer first.Wait()
		first.Go(func() {
			err := hold(t.Context(), link, Lease{}, func(ctx context.Context) error {
				link.cut.Store(true)
				<-ctx.Done()
				stopped.Store(true)
				return context.Cause(ctx)
			})
			assert.ErrorContains(t, err, "could not renew its lease")
		})
		synctest.Wait()

		require.NoError(t, hold(t.Context(), link.document, Lease{Wait: time.Hour}, func(context.Context) error {
			assert.True(t, stopped.Load())
			return nil
		}))
	})
}
