package facet

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"recs/internal/testkit/seeded"
)

// draw counts the documents of a sample that have a value with the given share.
func draw(random *rand.Rand, sample int, share float64) float64 {
	found := 0.0
	for range sample {
		if random.Float64() < share {
			found++
		}
	}
	return found
}

func TestIntervalsHoldTheTruth(t *testing.T) {
	const total, sample, trials = 1_000_000, 3000, 2000
	random := rand.New(rand.NewPCG(1, 1))
	for _, share := range []float64{0.003, 0.05, 0.5, 0.97} {
		truth := share * total
		held := 0
		for range trials {
			e := estimateCount(draw(random, sample, share), sample, total)
			require.True(t, e.low <= e.count && e.count <= e.high)
			require.Zero(t, e.count%10, "no more digits than the sample supports")
			if float64(e.low) <= truth && truth <= float64(e.high) {
				held++
			}
		}
		assert.InDelta(t, 0.975, float64(held)/trials, 0.024, share)
	}
}

func TestAnEstimateLiesBetweenWhatWasSeenAndWhatThereIs(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		total := rapid.Int64Range(2, 1e10).Draw(t, "total")
		sampled := rapid.Int64Range(1, total).Draw(t, "sampled")
		found := rapid.Int64Range(1, sampled).Draw(t, "found")
		e := estimateCount(float64(found), float64(sampled), float64(total))
		require.IsNonDecreasing(t, []int64{found, e.low, e.count, e.high, total})
	})
}
