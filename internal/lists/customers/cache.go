package customers

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/base/pause"
	"recs/internal/lists/recommend"
	"recs/internal/storage"
)

const (
	pollEvery, idlePollEvery = 400 * time.Millisecond, 900 * time.Millisecond
	pollLimit                = 5 * time.Second
	// idleAfter is how long after the last request orders and views are still followed.
	idleAfter = 10 * time.Minute
	// tooLargeRest is how long it is before what did not fit is tried again.
	tooLargeRest = time.Hour
	// readLimit bounds a reading of all orders or all views.
	readLimit = 5 * time.Minute
)

var errTooLarge = errors.New("they do not fit the cache")

// Cache is a recommend.Customers that holds all customers in memory where they fit, and otherwise asks for many
// with one search. While the cluster is down it gives what it has. It is safe for concurrent use.
type Cache struct {
	shop source
	// state is nil until a poll has succeeded, and polled closes after the first.
	state  atomic.Pointer[shopState]
	polled chan struct{}
	// version is that of the state, and belongs to the goroutine that polls.
	version storage.CustomersVersion
	// down says that the last poll failed.
	down atomic.Bool
	// askedAt is in epoch milliseconds.
	askedAt atomic.Int64

	purchases *purchaseCache
	views     *viewCache
}

// NewCache makes a cache of about the given size. It answers once Run has begun.
func NewCache(shop *storage.Shop, bytes uint64) *Cache {
	return newCache(clusterShop{shop: shop}, int(bytes))
}

func newCache(shop source, bytes int) *Cache {
	c := &Cache{shop: shop, polled: make(chan struct{})}
	c.purchases = newPurchaseCache(shop, c.state.Load, bytes/2)
	c.views = newViewCache(shop, c.state.Load, bytes/2)
	return c
}

// Customer implements recommend.Customers. It fails only if ctx ends.
func (c *Cache) Customer(ctx context.Context, id string) (recommend.Customer, error) {
	c.askedAt.Store(time.Now().UnixMilli())
	if c.state.Load() == nil {
		select {
		case <-c.polled:
		case <-ctx.Done():
		}
	}
	state := c.state.Load()
	if state == nil {
		return recommend.Customer{}, ctx.Err()
	}
	id, remembered := storedID(state.tombstones, id)
	if !remembered {
		return recommend.Customer{}, nil
	}
	mayAsk := !c.down.Load()
	return recommend.Customer{Purchases: c.purchases.of(ctx, id, mayAsk), Viewed: c.views.of(ctx, id, mayAsk)}, nil
}

// Run follows the cluster until ctx ends. Orders and views have loops of their own, so that no erasure waits for them.
func (c *Cache) Run(ctx context.Context) {
	var loops sync.WaitGroup
	defer loops.Wait()
	c.poll(ctx)
	close(c.polled)
	loops.Go(func() { c.keep(ctx, c.purchases.follow) })
	loops.Go(func() { c.keep(ctx, c.views.follow) })
	var pace pause.Pace
	for pause.For(ctx, pace.Gap(pollEvery, idlePollEvery)) == nil {
		if c.isInDemand() {
			pace.NoteChange()
		}
		c.poll(ctx)
	}
}

// keep calls follow over and over, and tells it whether customers' lists are in demand.
func (c *Cache) keep(ctx context.Context, follow func(ctx context.Context, inDemand bool) error) {
	for ctx.Err() == nil {
		if !c.down.Load() {
			if err := follow(ctx, c.isInDemand()); err != nil {
				zerolog.Ctx(ctx).Debug().Err(err).Msg("customers were not read into memory")
			}
		}
		_ = pause.For(ctx, pollEvery)
	}
}

func (c *Cache) isInDemand() bool {
	return time.Since(time.UnixMilli(c.askedAt.Load())) < idleAfter
}

func (c *Cache) poll(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, pollLimit)
	defer cancel()
	err := c.followState(ctx)
	c.down.Store(err != nil)
}

func (c *Cache) followState(ctx context.Context) error {
	version, err := c.shop.version(ctx)
	if err != nil {
		return err
	}
	if version == c.version && c.state.Load() != nil {
		return nil
	}
	state, err := c.shop.state(ctx)
	if err != nil {
		return err
	}
	c.state.Store(state)
	if version.Tombstones != c.version.Tombstones {
		c.purchases.erase()
		c.views.erase()
	}
	c.version = version
	return nil
}

// dropForgotten deletes forgotten customers from a map.
func dropForgotten[V any](byCustomer map[string]V, tombstones *storage.Tombstones) {
	for id := range byCustomer {
		if tombstones.IsForgotten(id) {
			delete(byCustomer, id)
		}
	}
}
