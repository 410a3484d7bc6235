package storage

import (
	"context"

	"recs/internal/cluster"
)

// NewestOfEachProduct returns the newest match of each of up to limit products, newest first, as of the last refresh.
func (r Events) NewestOfEachProduct(ctx context.Context, query cluster.Query, limit int) ([]StoredEvent, error) {
	result, err := r.client.Search(ctx, r.name, cluster.Search{
		Query:    cluster.All(query, cluster.Exists(EventProduct)),
		Size:     limit,
		Sort:     cluster.Descending(TimeField),
		Collapse: &cluster.Field{Field: EventProduct},
	})
	if err != nil {
		return nil, err
	}
	hits := result.Hits()
	events := make([]StoredEvent, len(hits))
	for i := range hits {
		r.read(&hits[i], &events[i])
	}
	return events, nil
}
