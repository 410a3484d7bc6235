package pivots

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPageFitsTheDensestRunOfProducts(t *testing.T) {
	sparse := slices.Repeat([]int64{10}, 50_000)
	assert.Equal(t, maxPage, pageSize(sparse))
	assert.Equal(t, 250, pageSize(slices.Repeat([]int64{1e6}, 4000)), "no product has more partners than there are products")
	assert.Equal(t, 200, pageSize(slices.Concat(sparse, slices.Repeat([]int64{5000}, 500), sparse)))
}
