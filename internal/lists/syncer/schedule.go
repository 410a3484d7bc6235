package syncer

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/base/pause"
	"recs/internal/cluster"
	"recs/internal/lists/freshness"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

const (
	lookEvery, idleLookEvery = 500 * time.Millisecond, 2 * time.Second
	// heartbeat moves the window, takes in new events and repeats the audit while no order or product is written.
	heartbeat = 5 * time.Minute
	// catalogGap keeps a shop that writes to its products all day from having them scanned all day.
	catalogGap, idleCatalogGap = 5 * time.Second, 10 * time.Second
	// derivedGap spares the cluster: a month of views hardly changes in minutes.
	derivedGap = 5 * time.Minute

	firstBackOff   = time.Second
	longestBackOff = 30 * time.Second
)

// Schedule gives the first time after another at which to sync. Nil stands for whenever there is something to do.
type Schedule func(after time.Time) time.Time

// Repeat syncs until ctx ends, and reports each run. It outlives every failure but one that no retry can mend.
func Repeat(
	ctx context.Context, shop *storage.Shop, options Options, next Schedule, report func(storage.SyncRun),
) error {
	if next == nil {
		options.DerivedGap = derivedGap
	}
	backOff := firstBackOff
	for first := true; ctx.Err() == nil; first = false {
		if next != nil && pause.For(ctx, time.Until(next(time.Now()))) != nil {
			break
		}
		result, err := Run(ctx, shop, options)
		switch {
		case ctx.Err() != nil:
		case err == nil:
			report(result)
			options = options.afterSuccess()
			backOff = firstBackOff
			if next == nil {
				awaitWork(ctx, shop, options, result)
			}
		case first && isFinal(err):
			return err
		default:
			zerolog.Ctx(ctx).Error().Err(err).Msg("the sync failed and will be tried again")
			_ = pause.For(ctx, backOff)
			backOff = min(2*backOff, longestBackOff)
		}
	}
	return nil
}

func isFinal(err error) bool {
	return errors.Is(err, storage.ErrNotInstalled) || cluster.StatusOf(err) == http.StatusUnauthorized
}

// afterSuccess drops what is for one sync. The settings are kept by now, and a later change by hand should stand.
func (o Options) afterSuccess() Options {
	o.Change = nil
	o.Full = false
	o.Force = false
	return o
}

func awaitWork(ctx context.Context, shop *storage.Shop, options Options, last storage.SyncRun) {
	// The second pivot recomputes everything, so it runs no more often than the policy may.
	if last.Engine == settings.EngineTransform && last.PolicyExecuted && pause.For(ctx, options.PolicyGap) != nil {
		return
	}
	var pace pause.Pace
	began := time.Now()
	catalogAt := began
	for time.Since(began) < heartbeat && pause.For(ctx, pace.Gap(lookEvery, idleLookEvery)) == nil {
		probe := freshness.Probe{Shop: shop.Impatient(), SkipCatalog: true, SkipWindow: true}
		if time.Since(began) >= catalogGap && time.Since(catalogAt) >= pace.Gap(0, idleCatalogGap) {
			probe.SkipCatalog = false
			catalogAt = time.Now()
		}
		// A failure to look is for the sync itself to meet and report.
		if due, err := hasWork(ctx, probe, options.PolicyGap); due || err != nil {
			return
		}
	}
}

// hasWork takes a few cached searches, and no lease.
func hasWork(ctx context.Context, probe freshness.Probe, policyGap time.Duration) (bool, error) {
	checkpoint, err := probe.Shop.Checkpoint.Load(ctx)
	if err != nil {
		return false, err
	}
	policyDue := checkpoint.PolicyPending && time.Since(checkpoint.PolicyAt) >= policyGap
	if checkpoint.CommitPending || checkpoint.PatchPending || policyDue {
		return true, nil
	}
	if err := probe.Shop.OrderLines.Refresh(ctx); err != nil {
		return false, err
	}
	stale, err := probe.Check(ctx, &checkpoint)
	return stale.Any(), err
}
