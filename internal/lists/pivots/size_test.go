package pivots

import (
	"fmt"
	"slices"
	"testing"

	"recs/internal/lists/assortment"
	"recs/internal/lists/rank"

	"github.com/stretchr/testify/assert"
)

func TestPageFitsTheDensestRunOfProducts(t *testing.T) {
	sparse := slices.Repeat([]int64{10}, 50_000)
	assert.Equal(t, maxPage, pageSize(sparse))
	assert.Equal(t, 250, pageSize(slices.Repeat([]int64{1e6}, 4000)),
		"no product has more partners than there are products")
	assert.Equal(t, 200, pageSize(slices.Concat(sparse, slices.Repeat([]int64{5000}, 500), sparse)))
}

func TestTheMoreIsHiddenTheMorePartnersAreKept(t *testing.T) {
	depthWith := func(hidden int) int {
		sales := make(map[string]int64)
		var choices assortment.Choices
		for product := range 1000 {
			sales[fmt.Sprint(product)] = 1
			if product < hidden {
				choices.Hide = append(choices.Hide, fmt.Sprint(product))
			}
		}
		return depthFor(rank.Shape{Length: 20, Visibility: assortment.New().Offer(choices)}, sales)
	}
	assert.Equal(t, 20, depthWith(0))
	assert.Equal(t, 25, depthWith(5))
	assert.Equal(t, 600, depthWith(900))
	assert.Equal(t, maxDepth, depthWith(1000))
}
