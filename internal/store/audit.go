package store

import (
	"context"

	"recs/internal/cluster"
)

// Fingerprint changes with every write to the indices behind a name, and when they are replaced.
type Fingerprint struct {
	cluster.Totals
	Indices string `json:"indices"`
}

// Equal reports whether nothing changed.
func (f Fingerprint) Equal(other Fingerprint) bool {
	return f.Indices == other.Indices && f.Totals.Equal(other.Totals)
}

// Fingerprint covers the matches of a query, as of the last refresh.
func (s Store) Fingerprint(ctx context.Context, name string, query cluster.Query) (fingerprint Fingerprint, err error) {
	indices, err := s.Indices(ctx, name)
	if err != nil || len(indices) == 0 {
		return fingerprint, err
	}
	for _, index := range indices {
		fingerprint.Indices += index.Settings.Get("uuid").Str
	}
	fingerprint.Totals, _, err = s.Totals(ctx, name, query)
	return fingerprint, err
}
