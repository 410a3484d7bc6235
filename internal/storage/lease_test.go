package storage_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/storage"
	"recs/internal/storage/install"
	"recs/internal/testkit"
)

func TestLeaseIsKeptByRenewingAndLapsesWithout(t *testing.T) {
	url := testkit.URL(t)
	s := testkit.Scratch(t, url)
	_, err := install.Ensure(t.Context(), s.Shop(), storage.Layout{})
	require.NoError(t, err)
	proxy := testkit.NewProxy(t, url, false)
	lease := storage.Lease{Job: "test", Wait: 6 * time.Second, Lapse: 4500 * time.Millisecond}

	holding := make(chan struct{})
	ended := make(chan error, 1)
	go func() {
		_ = testkit.At(t, proxy.URL, s.Prefix).Shop().Leases.Hold(t.Context(), lease, func(ctx context.Context) error {
			close(holding)
			<-ctx.Done()
			ended <- context.Cause(ctx)
			return nil
		})
	}()
	<-holding
	err = s.Shop().Leases.Hold(t.Context(), lease, func(context.Context) error { return nil })
	require.ErrorIs(t, err, storage.ErrBusy)

	proxy.Set(testkit.Down)
	lease.Wait = time.Minute
	require.NoError(t, s.Shop().Leases.Hold(t.Context(), lease, func(context.Context) error {
		select {
		case cause := <-ended:
			assert.ErrorContains(t, cause, "could not renew")
		default:
			assert.Fail(t, "the first holder is still running")
		}
		return nil
	}))
}
