package stale_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/lists/stale"
	"recs/internal/storage"
)

// side has the totals of each order.
type side struct {
	totals map[string]cluster.Totals
	random *rand.Rand
}

func (s side) OrdersIn(_ context.Context, ids storage.OrderRange) ([]string, error) {
	var found []string
	for id := range s.totals {
		if id >= ids.From && (ids.Below == "" || id < ids.Below) {
			found = append(found, id)
		}
	}
	return found, nil
}

func (s side) TotalsIn(ctx context.Context, ranges []storage.OrderRange) ([]cluster.Totals, error) {
	totals := make([]cluster.Totals, len(ranges))
	for i, ids := range ranges {
		found, _ := s.OrdersIn(ctx, ids)
		for _, id := range found {
			totals[i] = totals[i].Plus(s.totals[id])
		}
	}
	return totals, nil
}

func (s side) Sample(ctx context.Context, ids storage.OrderRange, about int) ([]string, error) {
	found, _ := s.OrdersIn(ctx, ids)
	slices.Sort(found)
	s.random.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
	return found[:min(about, len(found))], nil
}

const shopOrders = 10_000

func newShop(seed uint64) (lines, orders side) {
	random := rand.New(rand.NewPCG(seed, 0))
	totals := make(map[string]cluster.Totals)
	for number := range shopOrders {
		totals[fmt.Sprint(number)] = cluster.Totals{Count: 1 + random.Int64N(5), Checksum: float64(number)}
	}
	totals["huge"] = cluster.Totals{Count: 5000, Checksum: 1}
	return side{totals: totals}, side{totals: maps.Clone(totals), random: random}
}

func TestEveryStaleOrderIsFoundAmongFewOthers(t *testing.T) {
	for seed := range uint64(5) {
		lines, orders := newShop(seed)
		emptied := fmt.Sprint(1 + orders.random.IntN(shopOrders-1))
		delete(lines.totals, emptied)
		lines.totals["huge"] = cluster.Totals{Count: 4999}
		lines.totals["5-late"] = cluster.Totals{Count: 1, Checksum: 7}

		found, err := stale.Find(t.Context(), lines, orders)
		require.NoError(t, err)
		assert.Subset(t, found, []string{emptied, "huge", "5-late"})
		assert.Less(t, len(found), shopOrders/8)
	}
}

func TestTheSearchIsGivenUpWhereMostOrdersDiffer(t *testing.T) {
	lines, orders := newShop(1)
	found, err := stale.Find(t.Context(), lines, orders)
	require.NoError(t, err)
	assert.Empty(t, found)

	for id := range lines.totals {
		lines.totals[id] = cluster.Totals{Count: 50}
	}
	_, err = stale.Find(t.Context(), lines, orders)
	require.ErrorIs(t, err, stale.ErrTooMany)
	_, err = stale.Find(t.Context(), lines, side{random: orders.random})
	require.ErrorIs(t, err, stale.ErrTooMany)
}
