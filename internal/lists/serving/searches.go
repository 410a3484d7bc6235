package serving

import (
	"context"

	"recs/internal/lists/searched"
)

// Searches implements recommend.Searches. They are read when first asked for, and then kept.
func (s *Stored) Searches(ctx context.Context) (*searched.Table, error) {
	if table := s.searches.Load(); table != nil {
		return table, nil
	}
	table, err := s.Shop.LoadSearched(ctx)
	if err != nil {
		return nil, err
	}
	s.searches.Store(table)
	return table, nil
}
