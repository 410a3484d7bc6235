package summary

import (
	"context"
	"fmt"

	"recs/internal/events/credits"
	"recs/internal/storage"
)

// Reprice brings what lists are credited with up to date after order lines have changed.
// It waits for no lease if there is nothing to do.
func (s *Summariser) Reprice(ctx context.Context) error {
	due, err := s.credits.IsDue(ctx)
	if err != nil || !due {
		return err
	}
	return s.withProgress(ctx, func(ctx context.Context, progress storage.SummaryProgress) error {
		if err := s.events.Refresh(ctx); err != nil {
			return err
		}
		holds, err := s.epochHolds(ctx, progress)
		if err != nil {
			return err
		}
		history := credits.History{Deleted: progress.Deleting, Epoch: progress.Epoch.Start}
		if holds {
			history.UnchangedBelow = progress.Epoch.Start
		}
		return s.updateCredits(ctx, history)
	})
}

// Recredit is Update, but audits the settled events too, and makes the credits and the rollups anew.
func (s *Summariser) Recredit(ctx context.Context) error {
	return s.withProgress(ctx, func(ctx context.Context, progress storage.SummaryProgress) error {
		if err := s.credits.Invalidate(ctx); err != nil {
			return err
		}
		if err := s.rollups.Clear(ctx); err != nil {
			return err
		}
		progress.Epoch = storage.Epoch{}
		progress.OpenDay = 0
		return s.update(ctx, progress, withdrawal{})
	})
}

func (s *Summariser) updateCredits(ctx context.Context, history credits.History) error {
	if err := s.credits.Update(ctx, history); err != nil {
		return fmt.Errorf("credit carts and purchases to lists: %w", err)
	}
	return nil
}
