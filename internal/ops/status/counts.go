package status

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// Counts say how much a shop has.
type Counts struct {
	OrderItems int64 `json:"order_items"`
	// Orders are those with a sale. OrderNumbers also counts credit notes and cancelled orders.
	Orders       int64 `json:"orders"`
	OrderNumbers int64 `json:"order_numbers"`
	Lists        int64 `json:"lists"`
	// Paired is the number of lists that hold a real partner.
	Paired int64 `json:"paired"`
	// Products are those in the orders or the catalogue, as of the last sync, without the charges.
	Products int64 `json:"products"`
	// ProductDocuments are those in the index that gets the lists, and Matched the lists that found one.
	ProductDocuments int64 `json:"product_documents"`
	Matched          int64 `json:"matched"`
	Oversize         int64 `json:"oversize_baskets"`
	Events           int64 `json:"events"`
	Searches         int64 `json:"searches"`
	Visits           int64 `json:"visits"`
}

// readCounts keeps the counts that could be read, even if some could not.
func (r reader) readCounts(ctx context.Context, status *Status, _ *problems) error {
	var reads errgroup.Group
	count := func(into *int64, documents countable, query cluster.Query) {
		reads.Go(func() (err error) {
			*into, err = documents.Count(ctx, query)
			return err
		})
	}
	date := func(into *time.Time, source records) {
		reads.Go(func() (err error) {
			*into, err = r.newest(ctx, source)
			return err
		})
	}
	counts := &status.Counts
	var all cluster.Query
	count(&counts.OrderItems, r.sources.lines, all)
	count(&counts.Orders, r.sources.orders, storage.WithSale())
	count(&counts.OrderNumbers, r.sources.orders, all)
	count(&counts.Lists, r.sources.lists, all)
	count(&counts.ProductDocuments, r.sources.catalog, all)
	count(&counts.Events, r.sources.events, all)
	count(&counts.Searches, r.sources.searches, all)
	count(&counts.Visits, r.sources.visits, all)
	date(&status.NewestOrder, r.sources.lines)
	date(&status.NewestEvent, r.sources.events)
	err := reads.Wait()
	status.CountsIncomplete = err != nil

	checkpoint := r.state.checkpoint
	counts.Paired = int64(checkpoint.Published[storage.BoughtTogether].Paired)
	counts.Matched = int64(checkpoint.Matched)
	counts.Oversize = checkpoint.Oversize
	counts.Products = int64(checkpoint.Findings.Products)
	if counts.Products == 0 {
		counts.Products = counts.ProductDocuments
	}
	return err
}

// newest is the time of the newest record that is not in the future, so that one wild date hides no silence.
// An undated record goes by when it was stored.
func (r reader) newest(ctx context.Context, source records) (time.Time, error) {
	byTime, err := source.LatestTime(ctx, cluster.Query{}, r.now.Truncate(time.Minute).Add(event.MaxPublicLead))
	if err != nil {
		return time.Time{}, err
	}
	byStamp, err := source.LatestStamp(ctx, cluster.Not(cluster.Exists(storage.TimeField)))
	if err != nil {
		return time.Time{}, err
	}
	latest := max(byTime, byStamp)
	if latest == 0 {
		return time.Time{}, nil
	}
	return time.UnixMilli(latest).UTC(), nil
}
