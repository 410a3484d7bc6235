package summary

import (
	"context"
	"maps"
	"slices"
	"time"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// Delete deletes the events that match, and brings the summaries up to date even if none does.
func (s *Summariser) Delete(ctx context.Context, query cluster.Query) (deleted int64, err error) {
	err = s.Removing(ctx, query, func(ctx context.Context) (err error) {
		deleted, err = s.events.Delete(ctx, query)
		return err
	})
	return deleted, err
}

// Removing takes the matches of a query out of the summaries, and runs remove, which is to delete them.
// If it is cut short, Backlog says so until the next update by any process, which mends the summaries.
func (s *Summariser) Removing(ctx context.Context, doomed cluster.Query, remove func(context.Context) error) error {
	return s.withProgress(ctx, func(ctx context.Context, progress storage.SummaryProgress) error {
		// An update from deleting audits all events. One from progress, which withdraw keeps true, audits few.
		deleting := progress
		deleting.Deleting = true
		if err := s.progress.Save(ctx, deleting); err != nil {
			return err
		}
		areFew, err := s.areFewerThanTheRest(ctx, doomed)
		if err != nil {
			return err
		}
		if !areFew {
			if err := remove(ctx); err != nil {
				return err
			}
			return s.update(ctx, deleting, nil)
		}
		days, err := s.withdraw(ctx, doomed, &progress)
		if err != nil {
			return err
		}
		if err := s.credits.Withdraw(ctx, doomed, remove); err != nil {
			return err
		}
		return s.update(ctx, progress, days)
	})
}

// areFewerThanTheRest is false where summarising what remains is the lesser work.
func (s *Summariser) areFewerThanTheRest(ctx context.Context, doomed cluster.Query) (bool, error) {
	if err := s.events.Refresh(ctx); err != nil {
		return false, err
	}
	matches, err := s.events.Count(ctx, doomed)
	if err != nil {
		return false, err
	}
	all, err := s.events.Count(ctx, cluster.Query{})
	return matches < all-matches, err
}

// withdraw rebuilds the summaries of some events without them, makes the
// progress what it will be once they are gone, and gives the days that they are of.
func (s *Summariser) withdraw(
	ctx context.Context, doomed cluster.Query, progress *storage.SummaryProgress,
) ([]storage.Day, error) {
	before, err := s.countSummaries(ctx)
	if err != nil {
		return nil, err
	}
	regrouper := s.regrouper(progress.Epoch.Start)
	regrouper.only = cluster.Not(doomed)
	days := make(map[storage.Day]bool)
	err = regrouper.rebuildTouched(ctx, doomed, "", func(e *storage.StoredEvent) {
		if e.Time != 0 {
			days[storage.DayOf(time.UnixMilli(e.Time))] = true
		}
		if e.Stamp < progress.Epoch.Start {
			progress.Epoch.Settled--
		}
	})
	if err != nil {
		return nil, err
	}
	after, err := s.countSummaries(ctx)
	if err != nil {
		return nil, err
	}
	progress.Summaries += after - before
	return slices.Collect(maps.Keys(days)), nil
}
