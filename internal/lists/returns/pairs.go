package returns

import (
	"maps"
	"slices"
)

const (
	// leastOrders must have held a pair before its returns say anything.
	leastOrders = 5
	// leastLosses is more than half of those.
	leastLosses = leastOrders/2 + 1
)

// Order is one from which some product was wholly returned.
type Order struct {
	Kept, Returned []string
}

// Pairs has, for each product and partner, the number of orders that held both and lost either to a
// return. It leaves out the pairs that lost too few for that to matter.
type Pairs map[string]map[string]int64

// CountPairs counts them.
func CountPairs(orders []Order) Pairs {
	// What each product met in each order: everything if it was returned itself, and otherwise what was.
	met := make(map[string][][]string)
	for _, order := range orders {
		all := slices.Concat(order.Kept, order.Returned)
		for _, product := range order.Kept {
			met[product] = append(met[product], order.Returned)
		}
		for _, product := range order.Returned {
			met[product] = append(met[product], all)
		}
	}
	pairs := make(Pairs)
	for product, ofOrders := range met {
		if losses := countLosses(ofOrders); len(losses) > 0 {
			pairs[product] = losses
		}
	}
	return pairs
}

func countLosses(ofOrders [][]string) map[string]int64 {
	if len(ofOrders) < leastLosses {
		return nil
	}
	losses := make(map[string]int64)
	for _, partners := range ofOrders {
		for _, partner := range partners {
			losses[partner]++
		}
	}
	maps.DeleteFunc(losses, func(_ string, count int64) bool { return count < leastLosses })
	// A map keeps the room of what is deleted from it.
	return maps.Collect(maps.All(losses))
}

// Often reports whether a pair is often returned, given how many orders kept both and how many lost either.
func Often(kept, lost int64) bool {
	return lost > kept && kept+lost >= leastOrders
}
