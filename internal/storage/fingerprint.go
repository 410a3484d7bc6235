package storage

import (
	"cmp"
	"context"

	"recs/internal/cluster"
)

// Fingerprint changes with every write to the indices behind a name, and when they are replaced. A snapshot
// that is restored and then written to again can bring an earlier one back, so a cache needs a Generation too.
type Fingerprint struct {
	cluster.Totals
	// Indices is empty if there is no such index.
	Indices string `json:"indices"`
}

// Equal reports whether nothing changed.
func (f Fingerprint) Equal(other Fingerprint) bool {
	return f.Indices == other.Indices && f.Totals.Equal(other.Totals)
}

// Fingerprint covers the matches of a query, as of the last refresh.
func (x index) Fingerprint(ctx context.Context, query cluster.Query) (Fingerprint, error) {
	var fingerprint Fingerprint
	indices, err := x.client.Indices(ctx, x.name)
	if err != nil || len(indices) == 0 {
		return fingerprint, err
	}
	for _, found := range indices {
		fingerprint.Indices += cmp.Or(found.UUID(), found.Name)
	}
	fingerprint.Totals, _, err = x.Totals(ctx, query)
	return fingerprint, err
}

// FreshFingerprint covers every document that was written so far.
func (x index) FreshFingerprint(ctx context.Context) (Fingerprint, error) {
	if err := x.Refresh(ctx); err != nil {
		return Fingerprint{}, err
	}
	return x.Fingerprint(ctx, cluster.Query{})
}
