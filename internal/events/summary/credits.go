package summary

import (
	"context"
	"fmt"
)

// Reprice brings what lists are credited with up to date after order lines have changed.
// It waits for no lease if there is nothing to do.
func (s *Summariser) Reprice(ctx context.Context) error {
	due, err := s.credits.IsDue(ctx)
	if err != nil || !due {
		return err
	}
	return s.underLease(ctx, func(ctx context.Context) error {
		progress, err := s.progress.Load(ctx)
		if err != nil {
			return err
		}
		if err := s.events.Refresh(ctx); err != nil {
			return err
		}
		return s.updateCredits(ctx, progress.Deleting)
	})
}

// Recredit is Update, but makes what lists are credited with anew.
func (s *Summariser) Recredit(ctx context.Context) error {
	return s.underLease(ctx, func(ctx context.Context) error {
		if err := s.credits.Invalidate(ctx); err != nil {
			return err
		}
		return s.update(ctx)
	})
}

func (s *Summariser) updateCredits(ctx context.Context, afterDeletion bool) error {
	if err := s.credits.Update(ctx, afterDeletion); err != nil {
		return fmt.Errorf("credit carts and purchases to lists: %w", err)
	}
	return nil
}
