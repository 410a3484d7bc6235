// Package listcache answers the storefront from memory. It follows each sync
// within a second, and keeps the last good lists while the cluster is down.
package listcache

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/rs/zerolog"

	"recs/internal/catalog"
	"recs/internal/cluster"
	"recs/internal/pause"
	"recs/internal/rank"
	"recs/internal/recommend"
	"recs/internal/settings"
	"recs/internal/store"
	"recs/internal/syncer"
)

const (
	// DefaultBytes holds about 75,000 products with full lists.
	DefaultBytes = 256 << 20

	pollEvery = 400 * time.Millisecond
	pollLimit = 30 * time.Second
	// rereadGap bounds how often a busy shop has everything read in, or its catalogue's changes followed without a sync.
	rereadGap = 30 * time.Second
	// bytesEach is about what a product with a full list takes.
	bytesEach = 3400
)

// Cache is safe for concurrent use.
type Cache struct {
	store   store.Store
	change  settings.Change
	bytes   uint64
	current atomic.Pointer[view]
	// trouble is why the last poll failed, or nil.
	trouble atomic.Pointer[error]
	// polled closes after the first poll.
	polled chan struct{}

	lists           *layer[recommend.Lists]
	products, whole *layer[catalog.Product]

	replies *otter.Cache[string, aged[[]byte]]

	// These belong to Run.
	progress            cluster.Version
	changedAt           time.Time
	prints              []store.Fingerprint
	catalogAt, warmedAt time.Time
	cold                bool
	warming             sync.WaitGroup
}

// view is what one sync left.
type view struct {
	recommend.Stored
	recommender *recommend.Recommender
}

// New makes a cache of about the given size. Rules that change gives apply over those that the cluster keeps.
func New(s store.Store, change settings.Change, bytes uint64) *Cache {
	c := &Cache{store: s.Impatient(), change: change, bytes: bytes, polled: make(chan struct{})}
	c.lists = newLayer(bytes*5/10, weighLists, func(ctx context.Context, ids []string) ([]recommend.Lists, error) {
		return c.current.Load().Lists(ctx, ids)
	})
	load := func(whole bool) func(context.Context, []string) ([]catalog.Product, error) {
		return func(ctx context.Context, ids []string) ([]catalog.Product, error) {
			return c.current.Load().Products(ctx, ids, whole)
		}
	}
	c.products, c.whole = newLayer(bytes/10, weighProduct, load(false)), newLayer(bytes/10, weighProduct, load(true))
	c.replies = otter.Must(&otter.Options[string, aged[[]byte]]{
		MaximumWeight: max(bytes*3/10, 1),
		Weigher:       func(key string, reply aged[[]byte]) uint32 { return uint32(overhead + len(key) + len(reply.value)) },
	})
	return c
}

func weighLists(lists recommend.Lists) (bytes int) {
	const entryBytes = 40
	for _, list := range [][]rank.Entry{lists.Bought, lists.Viewed} {
		for _, entry := range list {
			bytes += entryBytes + len(entry.ID)
		}
	}
	return bytes
}

func weighProduct(p catalog.Product) int {
	return len(p.Name) + len(p.Category) + len(p.Seller) + len(p.Fields)
}

// Lists implements recommend.Source.
func (c *Cache) Lists(ctx context.Context, ids []string) ([]recommend.Lists, error) {
	return c.lists.get(ctx, ids, c.Trouble())
}

// Products implements recommend.Source.
func (c *Cache) Products(ctx context.Context, ids []string, whole bool) ([]catalog.Product, error) {
	if whole {
		return c.whole.get(ctx, ids, c.Trouble())
	}
	products, err := c.products.get(ctx, ids, c.Trouble())
	// A list without some names beats none, and the sync has already hidden what is unavailable.
	if cluster.Passing(err) || errors.Is(err, context.DeadlineExceeded) {
		return products, nil
	}
	return products, err
}

// Reply returns what build made for the key since the last change, or calls it. What was made from stale values is not kept.
func (c *Cache) Reply(key string, build func() ([]byte, error)) ([]byte, error) {
	// Products are outdated by every change, and last.
	age := c.products.age.Load()
	if reply, ok := c.replies.GetIfPresent(key); ok && reply.age == age {
		return reply.value, nil
	}
	failures := c.failures()
	reply, err := build()
	if err == nil && c.failures() == failures {
		c.replies.Set(strings.Clone(key), aged[[]byte]{slices.Clone(reply), age})
	}
	return reply, err
}

func (c *Cache) failures() int64 {
	return c.lists.failures.Load() + c.products.failures.Load() + c.whole.failures.Load()
}

// Trouble is why the cluster cannot be read just now, or nil.
func (c *Cache) Trouble() error {
	if err := c.trouble.Load(); err != nil {
		return *err
	}
	return nil
}

// Current is the recommender of the last sync that could be read, and what it was made from.
func (c *Cache) Current(ctx context.Context) (*recommend.Recommender, recommend.Stored, error) {
	current := c.current.Load()
	if current == nil {
		select {
		case <-c.polled:
		case <-ctx.Done():
		}
		trouble := c.Trouble()
		if current = c.current.Load(); current == nil {
			return nil, recommend.Stored{}, errors.Join(trouble, ctx.Err())
		}
	}
	return current.recommender, current.Stored, nil
}

// Run follows the cluster until ctx ends.
func (c *Cache) Run(ctx context.Context) {
	defer c.warming.Wait()
	for first := true; ctx.Err() == nil; first = false {
		if err := c.poll(ctx); err != nil {
			c.trouble.Store(&err)
		} else {
			c.trouble.Store(nil)
		}
		if first {
			close(c.polled)
		}
		_ = pause.For(ctx, pollEvery)
	}
}

func (c *Cache) poll(parent context.Context) error {
	ctx, cancel := context.WithTimeout(parent, pollLimit)
	defer cancel()
	version, err := syncer.Stored.Version(ctx, c.store)
	if err == nil && (version != c.progress || c.current.Load() == nil) {
		err = c.followSync(ctx)
	}
	if err == nil && time.Since(c.catalogAt) > rereadGap {
		err = c.followCatalog(ctx)
	}
	if current := c.current.Load(); err == nil && c.cold && time.Since(c.warmedAt) > rereadGap && uint64(len(current.Shelf))*bytesEach <= c.bytes {
		c.cold, c.warmedAt = false, time.Now()
		c.warming.Go(func() { c.warm(parent, current) })
	}
	return err
}

func (c *Cache) followSync(ctx context.Context) error {
	progress, version, err := syncer.Stored.LoadVersion(ctx, c.store)
	if err != nil {
		return err
	}
	if c.current.Load() == nil || !progress.ChangedAt.Equal(c.changedAt) {
		stored, err := recommend.Open(ctx, c.store, c.change)
		if err != nil {
			return err
		}
		c.current.Store(&view{stored, stored.Recommender(c)})
		c.lists.outdate()
		c.outdateProducts()
	}
	c.progress, c.changedAt = version, progress.ChangedAt
	return nil
}

func (c *Cache) outdateProducts() {
	c.whole.outdate()
	c.products.outdate()
	c.cold = true
}

// followCatalog notices new names and stock between syncs.
func (c *Cache) followCatalog(ctx context.Context) error {
	prints, err := c.current.Load().Settings.Products.Fingerprints(ctx, c.store)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(prints, c.prints, store.Fingerprint.Equal) {
		if c.prints != nil {
			c.catalogAt = time.Now()
		}
		c.prints = prints
		c.outdateProducts()
	}
	return nil
}

// warm reads everything in, which costs less than a few thousand misses, and leaves nothing unknown in an outage.
func (c *Cache) warm(ctx context.Context, current *view) {
	listsAge, productsAge := c.lists.age.Load(), c.products.age.Load()
	all, err := current.All(ctx, false)
	if err != nil {
		zerolog.Ctx(ctx).Debug().Err(err).Msg("the cache was not warmed")
		return
	}
	for _, id := range current.recommender.Products() {
		c.lists.put(id, recommend.Lists{Bought: all.Bought[id], Viewed: all.Viewed[id]}, listsAge)
		c.products.put(id, all.Catalog[id], productsAge)
	}
}
