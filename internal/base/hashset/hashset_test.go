package hashset_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"recs/internal/base/hashset"
)

func TestASetAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var set hashset.Set
	known := make(map[uint64]bool)
	for range 50_000 {
		hash := rand.NewPCG(random.Uint64N(20_000), 0).Uint64()
		require.Equal(t, !known[hash], set.Add(hash))
		known[hash] = true
	}
	require.Equal(t, len(known), set.Len())
}
