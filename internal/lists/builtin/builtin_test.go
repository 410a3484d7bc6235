package builtin_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/builtin"
	"recs/internal/lists/diskcache"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

type fakeOrders struct {
	stored        map[string]storage.Order
	reads, writes int
}

func (o *fakeOrders) Each(_ context.Context, _ cluster.Query, visit func(*storage.Order)) error {
	o.reads++
	for _, order := range o.stored {
		visit(&order)
	}
	return nil
}

func (o *fakeOrders) Write(_ context.Context, orders func(func(*storage.Order) bool)) error {
	for order := range orders {
		o.writes++
		o.stored[order.ID] = storage.Order{ID: order.ID, Totals: order.Totals, Kept: slices.Clone(order.Kept)}
		if order.Totals.Lines == 0 {
			delete(o.stored, order.ID)
		}
	}
	return nil
}

func (o *fakeOrders) Refresh(context.Context) error { return nil }

func (o *fakeOrders) FreshFingerprint(context.Context) (storage.Fingerprint, error) {
	return storage.Fingerprint{Totals: cluster.Totals{Count: int64(o.writes)}}, nil
}

// sync regroups all orders, each given as its id and then its products, one letter each.
func sync(t *testing.T, config builtin.Config, orders ...string) rank.Table {
	products := assortment.New()
	config.NoteSale = products.NoteSale
	engine := builtin.New(config)
	defer engine.Close()
	require.NoError(t, engine.RegroupAll(t.Context(), func(visit func(*storage.StoredLine)) error {
		for _, order := range orders {
			for _, product := range order[1:] {
				visit(&storage.StoredLine{Line: basket.Line{Order: order[:1], Product: string(product), Quantity: 1}})
			}
		}
		return nil
	}))
	request := rank.Request{Options: rank.Defaults(), Length: 5, Visibility: products.Offer(assortment.Choices{})}
	result, err := engine.Rank(t.Context(), request)
	require.NoError(t, err)
	return result.Lists
}

func TestOnlyOrdersThatDifferAreWrittenAndTheCacheIsOfOneGeneration(t *testing.T) {
	orders := &fakeOrders{stored: make(map[string]storage.Order)}
	generation := func(stored, next string) builtin.Config {
		return builtin.Config{Orders: orders, Generation: stored, NextGeneration: next}
	}
	cache := diskcache.Folder{Path: t.TempDir()}.File("orders")
	cached := func(config builtin.Config) builtin.Config {
		config.Cache = cache
		return config
	}
	sync(t, cached(generation("", "first")), "1AB", "2AC", "3XY")

	lists := sync(t, cached(generation("first", "second")), "1AB", "2AB")
	assert.Equal(t, rank.Table{"A": {rank.Counted("B", 2)}, "B": {rank.Counted("A", 2)}}, lists)
	assert.Equal(t, 3+2, orders.writes)
	assert.Equal(t, 1, orders.reads)

	assert.Equal(t, lists, sync(t, cached(generation("another machine's", "third")), "1AB", "2AB"))
	assert.Equal(t, 3+2, orders.writes)
	assert.Equal(t, 2, orders.reads)
}
