// Package summary keeps a document for each search, visit and visitor, which makes
// reports exact whatever the order in which events arrive, and however often.
package summary

import (
	"context"
	"fmt"
	"time"

	"recs/internal/cluster"
	"recs/internal/events/audience"
	"recs/internal/events/credits"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// DefaultWait is how long a command waits for another process to finish summarising.
const DefaultWait = 30 * time.Minute

// fewEvents is the most whose summaries are repaired one by one after a deletion. Past it, all are rebuilt.
const fewEvents = 200_000

// Summariser keeps one shop's summaries.
type Summariser struct {
	events    storage.Events
	summaries []storage.Summaries
	progress  storage.Document[storage.SummaryProgress]
	credits   credits.Keeper
	audience  audience.Audience
	leases    storage.Leases
	wait      time.Duration
}

// New makes a summariser that waits up to wait for another process's.
func New(shop *storage.Shop, wait time.Duration) *Summariser {
	return &Summariser{
		events:    shop.Events,
		summaries: []storage.Summaries{shop.Visits, shop.Searches, shop.Visitors},
		progress:  shop.SummaryProgress,
		credits:   credits.New(shop),
		audience:  audience.New(shop),
		leases:    shop.Leases,
		wait:      wait,
	}
}

func (s *Summariser) underLease(ctx context.Context, work func(context.Context) error) error {
	return s.leases.Hold(ctx, storage.Lease{Job: storage.SummaryJob, Wait: s.wait}, work)
}

// Update summarises what was indexed before it began, and repairs what deletions left stale.
func (s *Summariser) Update(ctx context.Context) error {
	return s.underLease(ctx, s.update)
}

// Rebuild makes every summary anew.
func (s *Summariser) Rebuild(ctx context.Context) error {
	return s.underLease(ctx, func(ctx context.Context) error {
		if err := s.progress.Save(ctx, storage.SummaryProgress{}); err != nil {
			return err
		}
		return s.update(ctx)
	})
}

func (s *Summariser) update(ctx context.Context) error {
	progress, err := s.progress.Load(ctx)
	if err != nil {
		return err
	}
	audited, err := s.audit(ctx, progress.Watermark)
	if err != nil {
		return fmt.Errorf("summarise searches and visits: %w", err)
	}
	changes := audience.Changes{
		StampedFrom: audited.regroupedFrom,
		Deleted:     progress.Deleting || audited.regroupedFrom == 0,
		WasOpen:     progress.OpenDay,
		Open:        audience.FirstOpenDay(time.Now()),
	}
	if err := s.audience.Update(ctx, changes); err != nil {
		return fmt.Errorf("summarise each day's customers: %w", err)
	}
	if err := s.updateCredits(ctx, progress.Deleting); err != nil {
		return err
	}
	next := storage.SummaryProgress{Watermark: audited.watermark, OpenDay: changes.Open, At: time.Now().UTC()}
	return s.progress.Save(ctx, next)
}

// auditResult is the stamps between which the audits had events regrouped.
type auditResult struct {
	regroupedFrom, watermark int64
}

// audit brings every kind of summary up to date from a watermark, and refreshes them.
func (s *Summariser) audit(ctx context.Context, watermark int64) (auditResult, error) {
	result := auditResult{regroupedFrom: watermark, watermark: watermark}
	regroup := func(ctx context.Context, from, below int64) (int64, error) {
		result.regroupedFrom = min(result.regroupedFrom, from)
		return s.regroup(ctx, from, below)
	}
	// Regrouping serves every kind, so the later audits mostly have only to confirm.
	for _, summaries := range s.summaries {
		audit := storage.Audit{
			Source:    s.events,
			Query:     summaries.Kind().Events(),
			Accounted: summaries.Accounted,
			Regroup:   regroup,
		}
		next, err := audit.Run(ctx, result.watermark)
		if err != nil {
			return auditResult{}, err
		}
		result.watermark = next
	}
	for _, summaries := range s.summaries {
		if err := summaries.Refresh(ctx); err != nil {
			return auditResult{}, err
		}
	}
	return result, nil
}

// Backlog is what the summaries do not show yet.
type Backlog struct {
	// Events are indexed, but in no summary.
	Events int64
	// Deleting says that a deletion is under way or was cut short, so that summaries may count deleted events.
	Deleting bool
}

// Backlog reads it.
func (s *Summariser) Backlog(ctx context.Context) (Backlog, error) {
	progress, err := s.progress.Load(ctx)
	if err != nil {
		return Backlog{}, err
	}
	grouped := cluster.Any(storage.VisitKind.Events(), storage.SearchKind.Events(), storage.VisitorKind.Events())
	events, err := s.events.Count(ctx, cluster.All(storage.Stamped(progress.Watermark, 0), grouped))
	return Backlog{Events: events, Deleting: progress.Deleting}, err
}

// Delete deletes the events that match, and brings the summaries up to date even if none does.
func (s *Summariser) Delete(ctx context.Context, query cluster.Query) (deleted int64, err error) {
	err = s.Removing(ctx, func(ctx context.Context) error {
		touched, err := s.touchedBy(ctx, query)
		if err != nil {
			return err
		}
		deleted, err = s.events.Delete(ctx, query)
		if err != nil {
			return err
		}
		for _, summaries := range s.summaries {
			if err := s.rebuild(ctx, summaries, touched[summaries.Kind()], ""); err != nil {
				return err
			}
		}
		return nil
	})
	return deleted, err
}

// Removing runs remove, which may delete any events, and then brings the summaries up to date.
// If it is cut short, Backlog says so until the next update by any process.
func (s *Summariser) Removing(ctx context.Context, remove func(context.Context) error) error {
	return s.underLease(ctx, func(ctx context.Context) error {
		_, err := s.progress.Update(ctx, func(progress *storage.SummaryProgress) { progress.Deleting = true })
		if err != nil {
			return err
		}
		if err := remove(ctx); err != nil {
			return err
		}
		return s.update(ctx)
	})
}

// touchedBy is the keys of the matches' summaries, or none if there are so many that the audit's rebuild is quicker.
func (s *Summariser) touchedBy(ctx context.Context, query cluster.Query) (map[storage.SummaryKind][]event.Key, error) {
	if err := s.events.Refresh(ctx); err != nil {
		return nil, err
	}
	count, err := s.events.Count(ctx, query)
	if err != nil || count > fewEvents {
		return nil, err
	}
	return s.keysOf(ctx, query)
}
