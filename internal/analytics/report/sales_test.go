package report

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/analytics/scope"
	"recs/internal/storage"
)

func TestSalesColumns(t *testing.T) {
	sum := takings{units: 0.30000000000000004, revenue: 3 * 1.1, goodsSold: 4, goodsReturned: 1}
	want := salesColumns{Units: 0.3, Revenue: 3.3, OrderValue: new(1.65), ReturnRate: new(0.25)}
	assert.Equal(t, want, sum.columns(2))

	onlyReturns := takings{units: -1, revenue: -5, goodsReturned: 1}
	assert.Equal(t, salesColumns{Units: -1, Revenue: -5}, onlyReturns.columns(0))
	assert.Equal(t, "0", spell(takings{revenue: -1e-12}.columns(1).Revenue))
}

func TestAmountsInDifferentCurrenciesAreNotCompared(t *testing.T) {
	tea, mug := saleKey{key: "tea", currency: "EUR"}, saleKey{key: "mug", currency: "EUR"}
	inYen := saleKey{key: "mug", currency: "JPY"}
	keys := rankByRevenue(map[saleKey]takings{
		mug:   {lines: 2, revenue: 8},
		tea:   {lines: 1, revenue: 9},
		inYen: {lines: 2, revenue: 900},
	})
	assert.Equal(t, []saleKey{tea, mug, inYen}, keys)
	assert.Contains(t, noteOnCurrencies(keys[:2], keys), "Sales in JPY are not shown")
	assert.Empty(t, noteOnCurrencies(keys, keys))
}

func TestReturnsAddUpCurrenciesAndLeaveOutWhatStayedSold(t *testing.T) {
	rows := returnRows(map[saleKey]takings{
		{key: "mug", currency: "EUR"}: {goodsSold: 6, goodsReturned: 2, returns: 1},
		{key: "mug", currency: "JPY"}: {goodsSold: 2},
		{key: "tea", currency: "EUR"}: {goodsSold: 9},
	})
	columns := returnColumns{UnitsReturned: 2, UnitsSold: 8, ReturnRate: new(0.25)}
	assert.Equal(t, []Row{{Key: "mug", Count: 1, Columns: columns}}, rows)
}

func TestSalesRefuseAConditionThatOrdersLack(t *testing.T) {
	q := newQuery(salesReport)
	q.selection.Conditions = []scope.Condition{{Field: storage.EventQuery, Values: []string{"mug"}}}
	_, err := q.run(t.Context())
	require.ErrorIs(t, err, ErrBadRequest)
	assert.ErrorContains(t, err, "orders have no query")
}

func TestAnOrderValueDoesNotDependOnHowItsRevenueWasAddedUp(t *testing.T) {
	const revenue, roundingError = 77.15, 1e-11
	below := takings{revenue: revenue - roundingError}.columns(2)
	above := takings{revenue: revenue + roundingError}.columns(2)
	assert.Equal(t, below.OrderValue, above.OrderValue)
}
