package rollup

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"recs/internal/storage"
)

func TestTheTrueLeadersAreAmongContendersThatAreSaidToBeAll(t *testing.T) {
	const parts, kept, limit = 5, 6, 3
	settled, exact := 0, 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		zipf := rand.NewZipf(random, 1.1, 3, 30)
		known := newBounds()
		whole := make(map[string]storage.Tally)
		for range parts {
			part := make(map[string]storage.Tally)
			for range 40 {
				key := fmt.Sprint(zipf.Uint64())
				part[key] = storage.Tally{Key: key, Count: part[key].Count + 1}
				whole[key] = storage.Tally{Key: key, Count: whole[key].Count + 1}
			}
			leaders := commonest(part, kept+1)
			known.add(storage.Leaders{Tallies: leaders[:kept], Cutoff: leaders[kept].Count})
		}
		contenders, areAll := known.contenders(limit)
		if !areAll {
			continue
		}
		settled++
		for _, leader := range commonest(whole, limit) {
			require.Contains(t, contenders, leader.Key, "seed %d", seed)
		}
		if tallies, areExact := known.tallies(contenders); areExact {
			exact++
			require.Equal(t, commonest(whole, limit), commonest(tallies, limit), "seed %d", seed)
		}
	}
	require.Greater(t, settled, 100)
	require.Less(t, settled, 300)
	require.Positive(t, exact)
}
