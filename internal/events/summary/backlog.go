package summary

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// Backlog is what the summaries do not show yet.
type Backlog struct {
	// Events were indexed after the last update began.
	Events int64
	// Deleting says that a deletion is under way or was cut short, so that the summaries may differ from the events.
	Deleting bool
}

// Backlog reads it.
func (s *Summariser) Backlog(ctx context.Context) (Backlog, error) {
	progress, err := s.progress.Load(ctx)
	if err != nil {
		return Backlog{}, err
	}
	grouped := cluster.Any(storage.VisitKind.Events(), storage.SearchKind.Events(), storage.VisitorKind.Events())
	newer, err := s.events.Count(ctx, cluster.All(storage.Stamped(progress.Watermark, 0), grouped))
	if err != nil {
		return Backlog{}, err
	}
	// An event that was on its way during the last update may be stamped below the watermark.
	stored, err := s.events.Count(ctx, cluster.Query{})
	if err != nil {
		return Backlog{}, err
	}
	return Backlog{Events: max(newer, stored-progress.Events), Deleting: progress.Deleting}, nil
}
