package basket_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/basket"
)

func sale(order, product string, quantity float64) basket.Line {
	return basket.Line{Order: order, Product: product, Quantity: quantity}
}

func regroup(set *basket.Set, parents map[string]string, sawAll bool, lines ...basket.Line) (changed []string) {
	builder := basket.NewBuilder(set)
	for i := range lines {
		builder.Add(&lines[i])
	}
	for _, number := range builder.Finish(parents, sawAll) {
		changed = append(changed, set.OrderIDs.At(number))
	}
	return changed
}

// contents spells an order as its kept products, and then those that were returned.
func contents(set *basket.Set, order string) string {
	number, _ := set.OrderIDs.Find(order)
	kept := set.AppendIDs(nil, set.Basket(number))
	slices.Sort(kept)
	return fmt.Sprint(kept, set.AppendIDs(nil, set.Returned[number]))
}

func TestWhatAnOrderKeeps(t *testing.T) {
	for want, lines := range map[string][]basket.Line{
		"[A B] []": {sale("1", "B", 1), sale("1", "A", 2), sale("1", "A", -1)},
		"[A] [B]":  {sale("1", "A", 1), sale("1", "B", 0.1), sale("1", "B", 0.2), sale("1", "B", -0.3)},
		"[] [C]":   {{Order: "1", Product: "C", Quantity: 2, Credited: 2}},
		"[] [D]":   {{Order: "1", Product: "D", Quantity: 1, Cancelled: true, Returned: true}},
		"[E] []":   {sale("1", "E", 1), {Order: "1", Product: "F", Quantity: 1, Cancelled: true}, sale("1", "G", -1)},
		"[] []":    {sale("1", "A", 1), {Order: "1", Product: "B", Quantity: 1, OrderCancelled: true}},
	} {
		set := new(basket.Set)
		regroup(set, nil, true, lines...)
		assert.Equal(t, want, contents(set, "1"))
	}
}

func TestAnExchangeOfVariantsIsNoReturn(t *testing.T) {
	set := new(basket.Set)
	parents := map[string]string{"S": "TEE", "M": "TEE"}
	regroup(set, parents, true, sale("1", "S", 1), sale("1", "S", -1), sale("1", "M", 1))
	assert.Equal(t, "[TEE] []", contents(set, "1"))
}

func TestRegroupingReportsOnlyTheOrdersThatDiffer(t *testing.T) {
	set := new(basket.Set)
	regroup(set, nil, true, sale("1", "A", 1), sale("2", "B", 1), sale("3", "C", 1))

	assert.Equal(t, []string{"2"}, regroup(set, nil, false, sale("1", "A", 1), sale("2", "X", 1)))
	assert.Equal(t, "[C] []", contents(set, "3"))
	assert.Equal(t, []string{"2", "3"}, regroup(set, nil, true, sale("1", "A", 1)), "orders with no lines go")
	assert.Equal(t, 1, set.WithSale())
}

func TestAStockListIsNoBasket(t *testing.T) {
	var lines []basket.Line
	for product := range basket.MaxProducts + 1 {
		lines = append(lines, sale("1", fmt.Sprint(product), 1))
	}
	set := new(basket.Set)
	regroup(set, nil, true, lines...)
	assert.Equal(t, "[] []", contents(set, "1"))
	assert.Equal(t, 1, set.Oversize())
}
