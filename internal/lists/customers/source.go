package customers

import (
	"context"
	"time"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/lists/freshness"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// source is what this package needs of a shop. What it visits is reused, and its strings pin a large buffer.
type source interface {
	version(ctx context.Context) (storage.CustomersVersion, error)
	state(ctx context.Context) (*shopState, error)
	// now is the clock by which events are stamped, in epoch milliseconds.
	now(ctx context.Context) (int64, error)
	// eachOrder visits the orders that count, of some customers or, for nil, of all.
	eachOrder(ctx context.Context, options rank.Options, customers []string, visit func(*storage.Order)) error
	eachView(ctx context.Context, which viewSelection, visit func(*storage.StoredEvent) error) error
}

// shopState is what decides which orders and views count. It is never changed.
type shopState struct {
	options rank.Options
	// orders changes with each sync that changes the orders which count.
	orders     string
	tombstones *storage.Tombstones
	// erasures changes with each deletion of events, and when the shop is installed anew.
	erasures string
}

// viewSelection narrows the recent views that may enter their customers' histories. Its zero value is all of them.
type viewSelection struct {
	customers []string
	// stampedFrom is in epoch milliseconds.
	stampedFrom int64
}

// clusterShop is the source of a stored shop.
type clusterShop struct {
	shop *storage.Shop
}

func (c clusterShop) version(ctx context.Context) (storage.CustomersVersion, error) {
	return c.shop.CustomersVersion(ctx)
}

func (c clusterShop) state(ctx context.Context) (*shopState, error) {
	tombstones, err := c.shop.Tombstones.Load(ctx)
	if err != nil {
		return nil, err
	}
	checkpoint, err := c.shop.Checkpoint.Load(ctx)
	if err != nil {
		return nil, err
	}
	kept, err := c.shop.Settings.Load(ctx)
	if err != nil {
		return nil, err
	}
	synced := checkpoint.Sources
	orders := freshness.Digest(tombstones.Key, kept.Options, checkpoint.Grouping.At, synced.Lines, synced.InWindow)
	return &shopState{
		options:    kept.Options,
		orders:     orders,
		tombstones: &tombstones,
		erasures:   freshness.Digest(tombstones.Key, tombstones.Deletions),
	}, nil
}

func (c clusterShop) now(ctx context.Context) (int64, error) {
	return c.shop.Events.Now(ctx)
}

func (c clusterShop) eachOrder(
	ctx context.Context, options rank.Options, customers []string, visit func(*storage.Order),
) error {
	counted := storage.CountedBaskets(options, time.Now(), 1)
	if customers == nil {
		return c.shop.Orders.Each(ctx, cluster.All(cluster.Exists(storage.OrderCustomer), counted), visit)
	}
	return c.shop.Orders.EachOfFew(ctx, cluster.All(cluster.AnyOf(storage.OrderCustomer, customers), counted), visit)
}

func (c clusterShop) eachView(ctx context.Context, which viewSelection, visit func(*storage.StoredEvent) error) error {
	whose := cluster.Exists(storage.EventCustomer)
	if which.customers != nil {
		whose = cluster.AnyOf(storage.EventCustomer, which.customers)
	}
	now := time.Now()
	recent := storage.During(period.Period{Since: now.Add(-viewsWindow), Until: now.Add(clockSkew)})
	views := cluster.All(whose, storage.Views(), cluster.Exists(storage.EventProduct), storage.NotUnsigned(),
		recent, storage.Stamped(which.stampedFrom, 0))
	if which.customers == nil && which.stampedFrom == 0 {
		return c.shop.Events.Each(ctx, views, visit)
	}
	return c.shop.Events.EachOfFew(ctx, views, visit)
}
