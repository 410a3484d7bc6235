package storage

import (
	"context"

	"recs/internal/cluster"
)

// CustomersVersion changes whenever those who hold customers' purchases must look again.
type CustomersVersion struct {
	Checkpoint, Settings, Tombstones cluster.Version
}

// CustomersVersion takes one request.
func (s *Shop) CustomersVersion(ctx context.Context) (CustomersVersion, error) {
	hits, err := s.client.Get(ctx,
		s.Checkpoint.withoutSource(), s.Settings.document.withoutSource(), s.Tombstones.withoutSource())
	if err != nil {
		return CustomersVersion{}, err
	}
	return CustomersVersion{
		Checkpoint: hits[0].Version(),
		Settings:   hits[1].Version(),
		Tombstones: hits[2].Version(),
	}, nil
}

// usualMatches is the most documents that are fetched without a scroll, where few are expected.
const usualMatches = 1000

// EachOfFew is Each for a query that mostly has few matches.
func (r Orders) EachOfFew(ctx context.Context, query cluster.Query, visit func(*Order)) error {
	var order Order
	return r.client.Each(ctx, r.name, cluster.Search{Query: query, Size: usualMatches}, func(hit *cluster.Hit) error {
		order.decode(hit.ID, hit.Source)
		visit(&order)
		return nil
	})
}

// EachOfFew is Each for a query that mostly has few matches.
func (r Events) EachOfFew(ctx context.Context, query cluster.Query, visit func(*StoredEvent) error) error {
	var stored StoredEvent
	search := cluster.Search{Query: query, Size: usualMatches}
	return r.client.Each(ctx, r.name, search, func(hit *cluster.Hit) error {
		r.read(hit, &stored)
		return visit(&stored)
	})
}

// Now is the clock by which events are stamped, in epoch milliseconds.
func (r Events) Now(ctx context.Context) (int64, error) {
	return r.client.Now(ctx, r.names.UndatedEvents())
}
