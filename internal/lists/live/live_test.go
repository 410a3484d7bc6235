package live_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/lists/assortment"
	"recs/internal/lists/live"
	"recs/internal/lists/rank"
	"recs/internal/lists/returns"
)

// fakeOrders has "A" with the partners P00 to P29, each in one order fewer than the one before.
type fakeOrders struct {
	live.Orders
	readAll bool
}

func partners() []rank.Entry {
	entries := []rank.Entry{rank.Counted("A", 99)}
	for place := range 30 {
		entries = append(entries, rank.Counted(fmt.Sprintf("P%02d", place), int64(30-place)))
	}
	return entries
}

func (*fakeOrders) ReturnedPairs(context.Context, cluster.Query) (returns.Pairs, error) {
	return returns.Pairs{"A": {"P00": 31, "P01": 29}}, nil
}

func (*fakeOrders) CommonestProducts(_ context.Context, _ cluster.Query, limit int) ([]rank.Entry, error) {
	return partners()[:limit], nil
}

func (o *fakeOrders) AllProducts(context.Context, cluster.Query) ([]rank.Entry, error) {
	o.readAll = true
	return partners(), nil
}

func TestAllPartnersAreReadOnlyIfTheCommonestAreHidden(t *testing.T) {
	orders := new(fakeOrders)
	list := func(choices assortment.Choices) []rank.Entry {
		request := rank.Request{Options: rank.Defaults(), Length: 2, Visibility: assortment.New().Offer(choices)}
		entries, err := live.List(t.Context(), orders, request, "A")
		require.NoError(t, err)
		return entries
	}
	assert.Equal(t, partners()[2:4], list(assortment.Choices{}), "the first is often returned")
	assert.False(t, orders.readAll)

	var hidden []string
	for _, entry := range partners()[3:30] {
		hidden = append(hidden, entry.ID)
	}
	assert.Equal(t, []rank.Entry{rank.Counted("P01", 29), rank.Counted("P29", 1)},
		list(assortment.Choices{Hide: hidden}))
	assert.Empty(t, list(assortment.Choices{Exclude: []string{"A"}}))
}
