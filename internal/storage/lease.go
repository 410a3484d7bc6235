package storage

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/base/pause"
	"recs/internal/cluster"
)

// The jobs that one process at a time may do.
const (
	SyncJob    = "sync"
	SummaryJob = "summary"
	UpgradeJob = "upgrade"
)

// DefaultLapse is how long a process must stay silent before another takes it for dead.
const DefaultLapse = 30 * time.Second

const releaseLimit = 3 * time.Second

// ErrBusy means that another process holds the lease.
var ErrBusy = errors.New("another process holds the lease")

// BusyError is ErrBusy after a whole wait.
type BusyError struct {
	Job, Holder string
	Waited      time.Duration
}

func (e *BusyError) Error() string {
	return fmt.Sprintf("%v: %s is still running the %s after %s; let it finish", ErrBusy, e.Holder, e.Job, e.Waited)
}

func (e *BusyError) Unwrap() error { return ErrBusy }

// Lease is a claim on a job.
type Lease struct {
	Job string
	// Wait is how long to wait for another holder.
	Wait time.Duration
	// Lapse is DefaultLapse if it is 0.
	Lapse time.Duration
}

// Leases let one process at a time, on any machine, do a job. They compare no clocks:
// a waiter times the holder's silence by its own, and a holder gives up a third sooner.
type Leases struct {
	state stateIndex
}

type leaseState struct {
	// Holder is empty for a lease that is free.
	Holder  string  `json:"holder"`
	Process Process `json:"process,omitzero"`
}

// Hold runs work under a lease, and cancels it if the lease cannot be renewed.
func (l Leases) Hold(ctx context.Context, lease Lease, work func(context.Context) error) error {
	return hold(ctx, newDocument[leaseState](l.state, "lease-"+lease.Job), lease, work)
}

// leaseDocument is the Document in which a lease is kept.
type leaseDocument interface {
	LoadVersion(ctx context.Context) (leaseState, cluster.Version, error)
	Swap(ctx context.Context, old cluster.Version, value leaseState) (cluster.Version, error)
}

func hold(ctx context.Context, document leaseDocument, lease Lease, work func(context.Context) error) error {
	lease.Lapse = cmp.Or(lease.Lapse, DefaultLapse)
	h := holder{
		lease:    lease,
		name:     fmt.Sprintf("%s (%s)", ThisProcess(), rand.Text()[:6]),
		document: document,
	}
	// Releasing also covers a cancelled wait whose last write went through.
	defer h.release(ctx)
	if err := h.acquire(ctx); err != nil {
		return err
	}

	held, cancel := context.WithCancelCause(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() { cancel(h.keepRenewing(held)) })
	err := work(held)
	cancel(nil)
	renewing.Wait()
	return err
}

// holder is one process's attempt at a lease.
type holder struct {
	lease    Lease
	name     string
	document leaseDocument
}

func (h holder) acquire(ctx context.Context) error {
	began := time.Now()
	var silence Silence[cluster.Version]
	var announce sync.Once
	for {
		state, version, err := h.document.LoadVersion(ctx)
		if err != nil || state.Holder == h.name {
			return err
		}
		if state.Holder == "" || state.Process.HasEnded() || silence.Since(version) >= h.lease.Lapse {
			_, err := h.document.Swap(ctx, version, h.claim())
			if cluster.IsConflict(err) {
				continue
			}
			return err
		}
		if time.Since(began) >= h.lease.Wait {
			return &BusyError{Job: h.lease.Job, Holder: state.Holder, Waited: h.lease.Wait}
		}
		announce.Do(func() {
			zerolog.Ctx(ctx).Info().Str("holder", state.Holder).Msgf("waiting for another %s", h.lease.Job)
		})
		if err := pause.For(ctx, h.lease.Lapse/150); err != nil {
			return err
		}
	}
}

// keepRenewing returns nil once ctx ends.
func (h holder) keepRenewing(ctx context.Context) error {
	renewed := time.Now()
	for pause.For(ctx, h.lease.Lapse/10) == nil {
		began := time.Now()
		attempt, cancel := context.WithDeadline(ctx, renewed.Add(h.lease.Lapse*2/3))
		err := h.replace(attempt, h.claim())
		cancel()
		if err != nil {
			return fmt.Errorf("the %s stopped because it could not renew its lease: %w", h.lease.Job, err)
		}
		renewed = began
	}
	return nil
}

// release is best effort: a lease left behind lapses.
func (h holder) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseLimit)
	defer cancel()
	_ = h.replace(ctx, leaseState{})
}

func (h holder) claim() leaseState {
	return leaseState{Holder: h.name, Process: ThisProcess()}
}

// replace writes the lease, if h still holds it.
func (h holder) replace(ctx context.Context, next leaseState) error {
	for {
		state, version, err := h.document.LoadVersion(ctx)
		if err != nil {
			return err
		}
		if state.Holder != h.name {
			return ErrBusy
		}
		_, err = h.document.Swap(ctx, version, next)
		if !cluster.IsConflict(err) {
			return err
		}
	}
}

// Silence times, by this machine's clock, how long another process has shown the same sign of life.
type Silence[Sign comparable] struct {
	sign   Sign
	seenAt time.Time
}

// Since is how long ago this sign was first seen.
func (s *Silence[Sign]) Since(sign Sign) time.Duration {
	if s.seenAt.IsZero() || sign != s.sign {
		s.sign = sign
		s.seenAt = time.Now()
	}
	return time.Since(s.seenAt)
}
