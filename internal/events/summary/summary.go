// Package summary keeps a document for each search, visit and visitor, which makes
// reports exact whatever the order in which events arrive, and however often.
//
// Upkeep costs what has changed. The events that were stamped before an epoch are settled: no write that is
// still in flight can join them, so their number tells whether they are as they were. Only the later ones are audited.
package summary

import (
	"context"
	"fmt"
	"time"

	"recs/internal/cluster"
	"recs/internal/events/audience"
	"recs/internal/events/credits"
	"recs/internal/events/rollup"
	"recs/internal/storage"
)

// DefaultWait is how long a command waits for another process to finish summarising.
const DefaultWait = 30 * time.Minute

// Summariser keeps one shop's summaries.
type Summariser struct {
	events    storage.Events
	summaries []storage.Summaries
	progress  storage.Document[storage.SummaryProgress]
	credits   credits.Keeper
	audience  audience.Audience
	rollups   rollup.Rollups
	leases    storage.Leases
	wait      time.Duration
	settling  settling
}

// New makes a summariser that waits up to wait for another process's.
func New(shop *storage.Shop, wait time.Duration) *Summariser {
	return &Summariser{
		events:    shop.Events,
		summaries: []storage.Summaries{shop.Visits, shop.Searches, shop.Visitors},
		progress:  shop.SummaryProgress,
		credits:   credits.New(shop),
		audience:  audience.New(shop),
		rollups:   rollup.New(shop),
		leases:    shop.Leases,
		wait:      wait,
		settling:  usualSettling,
	}
}

// withProgress runs work under the lease, with the progress as it is then.
func (s *Summariser) withProgress(
	ctx context.Context, work func(context.Context, storage.SummaryProgress) error,
) error {
	return s.leases.Hold(ctx, storage.Lease{Job: storage.SummaryJob, Wait: s.wait}, func(ctx context.Context) error {
		progress, err := s.progress.Load(ctx)
		if err != nil {
			return err
		}
		return work(ctx, progress)
	})
}

func (s *Summariser) regrouper(epoch int64) regrouper {
	return regrouper{events: s.events, summaries: s.summaries, rollups: s.rollups, epoch: epoch}
}

// Update summarises what was indexed before it began, and repairs what deletions left stale.
func (s *Summariser) Update(ctx context.Context) error {
	return s.withProgress(ctx, func(ctx context.Context, progress storage.SummaryProgress) error {
		return s.update(ctx, progress, withdrawal{})
	})
}

// Rebuild makes every summary anew.
func (s *Summariser) Rebuild(ctx context.Context) error {
	return s.withProgress(ctx, func(ctx context.Context, _ storage.SummaryProgress) error {
		if err := s.progress.Save(ctx, storage.SummaryProgress{}); err != nil {
			return err
		}
		return s.update(ctx, storage.SummaryProgress{}, withdrawal{})
	})
}

// update goes on from the last progress. gone is what Removing has just taken out.
func (s *Summariser) update(ctx context.Context, last storage.SummaryProgress, gone withdrawal) error {
	// They are counted first, so that the audit sees every one that was counted.
	events, err := s.countEvents(ctx)
	if err != nil {
		return err
	}
	audited, err := s.audit(ctx, last)
	if err != nil {
		return fmt.Errorf("summarise searches and visits: %w", err)
	}
	settled, err := s.settle(ctx, audited)
	if err != nil {
		return fmt.Errorf("summarise searches and visits: %w", err)
	}
	next := storage.SummaryProgress{
		Watermark: settled.watermark,
		Events:    events,
		Epoch:     settled.epoch,
		OpenDay:   storage.FirstOpenDay(time.Now()),
	}
	next.Summaries, err = s.countSummaries(ctx)
	if err != nil {
		return err
	}

	// After a deletion that was not followed up one by one, any day may hold something of a forgotten customer.
	// A repair or a large deletion has dropped so many rollups that reports would be slow without them.
	manyChanged := last.Deleting || settled.repaired || gone.events >= s.rollups.Busy
	next.RolledUpAt, err = s.updateDays(ctx, last.RolledUpAt, manyChanged, audience.Changes{
		StampedFrom: settled.regroupedFrom,
		Thinned:     gone.days,
		Recount:     settled.unchangedBelow == 0,
		WasOpen:     last.OpenDay,
		Open:        next.OpenDay,
	})
	if err != nil {
		return fmt.Errorf("summarise the closed days: %w", err)
	}
	history := credits.History{Deleted: last.Deleting, UnchangedBelow: settled.unchangedBelow, Epoch: next.Epoch.Start}
	if err := s.updateCredits(ctx, history); err != nil {
		return err
	}
	next.At = time.Now().UTC()
	return s.progress.Save(ctx, next)
}

// updateDays removes what is outdated of the closed days, and stores
// what they lack if that is due. It gives the time at which that was last done.
func (s *Summariser) updateDays(
	ctx context.Context, rolledUpAt time.Time, manyChanged bool, changes audience.Changes,
) (time.Time, error) {
	if err := s.rollups.Drop(ctx, changes.Thinned); err != nil {
		return time.Time{}, err
	}
	due, err := s.rollups.Due(ctx, rolledUpAt, changes.StampedFrom)
	if err != nil {
		return time.Time{}, err
	}
	dayHasClosed := changes.Open != changes.WasOpen
	if manyChanged || dayHasClosed {
		due = rollup.DaysAndMonths
	}
	changes.Postpone = due == rollup.Nothing
	changes.Recount = changes.Recount || !changes.Postpone
	if err := s.audience.Update(ctx, changes); err != nil {
		return time.Time{}, err
	}
	if changes.Postpone {
		return rolledUpAt, nil
	}
	return time.Now().UTC(), s.rollups.Fill(ctx, due)
}

// countEvents refreshes them.
func (s *Summariser) countEvents(ctx context.Context) (int64, error) {
	if err := s.events.Refresh(ctx); err != nil {
		return 0, err
	}
	return s.events.Count(ctx, cluster.Query{})
}

// countSummaries refreshes them.
func (s *Summariser) countSummaries(ctx context.Context) (int64, error) {
	var all int64
	for _, summaries := range s.summaries {
		if err := summaries.Refresh(ctx); err != nil {
			return 0, err
		}
		count, err := summaries.Count(ctx, cluster.Query{})
		if err != nil {
			return 0, err
		}
		all += count
	}
	return all, nil
}
