package listcache

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/base/pause"
	"recs/internal/lists/rules"
	"recs/internal/lists/serving"
	"recs/internal/storage"
)

const (
	pollEvery = 400 * time.Millisecond
	// In a shop where nothing changes the lists are looked at less often, and the catalogue seldom.
	idlePollEvery, idleCatalogEvery = time.Second, 10 * time.Second
	pollLimit                       = 30 * time.Second
	// rereadGap bounds how often a busy shop has everything read
	// in, or its catalogue's changes followed without a sync.
	rereadGap = 30 * time.Second
	// bytesEach is about what a product with a full list takes.
	bytesEach = 3400
)

// Run follows the cluster until ctx ends.
func (c *Cache) Run(ctx context.Context) {
	f := follower{cache: c}
	defer f.warming.Wait()
	f.warming.Go(func() { c.customers.Run(ctx) })
	for first := true; ctx.Err() == nil; first = false {
		if err := f.poll(ctx); err != nil {
			c.outage.Store(&err)
		} else {
			c.outage.Store(nil)
			f.warmIfCold(ctx)
			f.warmWholeIfCold(ctx)
		}
		// A rule begins and ends on time, even while the cluster is down.
		f.applyRules()
		if first {
			close(c.polled)
		}
		_ = pause.For(ctx, f.pace.Gap(pollEvery, idlePollEvery))
	}
}

// follower remembers what the cache has seen of the cluster.
type follower struct {
	cache *Cache
	pace  pause.Pace

	version   storage.ListsVersion
	changedAt time.Time
	book      rules.Book
	// applied are the rules of the current view.
	applied []rules.Rule

	catalog *storage.CatalogVersion
	// catalogAt is when the catalogue was last seen to change, and lookedAt when it was last looked at.
	catalogAt, lookedAt time.Time
	warmedAt            time.Time
	cold                bool
	warming             sync.WaitGroup

	wholeCold     bool
	wholeWarmedAt time.Time
}

func (f *follower) poll(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pollLimit)
	defer cancel()
	version, err := f.cache.shop.ListsVersion(ctx)
	if err != nil {
		return err
	}
	if err := f.followSync(ctx, version); err != nil {
		return err
	}
	if version.Rules != f.version.Rules {
		book, err := f.cache.shop.Rules.Load(ctx)
		if err != nil {
			return err
		}
		f.book = book
	}
	if version != f.version {
		f.pace.NoteChange()
	}
	f.version = version
	if time.Since(f.catalogAt) < rereadGap || time.Since(f.lookedAt) < f.pace.Gap(0, idleCatalogEvery) {
		return nil
	}
	f.lookedAt = time.Now()
	return f.followCatalog(ctx)
}

// followSync reads the shop anew once a sync has left something new, or the settings have changed.
func (f *follower) followSync(ctx context.Context, version storage.ListsVersion) error {
	c := f.cache
	outdated := c.current.Load() == nil || version.Settings != f.version.Settings
	if !outdated && version.Checkpoint == f.version.Checkpoint {
		return nil
	}
	checkpoint, err := c.shop.Checkpoint.Load(ctx)
	if err != nil || !outdated && checkpoint.ChangedAt.Equal(f.changedAt) {
		return err
	}
	stored, err := serving.Open(ctx, c.shop, nil)
	if err != nil {
		return err
	}
	// Read now, they outlast an outage. If that fails, the first search tries again.
	_, _ = stored.Searches(ctx)
	f.changedAt = checkpoint.ChangedAt
	f.book = stored.Book
	f.applied = f.book.Active(time.Now())
	recommender := stored.Recommender(c).WithCustomers(c.customers).WithRules(f.applied)
	c.current.Store(&View{Stored: stored, Recommender: recommender})
	c.lists.outdate()
	f.outdateProducts()
	return nil
}

func (f *follower) applyRules() {
	view := f.cache.current.Load()
	active := f.book.Active(time.Now())
	if view == nil || slices.EqualFunc(active, f.applied, func(a, b rules.Rule) bool { return a.ID == b.ID }) {
		return
	}
	f.applied = active
	f.cache.current.Store(&View{Stored: view.Stored, Recommender: view.Recommender.WithRules(active)})
	f.cache.repliesVersion.Add(1)
}

func (f *follower) outdateProducts() {
	f.cache.whole.outdate()
	f.cache.products.outdate()
	f.cache.repliesVersion.Add(1)
	f.cold = true
	f.wholeCold = true
}

// followCatalog notices new names and stock between syncs.
func (f *follower) followCatalog(ctx context.Context) error {
	version, err := f.cache.current.Load().Stored.Catalog.Version(ctx)
	if err != nil || f.catalog != nil && version.Equal(*f.catalog) {
		return err
	}
	if f.catalog != nil {
		f.catalogAt = time.Now()
	}
	f.catalog = &version
	f.outdateProducts()
	return nil
}

func (f *follower) warmIfCold(ctx context.Context) {
	stored := f.cache.current.Load().Stored
	fits := uint64(len(stored.Offer.Items))*bytesEach <= f.cache.bytes
	if !f.cold || !fits || time.Since(f.warmedAt) < rereadGap {
		return
	}
	f.cold = false
	f.warmedAt = time.Now()
	f.warming.Go(func() {
		if err := f.cache.warm(ctx, stored); err != nil {
			zerolog.Ctx(ctx).Debug().Err(err).Msg("the cache was not warmed")
		}
	})
}

// warm reads everything in, which costs less than a few thousand misses, and leaves nothing unknown in an outage.
func (c *Cache) warm(ctx context.Context, stored *serving.Stored) error {
	listsVersion := c.lists.version.Load()
	productsVersion := c.products.version.Load()
	all, err := stored.All(ctx, false)
	if err != nil {
		return err
	}
	ids := stored.Offer.Products()
	lists, err := all.Lists(ctx, ids)
	if err != nil {
		return err
	}
	products, err := all.Products(ctx, ids, false)
	if err != nil {
		return err
	}
	for i, id := range ids {
		c.lists.put(id, lists[i], listsVersion)
		c.products.put(id, products[i], productsVersion)
	}
	return nil
}
