package storage

import (
	"context"
	"errors"
	"fmt"

	"recs/internal/cluster"
)

// ErrOwnIndexDenied marks the cluster's denial of a read of the shop's own index, which some work can do without.
var ErrOwnIndexDenied = errors.New("this user may not read the shop's own index")

// explainDenial names the target in a denial, which OpenSearch does not. Other errors stay as they are.
func (c *Catalog) explainDenial(err error) error {
	if !c.IsOwn() || !cluster.IsDenied(err) {
		return err
	}
	return fmt.Errorf("%w %s: %w", ErrOwnIndexDenied, c.Target(), err)
}

// Indices are those behind the target.
func (c *Catalog) Indices(ctx context.Context) ([]cluster.Index, error) {
	indices, err := c.target.client.Indices(ctx, c.Target())
	return indices, c.explainDenial(err)
}
