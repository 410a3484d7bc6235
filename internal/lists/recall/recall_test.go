package recall_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/recall"
)

func TestOnlyTenAreSoughtAndOnlyTenOffered(t *testing.T) {
	letters := strings.Split("abcdefghijkl", "")
	assert.InDelta(t, 1, recall.Found(letters, letters), 0)
	assert.InDelta(t, 0.5, recall.Found([]string{"a", "l"}, letters), 0)
}

func TestAShuffleDependsOnTheOrdersIDAlone(t *testing.T) {
	shuffled := func(order, products string) []string {
		ids := strings.Split(products, "")
		recall.Shuffle(order, ids)
		return ids
	}
	assert.Equal(t, shuffled("1", "abcdefg"), shuffled("1", "gfedcba"))
	assert.NotEqual(t, shuffled("1", "abcdefg"), shuffled("2", "abcdefg"))
}

func TestAGainIsEstimatedPairByPair(t *testing.T) {
	steady := recall.GainOf([]float64{0.1, 1}, []float64{0, 0.9})
	assert.Equal(t, recall.Estimate{Mean: 0.1, Low: 0.1, High: 0.1}, steady)
	// The standard error of -1, 0, -1, 0 is 0.2887.
	assert.InDelta(t, 0.5658, recall.GainOf([]float64{0, 1, 0, 0}, []float64{1, 1, 1, 0}).High+0.5, 1e-4)
}
