package storage

import (
	"context"
	"time"

	"recs/internal/cluster"
	"recs/internal/pause"
)

// The fields of an order's document, besides TimeField.
const (
	OrderCustomer  = LineCustomer
	orderLineCount = "lines"
)

// Orders is the repository of orders, which a sync groups from their lines.
type Orders struct {
	index
	transform    string
	installation Document[Installation]
}

// Accounted reads the totals of the lines that the orders account for, as of the last refresh.
func (r Orders) Accounted(ctx context.Context) (cluster.Totals, error) {
	return r.accounted(ctx, orderLineCount)
}

// RenameCustomers gives each order the customer that rename gives for its own, or none.
func (r Orders) RenameCustomers(ctx context.Context, rename func(string) string) error {
	return r.renameCustomers(ctx, "", rename)
}

// Anonymize gives the matches another customer, or none.
func (r Orders) Anonymize(ctx context.Context, query cluster.Query, customer string) error {
	_, err := r.rewrite(ctx, query, "", func(hit *cluster.Hit) []byte {
		return withCustomer(hit.Source, customer, everyField)
	})
	return err
}

// AwaitTransform returns once the first pivot is between checkpoints, so that all it writes from
// then on comes from the lines as they are now. A user who may not see transforms does not wait.
func (r Orders) AwaitTransform(ctx context.Context) error {
	const pollEvery = 200 * time.Millisecond
	installed, err := r.installation.Load(ctx)
	if err != nil || installed.NoTransforms != "" {
		return err
	}
	first, err := r.client.TransformStats(ctx, r.transform)
	for stats := first; err == nil && stats.State == cluster.TransformIndexing && stats.Checkpoint == first.Checkpoint; {
		if err := pause.For(ctx, pollEvery); err != nil {
			return err
		}
		stats, err = r.client.TransformStats(ctx, r.transform)
	}
	if cluster.IsDenied(err) {
		return nil
	}
	return err
}
