package summary

import (
	"context"
	"maps"
	"slices"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// withdrawal is the events that were taken out of the summaries one by one.
type withdrawal struct {
	events int64
	days   []storage.Day
}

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
		// What is stored says deleting until the end, so that an update after a crash audits all events.
		// progress stays in memory, where withdraw keeps it true, so that the update here audits few.
		deleting := progress
		deleting.Deleting = true
		if err := s.progress.Save(ctx, deleting); err != nil {
			return err
		}
		matches, rest, err := s.countApart(ctx, doomed)
		if err != nil {
			return err
		}
		if matches >= rest {
			// Summarising what remains is the lesser work.
			if err := remove(ctx); err != nil {
				return err
			}
			return s.update(ctx, deleting, withdrawal{})
		}
		// Each event may be in a range of keys of its own.
		if matches > mostRepairedRanges {
			if err := s.noteWithdrawal(ctx, doomed, deleting); err != nil {
				return err
			}
		}
		days, err := s.withdraw(ctx, doomed, &progress)
		if err != nil {
			return err
		}
		if err := s.credits.Withdraw(ctx, doomed, remove); err != nil {
			return err
		}
		return s.update(ctx, progress, withdrawal{events: matches, days: days})
	})
}

// countApart counts the events that match a query, and the others.
func (s *Summariser) countApart(ctx context.Context, query cluster.Query) (matches, rest int64, err error) {
	all, err := s.countEvents(ctx)
	if err != nil {
		return 0, 0, err
	}
	matches, err = s.events.Count(ctx, query)
	return matches, all - matches, err
}

// noteWithdrawal saves where in time the doomed events lie, since they are too many for an audit to find one by one.
// The undated ones are left to the audit.
func (s *Summariser) noteWithdrawal(ctx context.Context, doomed cluster.Query, progress storage.SummaryProgress) error {
	span, err := s.events.Aggregator().TimeSpan(ctx, cluster.All(doomed, cluster.Exists(storage.TimeField)))
	if err != nil {
		return err
	}
	progress.Withdrawing = span
	return s.progress.Save(ctx, progress)
}

// undoWithdrawal gives the summaries back the events that a deletion took out of them, and then failed to delete.
// It leaves a span with most of the events to the audit, which regroups all more quickly.
func (s *Summariser) undoWithdrawal(ctx context.Context, span period.Period) error {
	if span.Since.IsZero() {
		return nil
	}
	matches, rest, err := s.countApart(ctx, storage.During(span))
	if err != nil || matches >= rest {
		return err
	}
	return s.regrouper(0).regroupByKeys(ctx, storage.During(span), "")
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
