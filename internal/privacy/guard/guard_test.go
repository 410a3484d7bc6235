package guard

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
	"recs/internal/testkit/statedoc"
)

// shop is the state that a test's writers and erasures share.
type shop struct {
	tombstones statedoc.Document[storage.Tombstones]
	writers    statedoc.Document[storage.Writers]
	// sweeps counts the erasures of stragglers, which fail with sweepErr.
	sweeps   int
	sweepErr error
}

// inShop runs a test on a clock that jumps whenever all are waiting.
func inShop(t *testing.T, test func(*testing.T, *shop)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := new(shop)
		s.install(t, "first key")
		test(t, s)
	})
}

func (s *shop) install(t *testing.T, key pseudonym.Key) {
	t.Helper()
	_, err := s.tombstones.Update(t.Context(), func(tombstones *storage.Tombstones) { tombstones.Key = key })
	require.NoError(t, err)
}

func (s *shop) state() state {
	sweep := func(context.Context, *storage.Tombstones) error {
		s.sweeps++
		return s.sweepErr
	}
	return state{
		tombstones:      &s.tombstones,
		writers:         &s.writers,
		eraseStragglers: sweep,
		notInstalled:    storage.ErrNotInstalled,
	}
}

func (s *shop) join(t *testing.T) *Guard {
	t.Helper()
	g, err := s.state().join(t.Context(), "import")
	require.NoError(t, err)
	t.Cleanup(func() { g.Close(t.Context()) })
	return g
}

// forget returns how long it waited for the writers.
func (s *shop) forget(ctx context.Context, wait time.Duration) (time.Duration, error) {
	began := time.Now()
	_, err := s.state().publish(ctx, wait, func(tombstones *storage.Tombstones) { tombstones.Forget("ann", false) })
	return time.Since(began), err
}

func TestAnErasureWaitsForAWriterThatIsSlowButAlive(t *testing.T) {
	inShop(t, func(t *testing.T, s *shop) {
		g := s.join(t)
		const flushing = 3 * storage.DefaultLapse
		go func() {
			time.Sleep(flushing)
			assert.True(t, g.Outdated())
			assert.False(t, g.Tombstones().IsForgotten("ann"))
			assert.NoError(t, g.Confirm(t.Context()))
		}()

		waited, err := s.forget(t.Context(), time.Hour)
		require.NoError(t, err)
		synctest.Wait()
		assert.InDelta(t, flushing.Seconds(), waited.Seconds(), 1)
		assert.True(t, g.Tombstones().IsForgotten("ann"))
		assert.Zero(t, s.sweeps)
	})
}

func TestAnErasureGivesUpNamingTheWriter(t *testing.T) {
	inShop(t, func(t *testing.T, s *shop) {
		s.join(t)
		_, err := s.forget(t.Context(), time.Minute)
		assert.ErrorContains(t, err, "the import in "+storage.ThisProcess().String()+" still has writes under way")
	})
}

func TestNobodyWaitsForAWriterThatLeftOrFailed(t *testing.T) {
	inShop(t, func(t *testing.T, s *shop) {
		require.NoError(t, s.join(t).Leave(t.Context()))
		s.join(t).Close(t.Context())
		waited, err := s.forget(t.Context(), time.Hour)
		require.NoError(t, err)
		assert.Zero(t, waited)
	})
}

func TestAWriterThatWasStruckOffErasesWhatItLetThrough(t *testing.T) {
	inShop(t, func(t *testing.T, s *shop) {
		g := s.join(t)
		// This silences it, as a suspended process is.
		g.stop()
		waited, err := s.forget(t.Context(), time.Hour)
		require.NoError(t, err)
		assert.InDelta(t, storage.DefaultLapse.Seconds(), waited.Seconds(), 1)

		s.sweepErr = errors.New("the cluster is down")
		require.ErrorIs(t, g.Confirm(t.Context()), s.sweepErr)
		s.sweepErr = nil
		require.NoError(t, g.Confirm(t.Context()))
		require.NoError(t, g.Confirm(t.Context()))
		assert.Equal(t, 2, s.sweeps, "it is tried until it has worked once")
	})
}

func TestAWriterNoticesATeardownAndANewInstallation(t *testing.T) {
	inShop(t, func(t *testing.T, s *shop) {
		g := s.join(t)
		require.NoError(t, s.tombstones.Delete(t.Context()))
		require.ErrorIs(t, g.Confirm(t.Context()), storage.ErrNotInstalled)

		s.install(t, "second key")
		require.NoError(t, g.Confirm(t.Context()))
		assert.EqualValues(t, "second key", g.Tombstones().Key, "though the version is the same")
	})
}
