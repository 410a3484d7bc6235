package install

import (
	"context"
	"fmt"
	"net/http"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// Pivots are a shop's two transforms, as the transform engine sets them up for a sync.
type Pivots struct {
	// Baskets groups lines into orders, and keeps running. Lists counts partners, once.
	Baskets, Lists cluster.Transform

	client *cluster.Client
	define definitions
}

// PivotsOf sends no request.
func PivotsOf(shop *storage.Shop) Pivots {
	client := shop.Client()
	return Pivots{
		Baskets: client.Transform(shop.Names.BasketsTransform()),
		Lists:   client.Transform(shop.Names.ListsTransform()),
		client:  client,
		define:  definitions{names: shop.Names},
	}
}

// ResetBaskets makes the first pivot start over, and label the orders that it writes with generation.
func (p Pivots) ResetBaskets(ctx context.Context, parents map[string]string, generation string) error {
	if err := p.Baskets.Reset(ctx); err != nil {
		return fmt.Errorf("reset %s (`recs setup` installs it): %w", p.Baskets.ID, err)
	}
	err := send(ctx, p.client, p.define.ordersPipeline(parents, generation))
	// The cluster took the same pipeline without variants when it was installed.
	status := cluster.StatusOf(err)
	if len(parents) > 0 && (status == http.StatusBadRequest || status == http.StatusRequestEntityTooLarge) {
		return advice.Errorf("%w; the catalogue's %d variants must fit in that pipeline, so use %s, "+
			"or raise ingest.pipeline.max_pipeline_size or your proxy's limit",
			err, len(parents), advice.Set("engine", "builtin"))
	}
	return err
}

// ListsPivot is what a sync asks of the second pivot.
type ListsPivot struct {
	// Orders matches those that count.
	Orders cluster.Query
	// Depth is the number of partners to keep for each product, and Page the number of products to count at a time.
	Depth, Page int
	// Scales is nil where partners are ranked by their counts.
	Scales *rank.Scales
}

// RecreateLists makes the second pivot anew, since a pivot is immutable.
// It empties the destination, which would keep lists that no longer hold.
func (p Pivots) RecreateLists(ctx context.Context, pivot ListsPivot) error {
	if err := p.Lists.Delete(ctx); err != nil {
		return err
	}
	if err := p.client.DeleteIndex(ctx, p.define.names.Staging()); err != nil {
		return err
	}
	if err := send(ctx, p.client, p.define.stagingIndex()); err != nil {
		return err
	}
	return send(ctx, p.client, p.define.listsPivot(pivot))
}
