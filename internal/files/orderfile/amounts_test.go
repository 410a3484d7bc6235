package orderfile_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/files/input"
)

func TestRevenueIsWhatWasPaid(t *testing.T) {
	for name, text := range map[string]string{
		"an amount for the line":        "order,sku,OrderQty,Amount\n1,A,2,16\n1,B,1,4",
		"an amount that is a quantity":  "order,sku,Amount,Price\n1,A,2,8\n1,B,1,4",
		"an amount with no quantity":    "order,sku,Amount,Price\n1,A,16,8\n1,B,4,4",
		"a price for the line":          "order,sku,qty,Sales Price\n1,A,3,15\n2,A,1,5",
		"a total for a unit":            "order,sku,qty,Amount\n1,A,3,5\n2,A,1,5",
		"a total after discounts":       "order,sku,qty,price,total\n1,A,2,10,16\n1,B,1,4,4",
		"a total with tax":              "order,sku,qty,price,total\n1,A,2,8,19.2\n1,B,1,4,4.8",
		"an order's total":              "order,sku,qty,price,total\n1,A,2,8,3\n1,B,1,4,3",
		"a fraction off":                "order,sku,qty,price,Discount\n1,A,2,10,0.2\n1,B,1,4,0",
		"a percentage off":              "order,sku,qty,price,Discount\n1,A,2,10,20%\n1,B,1,4,",
		"a percentage in the header":    "order,sku,qty,price,Discount %\n1,A,2,10,20\n1,B,1,4,0",
		"a sum off":                     "order,sku,qty,price,Discount\n1,A,2,9.25,-2.50\n1,B,1,4,0",
		"a sum off a return":            "order,sku,qty,price,Discount Amount\n1,A,3,11,3\n2,A,-1,11,1",
		"sales after their discount":    "order,sku,Quantity,Sales,Discount\n1,A,2,16,0.2\n1,B,1,4,0",
		"more off than a line is worth": "order,sku,qty,price,Discount\n1,A,2,8,12.5\n2,B,1,4,10",
		"a code for a discount":         "order,sku,qty,price,Discount\n1,A,2,8,SPRING\n1,B,1,4,SPRING",
	} {
		_, summary := understood(t, text, input.Options{})
		assert.Equal(t, map[string]float64{"": 20}, summary.Revenue, name)
	}
}

func TestAnOrdersTotalIsNoLinesPrice(t *testing.T) {
	_, summary := understood(t, "order,sku,Total\n1,A,20\n1,B,20\n2,A,8", input.Options{})
	assert.Empty(t, summary.Revenue)
	assert.Equal(t, 3, summary.Unpriced)
}

func TestADiscountThatMayBeEitherIsLeftOutAndSaidToBe(t *testing.T) {
	const text = "order,sku,price,Discount\n1,A,50,10\n1,B,10,0"
	doubts := open(t, text, input.Options{}).Doubts
	require.Len(t, doubts, 1)
	assert.Contains(t, advice.Word(doubts[0], advice.AsFlag), "--column discount_rate=NAME")

	for role, want := range map[string]float64{"name": 60, "discount": 50, "discount_rate": 55} {
		_, summary := understood(t, text, input.Options{Columns: map[string]string{role: "Discount"}})
		assert.InDelta(t, want, summary.Revenue[""], 0, role)
	}
}

func TestATotalThatIsNotBelievedIsSaidNotToBe(t *testing.T) {
	for text, paid := range map[string]float64{
		"order,sku,qty,price,Sales\n1,A,2,100,260\n1,B,1,40,40": 300,
		"order,sku,qty,Sales\n1,A,3,5\n2,A,1,5":                 10,
	} {
		doubts := open(t, text, input.Options{}).Doubts
		require.Len(t, doubts, 1, text)
		assert.Contains(t, advice.Word(doubts[0], advice.AsFlag), "--column total=Sales")

		options := input.Options{Columns: map[string]string{"total": "Sales"}}
		assert.Empty(t, open(t, text, options).Doubts)
		_, summary := understood(t, text, options)
		assert.InDelta(t, paid, summary.Revenue[""], 0, text)
	}
	assert.Empty(t, open(t, "order,sku,qty,price,Sales\n1,A,2,8,16", input.Options{}).Doubts)
}

func TestAQuantityUnderAnUnknownNameIsPointedOut(t *testing.T) {
	doubts := open(t, "order,sku,price,qty_billed\n1,A,8,2", input.Options{}).Doubts
	require.Len(t, doubts, 1)
	assert.Contains(t, advice.Word(doubts[0], advice.AsFlag), "--column quantity=qty_billed")

	assert.Empty(t, open(t, "order,sku,price,qty_unit,qty_note\n1,A,8,kg,", input.Options{}).Doubts)
}

func TestOrdersWithAPairAreCountedHoweverTheirRowsAreMixed(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		products := make(map[int]map[int]bool)
		text := []string{"order,sku"}
		order := 0
		for range 3000 {
			if random.IntN(3) > 0 {
				order = random.IntN(1500)
			}
			product := random.IntN(3)
			if products[order] == nil {
				products[order] = make(map[int]bool)
			}
			products[order][product] = true
			text = append(text, fmt.Sprintf("%d,P%d", order, product))
		}
		withPair := 0
		for _, bought := range products {
			if len(bought) > 1 {
				withPair++
			}
		}
		_, summary := understood(t, strings.Join(text, "\n"), input.Options{})
		assert.Equal(t, len(products), summary.Orders, seed)
		assert.Equal(t, withPair, summary.WithPair, seed)
	}
}

func TestAChargeMakesNoPair(t *testing.T) {
	_, summary := understood(t, "order,product\n1,Shipping\n1,Mug\n2,Mug\n2,Shipping\n2,Tea", input.Options{})
	assert.Equal(t, 2, summary.Orders)
	assert.Equal(t, 1, summary.WithPair)
}
