package storage

import (
	"context"

	"recs/internal/cluster"
)

// Server is the product and the version of the shop's cluster.
func (s *Shop) Server(ctx context.Context) (cluster.Server, error) {
	return s.client.Server(ctx)
}

// ExecutePolicy returns once the enrich policy gives the lists as they are now.
func (s *Shop) ExecutePolicy(ctx context.Context, name string) error {
	return s.client.ExecutePolicy(ctx, name)
}
