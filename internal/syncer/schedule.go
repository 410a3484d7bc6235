package syncer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/cluster"
	"recs/internal/pause"
	"recs/internal/settings"
	"recs/internal/storage"
	"recs/internal/store"
)

const (
	lookEvery = 500 * time.Millisecond
	// heartbeat moves the window and repeats the audit while nothing is written.
	heartbeat = time.Minute
	// catalogGap keeps a shop that writes to its products all day from having them scanned all day.
	catalogGap = 5 * time.Second
	// viewsGap spares the cluster: a month of views hardly changes in minutes.
	viewsGap     = 10 * time.Minute
	longestPause = 30 * time.Second
)

// Repeat syncs until ctx ends: at the times that next gives or, if next is nil, whenever there is
// something to do. It reports each run. It outlives every failure but one that no retry can mend.
func Repeat(ctx context.Context, s store.Store, options Options, next func(time.Time) time.Time, report func(Result)) error {
	if next == nil {
		options.ViewsGap = viewsGap
	}
	backOff := time.Second
	for first := true; ctx.Err() == nil; first = false {
		if next != nil && pause.For(ctx, time.Until(next(time.Now()))) != nil {
			break
		}
		result, err := Run(ctx, s, options)
		switch {
		case ctx.Err() != nil:
		case err == nil:
			report(result)
			// The settings are kept by now, and a later change by hand should stand.
			options.Change, options.Full, options.Force, backOff = nil, false, false, time.Second
			if next == nil {
				awaitWork(ctx, s, options, result)
			}
		case first && (errors.Is(err, storage.ErrNotInstalled) || cluster.StatusOf(err) == 401):
			return err
		default:
			zerolog.Ctx(ctx).Error().Err(err).Msg("the sync failed and will be tried again")
			_ = pause.For(ctx, backOff)
			backOff = min(2*backOff, longestPause)
		}
	}
	return nil
}

func awaitWork(ctx context.Context, s store.Store, options Options, last Result) {
	// The second pivot recomputes everything, so it runs no more often than the policy may.
	if last.Engine == settings.EngineTransform && last.PolicyExecuted && pause.For(ctx, options.PolicyGap) != nil {
		return
	}
	for began := time.Now(); time.Since(began) < heartbeat && pause.For(ctx, lookEvery) == nil; {
		// A failure to look is for the sync itself to meet and report.
		if pending, err := pending(ctx, s.Impatient(), options, time.Since(began) >= catalogGap); pending || err != nil {
			return
		}
	}
}

// pending tells, with a few cached searches and without the lease, whether a sync has work.
func pending(ctx context.Context, s store.Store, options Options, withCatalog bool) (bool, error) {
	progress, err := Stored.Load(ctx, s)
	if err != nil || progress.PatchOwed || progress.PolicyOwed && time.Since(progress.PolicyAt) >= options.PolicyGap {
		return true, err
	}
	if err := s.Refresh(ctx, s.OrderItems()); err != nil {
		return true, err
	}
	lines, newest, err := s.Totals(ctx, s.OrderItems(), cluster.Exists(cluster.StampField))
	if err != nil || newest >= progress.Mark {
		return true, err
	}
	grouped, err := s.Shop().Orders.Accounted(ctx)
	if err != nil || !grouped.Equal(lines) || !withCatalog {
		return !grouped.Equal(lines), err
	}
	kept, err := settings.Load(ctx, s, nil)
	if err != nil {
		return true, err
	}
	products, err := kept.Products.Fingerprints(ctx, s)
	return !slices.EqualFunc(products, progress.Catalog, store.Fingerprint.Equal), err
}
