package install

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// CheckSearchable refuses a cluster that will not search the fields that recs stores without an inverted index.
// It tries a search, since reading the cluster's settings takes a privilege and does not tell what they forbid.
func CheckSearchable(ctx context.Context, shop *storage.Shop) error {
	_, err := shop.Orders.Count(ctx, cluster.Term(storage.OrderSize, 1))
	if cluster.IsTooExpensive(err) {
		return err
	}
	return nil
}
