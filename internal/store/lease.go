package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/cluster"
)

// DefaultLapse is how long a lease must stand unchanged before a waiter takes it.
const DefaultLapse = 30 * time.Second

// ErrBusy means that another process held the lease for the whole wait.
var ErrBusy = errors.New("another process holds the lease")

// Lease lets one process at a time, on any machine, do a job. It compares no clocks:
// a waiter times the holder's silence by its own, and a holder gives up a third sooner.
type Lease struct {
	Job   string
	Wait  time.Duration
	Lapse time.Duration
}

type leaseState struct {
	Holder string `json:"holder"`
}

func (l Lease) doc() Doc[leaseState] { return Doc[leaseState]("lease-" + l.Job) }

// Hold runs work under the lease, and cancels it if the lease cannot be renewed.
func (l Lease) Hold(ctx context.Context, s Store, work func(context.Context) error) error {
	l.Lapse = cmp.Or(l.Lapse, DefaultLapse)
	host, _ := os.Hostname()
	me := fmt.Sprintf("process %d on %s (%s)", os.Getpid(), host, rand.Text()[:6])
	// Releasing also covers a cancelled wait whose last write went through.
	defer l.release(ctx, s, me)
	if err := l.acquire(ctx, s, me); err != nil {
		return err
	}
	held, cancel := context.WithCancelCause(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() { cancel(l.renew(held, s, me)) })
	err := work(held)
	cancel(nil)
	renewing.Wait()
	return err
}

func (l Lease) acquire(ctx context.Context, s Store, me string) error {
	var seen cluster.Version
	began, seenAt := time.Now(), time.Now()
	for {
		state, version, err := l.doc().LoadVersion(ctx, s)
		if err != nil || state.Holder == me {
			return err
		}
		if state.Holder != "" && seen == (cluster.Version{}) && l.Wait > 0 {
			zerolog.Ctx(ctx).Info().Str("holder", state.Holder).Msgf("waiting for another %s", l.Job)
		}
		if version != seen {
			seen, seenAt = version, time.Now()
		}
		if state.Holder == "" || time.Since(seenAt) >= l.Lapse {
			if _, err := s.Swap(ctx, l.doc().Ref(s), version, leaseState{me}); !cluster.IsConflict(err) {
				return err
			}
			continue
		}
		if time.Since(began) >= l.Wait {
			return fmt.Errorf("%w: %s is running a %s; let it finish, or raise --wait (now %s)", ErrBusy, state.Holder, l.Job, l.Wait)
		}
		if err := Sleep(ctx, l.Lapse/150); err != nil {
			return err
		}
	}
}

func (l Lease) renew(ctx context.Context, s Store, me string) error {
	for renewed := time.Now(); Sleep(ctx, l.Lapse/10) == nil; {
		attempt, cancel := context.WithDeadline(ctx, renewed.Add(l.Lapse*2/3))
		began := time.Now()
		err := l.rewrite(attempt, s, me, me)
		cancel()
		if err != nil {
			return fmt.Errorf("the %s stopped because it could not renew its lease: %w", l.Job, err)
		}
		renewed = began
	}
	return nil
}

// release is best effort: a lease left behind lapses.
func (l Lease) release(ctx context.Context, s Store, me string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	_ = l.rewrite(ctx, s, me, "")
}

func (l Lease) rewrite(ctx context.Context, s Store, me, holder string) error {
	for {
		state, version, err := l.doc().LoadVersion(ctx, s)
		if err != nil {
			return err
		}
		if state.Holder != me {
			return ErrBusy
		}
		if _, err := s.Swap(ctx, l.doc().Ref(s), version, leaseState{holder}); !cluster.IsConflict(err) {
			return err
		}
	}
}

// Sleep waits for d, or returns why ctx ended.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
