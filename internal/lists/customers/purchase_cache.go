package customers

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"recs/internal/lists/model"
	"recs/internal/storage"
)

const (
	// restPerRead keeps a shop that syncs all the time from spending more than a tenth of it on reading orders.
	restPerRead = 10
	longestRest = 5 * time.Minute
	// ordersMayLag is how long the table goes on serving after a sync, while the next is awaited.
	ordersMayLag = 30 * time.Second
)

// purchaseCache answers from a table of all orders, or by id while there is none that is recent enough.
type purchaseCache struct {
	shop  source
	state func() *shopState
	bytes int

	mutex sync.RWMutex
	table *orderTable
	// currentAt is when the table was last known to be that of the latest sync.
	currentAt time.Time
	// restUntil belongs to the goroutine that follows.
	restUntil time.Time

	loaded  *otter.Cache[string, loadedPurchases]
	loading batcher[[]model.PastOrder]
}

// loadedPurchases are those of a customer who was asked for by id.
type loadedPurchases struct {
	purchases []model.Purchase
	version   string
}

func newPurchaseCache(shop source, state func() *shopState, bytes int) *purchaseCache {
	p := &purchaseCache{shop: shop, state: state, bytes: bytes}
	p.loaded = otter.Must(&otter.Options[string, loadedPurchases]{
		MaximumWeight: uint64(max(bytes, 1)),
		Weigher:       weighPurchases,
	})
	p.loading.load = func(ctx context.Context, ids []string) (map[string][]model.PastOrder, error) {
		return ordersOf(ctx, shop, state().options, ids)
	}
	return p
}

func weighPurchases(customer string, loaded loadedPurchases) uint32 {
	const overhead, purchaseBytes = 200, 48
	bytes := overhead + len(customer)
	for _, purchase := range loaded.purchases {
		bytes += purchaseBytes + len(purchase.ID)
	}
	return uint32(bytes)
}

// of gives outdated purchases, or none, if the cluster cannot be asked.
func (p *purchaseCache) of(ctx context.Context, id string, mayAsk bool) []model.Purchase {
	version := p.state().orders
	orders, isRecent := p.fromTable(id, version)
	if isRecent {
		return model.PurchasesIn(orders)
	}
	loaded, isLoaded := p.loaded.GetIfPresent(id)
	if mayAsk && (!isLoaded || loaded.version != version) {
		if fresh, err := p.loading.get(ctx, id); err == nil {
			return p.keep(id, loadedPurchases{purchases: model.PurchasesIn(fresh), version: version})
		}
	}
	if isLoaded {
		return loaded.purchases
	}
	return model.PurchasesIn(orders)
}

func (p *purchaseCache) fromTable(id, version string) (orders []model.PastOrder, isRecent bool) {
	p.mutex.RLock()
	defer p.mutex.RUnlock()
	if p.table == nil {
		return nil, false
	}
	return p.table.ordersOf(id), p.table.version == version || time.Since(p.currentAt) < ordersMayLag
}

func (p *purchaseCache) keep(id string, loaded loadedPurchases) []model.Purchase {
	p.loaded.Set(strings.Clone(id), loaded)
	// They may have been forgotten, and erased, while the search was under way.
	if p.state().tombstones.IsForgotten(id) {
		p.loaded.Invalidate(id)
		return nil
	}
	return loaded.purchases
}

// follow reads the first table at once, and later ones only for a shop that uses them.
func (p *purchaseCache) follow(ctx context.Context, inDemand bool) error {
	state := p.state()
	began := time.Now()
	isCurrent, isHeld := p.confirm(state.orders)
	if isCurrent || isHeld && !inDemand || began.Before(p.restUntil) {
		return nil
	}
	table, err := p.readTable(ctx, state)
	if errors.Is(err, errTooLarge) {
		p.restUntil = time.Now().Add(tooLargeRest)
		p.replace(nil)
		return err
	}
	p.restUntil = time.Now().Add(min(restPerRead*time.Since(began), longestRest))
	if err != nil {
		return err
	}
	p.replace(table)
	return nil
}

func (p *purchaseCache) confirm(version string) (isCurrent, isHeld bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	isHeld = p.table != nil
	isCurrent = isHeld && p.table.version == version
	if isCurrent {
		p.currentAt = time.Now()
	}
	return isCurrent, isHeld
}

func (p *purchaseCache) readTable(ctx context.Context, state *shopState) (*orderTable, error) {
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	table := newOrderTable(state.orders)
	err := p.shop.eachOrder(ctx, state.options, nil, func(order *storage.Order) {
		table.add(order)
		if table.bytes() > p.bytes {
			cancel()
		}
	})
	if table.bytes() > p.bytes {
		return nil, errTooLarge
	}
	return table, err
}

func (p *purchaseCache) replace(table *orderTable) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.table = table
	p.currentAt = time.Now()
	if table != nil {
		dropForgotten(table.packed, p.state().tombstones)
		p.loaded.InvalidateAll()
	}
}

// erase drops all that is held of forgotten customers.
func (p *purchaseCache) erase() {
	tombstones := p.state().tombstones
	for id := range p.loaded.Keys() {
		if tombstones.IsForgotten(id) {
			p.loaded.Invalidate(id)
		}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.table != nil {
		dropForgotten(p.table.packed, tombstones)
	}
}
