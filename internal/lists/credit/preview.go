package credit

import (
	"context"

	"recs/internal/lists/returns"
)

// Preview gives what the notes of a few customers take back from their orders,
// whether or not that was settled. It writes nothing. The lines must have been refreshed.
func Preview(ctx context.Context, lines Lines, customers []string) (map[returns.Credit]float64, error) {
	s, err := begin(ctx, lines, scope{customers: customers})
	if err != nil {
		return nil, err
	}
	if err := s.readRelated(ctx); err != nil {
		return nil, err
	}
	return s.ledger.Credits(), nil
}
