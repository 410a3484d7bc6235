package trend_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/rank"
	"recs/internal/lists/trend"
)

const today = 20_000 * rank.Day

// simulate sells a product for some days, at a daily rate that depends on how long ago the day is.
func simulate(random *rand.Rand, id string, days int64, rate func(daysAgo int64) float64) trend.Product {
	product := trend.Product{ID: id}
	for daysAgo := range days {
		for clock := random.ExpFloat64(); clock < rate(daysAgo); clock += random.ExpFloat64() {
			product.Sold.All++
			product.Sold.First = today - daysAgo*rank.Day
			for span, length := range rank.SpanDays {
				if daysAgo < length {
					product.Sold.Within[span]++
				}
			}
		}
	}
	return product
}

func between(from, until int64, inside, outside float64) func(int64) float64 {
	return func(daysAgo int64) float64 {
		if from <= daysAgo && daysAgo < until {
			return inside
		}
		return outside
	}
}

func TestOnlyARiseAboveAProductsOwnPastIsATrend(t *testing.T) {
	for name, shop := range map[string]struct {
		days   int64
		growth float64
	}{
		"steady":    {days: 120, growth: 1},
		"tripling":  {days: 120, growth: 3},
		"shrinking": {days: 120, growth: 0.3},
		"young":     {days: 25, growth: 1},
	} {
		for seed := range uint64(5) {
			random := rand.New(rand.NewPCG(seed, 1))
			var products []trend.Product
			for i := range 100 {
				usual := 20 / float64(i+1)
				rate := between(0, 7, usual*shop.growth, usual)
				products = append(products, simulate(random, fmt.Sprint(i), shop.days, rate))
			}
			products = append(products,
				simulate(random, "RISER", shop.days, between(0, 7, 8*max(shop.growth, 1), 0.5)),
				simulate(random, "UNMOVED", shop.days, between(0, 0, 0, 5)),
				simulate(random, "OVER", shop.days, between(9, 14, 20, 0.2)),
			)
			var ids []string
			for _, rise := range trend.Rises(products, today) {
				ids = append(ids, rise.ID)
			}
			assert.Equal(t, []string{"RISER"}, ids, "%s, seed %d", name, seed)
		}
	}
}

func TestAShopWithoutAPastHasNoTrends(t *testing.T) {
	sold := rank.Sold{All: 50, Within: [4]int64{50, 50, 50, 50}}
	assert.Empty(t, trend.Rises([]trend.Product{{ID: "UNDATED", Sold: sold}}, 0))
	sold.First = today - 3*rank.Day
	assert.Empty(t, trend.Rises([]trend.Product{{ID: "FIRST", Sold: sold}}, today))
}
