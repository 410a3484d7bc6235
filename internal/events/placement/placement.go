// Package placement gives events the category and shop of their products, so that
// it does not matter whether the events or the catalogue came first.
package placement

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

// A large catalogue that changes all day is read for a twentieth of the time at most, but every few minutes at least.
const (
	restPerReading = 20
	longestRest    = 5 * time.Minute
)

// restAfterDenial keeps a collector from filling the cluster's audit log.
const restAfterDenial = 10 * time.Second

// productsAtOnce keeps a query that names each of them twice well under a megabyte.
const productsAtOnce = 5000

// storedCatalog is a storage.Catalog.
type storedCatalog interface {
	Version(ctx context.Context) (storage.CatalogVersion, error)
	Read(ctx context.Context, request storage.ProductRequest) (map[string]catalog.Product, error)
}

// Catalog is a copy of where products belong. It belongs to one goroutine.
type Catalog struct {
	// locate finds the catalogue where the settings now have it.
	locate   func(context.Context) (storedCatalog, error)
	products map[string]catalog.Product
	version  storage.CatalogVersion
	due      time.Time
	denied   bool
}

// NewCatalog is empty until it is refreshed.
func NewCatalog(shop *storage.Shop) *Catalog {
	locate := func(ctx context.Context) (storedCatalog, error) {
		kept, err := shop.Settings.Load(ctx)
		if err != nil {
			return nil, err
		}
		return shop.Catalog(kept.Products), nil
	}
	return &Catalog{locate: locate}
}

// Place is a product's category and shop, as far as they are known.
func (c *Catalog) Place(product string) (category, shop string) {
	known := c.products[product]
	return known.Category, known.Seller
}

// Refresh reads the catalogue again if it has changed.
func (c *Catalog) Refresh(ctx context.Context) error {
	began := time.Now()
	if began.Before(c.due) {
		return nil
	}
	// Events must not wait for a shop's own index to come back, or for the right to read it.
	err := cluster.IgnoreNotFound(c.read(ctx))
	if errors.Is(err, storage.ErrOwnIndexDenied) {
		c.noteDenial(ctx, err)
		return nil
	}
	if err != nil {
		return err
	}
	c.denied = false
	c.due = time.Now().Add(min(restPerReading*time.Since(began), longestRest))
	return nil
}

// noteDenial warns once, however long the denial lasts.
func (c *Catalog) noteDenial(ctx context.Context, denial error) {
	if !c.denied {
		zerolog.Ctx(ctx).Warn().Err(denial).Msg("events are indexed, but may lack their product's category and shop")
	}
	c.denied = true
	c.due = time.Now().Add(restAfterDenial)
}

func (c *Catalog) read(ctx context.Context) error {
	stored, err := c.locate(ctx)
	if err != nil {
		return err
	}
	version, err := stored.Version(ctx)
	if err != nil || version.Equal(c.version) {
		return err
	}
	products, err := stored.Read(ctx, storage.ProductRequest{})
	if err != nil {
		return err
	}
	c.products = products
	c.version = version
	return nil
}

func lacking(field string) cluster.Query {
	return cluster.Not(cluster.Exists(field))
}

// Backfill gives stored events the category and shop that they lack and the catalogue now has.
// Those in an index that takes no writes are left for a later one.
func Backfill(ctx context.Context, shop *storage.Shop) (filled int64, err error) {
	return NewCatalog(shop).backfill(ctx, shop.Events)
}

// eventEditor is storage.Events.
type eventEditor interface {
	Refresh(ctx context.Context) error
	Count(ctx context.Context, query cluster.Query) (int64, error)
	Unwritable(ctx context.Context) ([]storage.PartitionIndex, error)
	Edit(ctx context.Context, query cluster.Query, edit func(*event.Event) bool) (int64, error)
}

func (c *Catalog) backfill(ctx context.Context, events eventEditor) (filled int64, err error) {
	if err := events.Refresh(ctx); err != nil {
		return 0, err
	}
	unplaced := cluster.Any(lacking(storage.EventCategory), lacking(storage.EventShop))
	count, err := events.Count(ctx, cluster.All(cluster.Exists(storage.EventProduct), unplaced))
	if err != nil || count == 0 {
		return 0, err
	}
	if err := c.Refresh(ctx); err != nil {
		return 0, err
	}
	unwritable, err := events.Unwritable(ctx)
	if err != nil {
		return 0, err
	}
	for ids := range slices.Chunk(slices.Collect(maps.Keys(c.products)), productsAtOnce) {
		edited, err := events.Edit(ctx, cluster.All(c.fillable(ids), storage.Outside(unwritable)), c.fill)
		filled += edited
		if err != nil {
			return filled, err
		}
	}
	return filled, nil
}

// fillable matches the events of some products that lack something which the catalogue has.
func (c *Catalog) fillable(ids []string) cluster.Query {
	var withCategory, withShop []string
	for _, id := range ids {
		category, shop := c.Place(id)
		if category != "" {
			withCategory = append(withCategory, id)
		}
		if shop != "" {
			withShop = append(withShop, id)
		}
	}
	return cluster.Any(
		cluster.All(lacking(storage.EventCategory), cluster.Terms(storage.EventProduct, withCategory)),
		cluster.All(lacking(storage.EventShop), cluster.Terms(storage.EventProduct, withShop)),
	)
}

func (c *Catalog) fill(e *event.Event) (changed bool) {
	e.Place(c.Place)
	return true
}
