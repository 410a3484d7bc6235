// Package listcache answers the storefront from memory. It follows each sync and each
// rule within a second, and keeps the last good lists while the cluster is down.
package listcache

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/maypok86/otter/v2"

	"recs/internal/cluster"
	"recs/internal/lists/catalog"
	"recs/internal/lists/customers"
	"recs/internal/lists/recommend"
	"recs/internal/lists/serving"
	"recs/internal/storage"
)

// DefaultBytes holds about 75,000 products with full lists.
const DefaultBytes = 256 << 20

// How the cache's size is shared out, in tenths. Products are kept twice: as lists need them, and whole for filters.
const (
	listsShare    = 5
	productsShare = 1
	repliesShare  = 3
	// customersShare comes on top, so that they never crowd out the lists.
	customersShare = 3
)

// Cache is safe for concurrent use. It is empty until Run has begun.
type Cache struct {
	shop    *storage.Shop
	bytes   uint64
	current atomic.Pointer[View]
	// outage is why the last poll failed, or nil.
	outage atomic.Pointer[error]
	// polled closes after the first poll.
	polled chan struct{}

	lists           *layer[storage.ProductLists]
	products, whole *layer[catalog.Product]
	customers       *customers.Cache

	replies *otter.Cache[string, versioned[[]byte]]
	// repliesVersion rises after every change to what replies are made from.
	repliesVersion atomic.Int64
}

// View is a shop as the last sync that could be read left it, under the rules that apply now.
type View struct {
	Stored      *serving.Stored
	Recommender *recommend.Recommender
}

// New makes a cache of about the given size.
func New(shop *storage.Shop, bytes uint64) *Cache {
	c := &Cache{shop: shop.Impatient(), bytes: bytes, polled: make(chan struct{})}
	loadLists := func(ctx context.Context, ids []string) ([]storage.ProductLists, error) {
		return c.current.Load().Stored.Lists(ctx, ids)
	}
	loadProducts := func(whole bool) func(context.Context, []string) ([]catalog.Product, error) {
		return func(ctx context.Context, ids []string) ([]catalog.Product, error) {
			return c.current.Load().Stored.Products(ctx, ids, whole)
		}
	}
	c.lists = newLayer(bytes*listsShare/10, weighLists, loadLists)
	c.products = newLayer(bytes*productsShare/10, weighProduct, loadProducts(false))
	c.whole = newLayer(bytes*productsShare/10, weighProduct, loadProducts(true))
	c.customers = customers.NewCache(c.shop, bytes*customersShare/10)
	c.replies = otter.Must(&otter.Options[string, versioned[[]byte]]{
		MaximumWeight: max(bytes*repliesShare/10, 1),
		Weigher: func(key string, reply versioned[[]byte]) uint32 {
			return uint32(overhead + len(key) + len(reply.value))
		},
	})
	return c
}

func weighLists(lists storage.ProductLists) int {
	const entryBytes = 40
	bytes := 0
	for _, list := range lists {
		for _, entry := range list.Partners {
			bytes += entryBytes + len(entry.ID)
		}
	}
	return bytes
}

func weighProduct(p catalog.Product) int {
	bytes := len(p.Name) + len(p.Category) + len(p.Seller) + len(p.Fields)
	for _, edition := range p.Editions {
		bytes += overhead + weighProduct(edition)
	}
	return bytes
}

// Lists implements recommend.Reader.
func (c *Cache) Lists(ctx context.Context, ids []string) ([]storage.ProductLists, error) {
	return c.lists.get(ctx, ids, c.Outage())
}

// Products implements recommend.Reader.
func (c *Cache) Products(ctx context.Context, ids []string, whole bool) ([]catalog.Product, error) {
	if whole {
		return c.whole.get(ctx, ids, c.Outage())
	}
	products, err := c.products.get(ctx, ids, c.Outage())
	// A list without some names beats none, and the sync has already hidden what is unavailable.
	if cluster.Passing(err) || errors.Is(err, context.DeadlineExceeded) {
		return products, nil
	}
	return products, err
}

// Reply returns what build made for the key since the last change, or calls it.
// What was made from outdated values is not kept.
func (c *Cache) Reply(key string, build func() ([]byte, error)) ([]byte, error) {
	version := c.repliesVersion.Load()
	if reply, ok := c.replies.GetIfPresent(key); ok && reply.version == version {
		return reply.value, nil
	}
	failures := c.failures()
	reply, err := build()
	if err == nil && c.failures() == failures {
		c.replies.Set(strings.Clone(key), versioned[[]byte]{value: slices.Clone(reply), version: version})
	}
	return reply, err
}

func (c *Cache) failures() int64 {
	return c.lists.failures.Load() + c.products.failures.Load() + c.whole.failures.Load()
}

// Outage is why the cluster cannot be read just now, or nil.
func (c *Cache) Outage() error {
	if err := c.outage.Load(); err != nil {
		return *err
	}
	return nil
}

// Current waits for the first poll, and fails only if none has succeeded.
func (c *Cache) Current(ctx context.Context) (*View, error) {
	if view := c.current.Load(); view != nil {
		return view, nil
	}
	select {
	case <-c.polled:
	case <-ctx.Done():
	}
	// A poll stores the view before it clears the outage.
	outage := c.Outage()
	if view := c.current.Load(); view != nil {
		return view, nil
	}
	return nil, errors.Join(outage, ctx.Err())
}
