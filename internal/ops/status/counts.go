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

// countable is any repository.
type countable interface {
	Count(ctx context.Context, query cluster.Query) (int64, error)
}

func (r *reading) count(ctx context.Context) error {
	c := &r.status.Counts
	var reads errgroup.Group
	count := func(into *int64, documents countable, query cluster.Query) {
		reads.Go(func() (err error) {
			*into, err = documents.Count(ctx, query)
			return err
		})
	}
	var all cluster.Query
	count(&c.OrderItems, r.shop.OrderLines, all)
	count(&c.Orders, r.shop.Orders, storage.WithSale())
	count(&c.OrderNumbers, r.shop.Orders, all)
	count(&c.Lists, r.shop.Lists(storage.BoughtTogether), all)
	count(&c.ProductDocuments, r.shop.Catalog(r.status.Settings.Products), all)
	count(&c.Events, r.shop.Events, all)
	count(&c.Searches, r.shop.Searches, all)
	count(&c.Visits, r.shop.Visits, all)
	reads.Go(func() (err error) {
		r.status.NewestOrder, err = newest(ctx, r.shop.OrderLines)
		return err
	})
	reads.Go(func() (err error) {
		r.status.NewestEvent, err = newest(ctx, r.shop.Events)
		return err
	})
	err := reads.Wait()

	c.Paired = int64(r.checkpoint.Published[storage.BoughtTogether].Paired)
	c.Matched = int64(r.checkpoint.Matched)
	c.Oversize = r.checkpoint.Oversize
	c.Products = int64(r.checkpoint.Findings.Products)
	if c.Products == 0 {
		c.Products = c.ProductDocuments
	}
	return err
}

// dated is a repository whose documents have a time and a stamp.
type dated interface {
	Latest(ctx context.Context, field string, query cluster.Query) (int64, error)
}

// newest is the time of the newest record that is not in the future, so that one wild date hides no silence.
// An undated record goes by when it was stored.
func newest(ctx context.Context, records dated) (time.Time, error) {
	soon := time.Now().Truncate(time.Minute).Add(event.MaxPublicLead)
	byTime, err := records.Latest(ctx, storage.TimeField, cluster.Between(storage.TimeField, 0, soon.UnixMilli()))
	if err != nil {
		return time.Time{}, err
	}
	byStamp, err := records.Latest(ctx, cluster.StampField, cluster.Not(cluster.Exists(storage.TimeField)))
	if err != nil || max(byTime, byStamp) == 0 {
		return time.Time{}, err
	}
	return time.UnixMilli(max(byTime, byStamp)).UTC(), nil
}
