package summary

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// Backlog is what the summaries do not show yet.
type Backlog struct {
	// Events were indexed or removed after the last update began.
	Events int64
	// Deleting says that a deletion is under way or was cut short, so that the summaries may differ from the events.
	Deleting bool
}

// IsEmpty reports whether the summaries are up to date.
func (b Backlog) IsEmpty() bool {
	return b == Backlog{}
}

// Backlog reads it.
func (s *Summariser) Backlog(ctx context.Context) (Backlog, error) {
	return s.BacklogDuring(ctx, func() error { return nil })
}

// BacklogDuring runs read, and gives what the summaries may have lacked at any time meanwhile:
// it holds the progress from before against the events from afterwards.
func (s *Summariser) BacklogDuring(ctx context.Context, read func() error) (Backlog, error) {
	before, err := s.progress.Load(ctx)
	if err != nil {
		return Backlog{}, err
	}
	if err := read(); err != nil {
		return Backlog{}, err
	}
	newer, err := s.events.Count(ctx, storage.Stamped(before.Watermark, 0))
	if err != nil {
		return Backlog{}, err
	}
	// A deletion changes the summaries before it changes the number of events.
	after, err := s.progress.Load(ctx)
	if err != nil {
		return Backlog{}, err
	}
	stored, err := s.events.Count(ctx, cluster.Query{})
	if err != nil {
		return Backlog{}, err
	}
	return Backlog{Events: before.Lag(stored, newer), Deleting: before.Deleting || after.Deleting}, nil
}
