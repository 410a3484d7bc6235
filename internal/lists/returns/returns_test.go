package returns_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/lists/basket"
	"recs/internal/lists/returns"
	"recs/internal/testkit/seeded"
)

func line(order, customer string, day int64, quantity float64) basket.Line {
	return basket.Line{Order: order, Product: "A", Customer: customer, Time: day, Quantity: quantity}
}

// keeping names the orders that keep a product once the credit notes are settled.
func keeping(t require.TestingT, lines []basket.Line) []string {
	read := func(visit func(*basket.Line)) error {
		for _, copied := range lines {
			visit(&copied)
		}
		return nil
	}
	baskets := returns.NewBaskets()
	require.NoError(t, read(baskets.Add))
	require.NoError(t, baskets.Settle(read))
	baskets.Builder.Finish(nil, true)
	var orders []string
	for number := range uint32(len(baskets.Set.Orders)) {
		if len(baskets.Set.Basket(number)) > 0 {
			orders = append(orders, baskets.Set.OrderIDs.At(number))
		}
	}
	slices.Sort(orders)
	return orders
}

func TestACreditNoteTakesBackItsCustomersLatestSale(t *testing.T) {
	sales := []basket.Line{line("1", "ann", 1, 1), line("2", "ann", 3, 2), line("3", "bob", 4, 1),
		line("4", "ann", 9, 1)}
	voided := basket.Line{Order: "2", Product: "B", OrderCancelled: true}
	for name, test := range map[string]struct {
		more []basket.Line
		want string
	}{
		"up to its time":     {more: []basket.Line{line("C", "ann", 5, -2)}, want: "[1 3 4]"},
		"at the same moment": {more: []basket.Line{line("C", "ann", 9, -1)}, want: "[1 2 3]"},
		"in part":            {more: []basket.Line{line("C", "ann", 5, -1)}, want: "[1 2 3 4]"},
		"in two notes": {
			more: []basket.Line{line("C", "ann", 5, -1), line("D", "ann", 6, -1)},
			want: "[1 3 4]",
		},
		"never from two orders": {more: []basket.Line{line("C", "ann", 5, -9)}, want: "[1 3 4]"},
		"with no customer":      {more: []basket.Line{line("C", "", 5, -2)}, want: "[1 2 3 4]"},
		"before any sale":       {more: []basket.Line{line("C", "bob", 2, -1)}, want: "[1 2 3 4]"},
		"in an order that sold": {more: []basket.Line{line("4", "ann", 5, -1)}, want: "[1 2 3]"},
		"past a voided order":   {more: []basket.Line{line("C", "ann", 5, -1), voided}, want: "[3 4]"},
	} {
		assert.Equal(t, test.want, fmt.Sprint(keeping(t, slices.Concat(sales, test.more))), name)
	}
}

func TestAStoredCreditStandsOnlyWhereItsCustomerWasForgotten(t *testing.T) {
	lines := []basket.Line{line("1", "ann", 1, 1), line("2", "", 1, 1)}
	lines[0].Credited = 1
	lines[1].Credited = 1
	assert.Equal(t, []string{"1"}, keeping(t, lines))
}

func TestTheOrderOfLinesDoesNotMatter(t *testing.T) {
	anyLine := rapid.Custom(func(t *rapid.T) basket.Line {
		return line(
			rapid.StringMatching(`[a-h]`).Draw(t, "order"),
			rapid.StringMatching(`[xy]?`).Draw(t, "customer"),
			rapid.Int64Range(0, 4).Draw(t, "day"),
			rapid.SampledFrom([]float64{1, 2, -1}).Draw(t, "quantity"),
		)
	})
	seeded.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(anyLine, 1, 14).Draw(t, "lines")
		require.Equal(t, keeping(t, lines), keeping(t, rapid.Permutation(lines).Draw(t, "shuffled")))
	})
}

func TestAPairIsOftenReturnedIfMostOfFiveOrdersLostOne(t *testing.T) {
	lostCase := returns.Order{Kept: []string{"PHONE", "CABLE"}, Returned: []string{"CASE"}}
	lostBoth := returns.Order{Returned: []string{"PHONE", "CASE"}}
	pairs := returns.CountPairs([]returns.Order{lostCase, lostCase, lostBoth})

	assert.EqualValues(t, 3, pairs["PHONE"]["CASE"])
	assert.EqualValues(t, 3, pairs["CASE"]["PHONE"])
	assert.Zero(t, pairs["PHONE"]["CABLE"], "neither of those was returned")
	assert.True(t, returns.Often(2, 3))
	assert.False(t, returns.Often(1, 3), "four orders say too little")
	assert.False(t, returns.Often(3, 3), "half is not most")
}
