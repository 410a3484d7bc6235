package learn

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"recs/internal/lists/basket"
	"recs/internal/lists/rank"
)

// These bound the time that learning takes, however large the shop.
const (
	sampleOrders = 250_000
	// Tuning ranks its orders several times over, and so takes fewer.
	tuningLines = 600_000
	tuningPairs = 200_000_000
)

// sample is some orders, the earliest first. Their sequence does not depend on how the set numbers them.
type sample struct {
	set    *basket.Set
	orders []uint32
}

// sampleOf takes the latest orders. Those of one time, and undated ones, are shuffled by their ids.
func sampleOf(set *basket.Set, orders []uint32) sample {
	type placed struct {
		time   int64
		hash   uint64
		number uint32
	}
	earliest := earliestNeeded(set, orders)
	var places []placed
	for _, number := range orders {
		if time := set.Orders[number].Time; time >= earliest {
			places = append(places, placed{time: time, hash: xxh3.HashString(set.OrderIDs.At(number)), number: number})
		}
	}
	slices.SortFunc(places, func(a, b placed) int {
		if a.time != b.time {
			return cmp.Compare(a.time, b.time)
		}
		return cmp.Compare(a.hash, b.hash)
	})
	latest := sample{set: set}
	for _, place := range places[max(len(places)-sampleOrders, 0):] {
		latest.orders = append(latest.orders, place.number)
	}
	return latest
}

// earliestNeeded spares sorting the orders that cannot be among the latest.
func earliestNeeded(set *basket.Set, orders []uint32) int64 {
	return rank.StartOfLatest(rank.PerDay(set, orders), sampleOrders)
}

func (s sample) today() int64 {
	return rank.Today(s.set, s.orders)
}

func (s sample) forTuning() sample {
	lines, pairs := 0, 0
	for i, number := range slices.Backward(s.orders) {
		size := len(s.set.Basket(number))
		lines += size
		pairs += size * size
		if lines > tuningLines || pairs > tuningPairs {
			return sample{set: s.set, orders: s.orders[i+1:]}
		}
	}
	return s
}
