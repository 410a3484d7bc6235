package rank

import (
	"cmp"
	"slices"
	"strings"

	"recs/internal/lists/basket"
)

// index lists the baskets of each product.
type index struct {
	set *basket.Set
	// orders has each product's orders, end to end. Those of product p begin at starts[p].
	starts, orders []uint32
	// byCustomer says that each customer's orders are together, and count once.
	byCustomer bool
}

func newIndex(set *basket.Set, orders []uint32, byCustomer bool) *index {
	if byCustomer {
		orders = sortedByCustomer(set, orders)
	}
	products := set.Products.Len()
	starts := make([]uint32, products+1)
	for _, order := range orders {
		for _, product := range set.Basket(order) {
			starts[product+1]++
		}
	}
	for product := range products {
		starts[product+1] += starts[product]
	}

	x := &index{set: set, starts: starts, orders: make([]uint32, starts[products]), byCustomer: byCustomer}
	next := slices.Clone(starts)
	for _, order := range orders {
		for _, product := range set.Basket(order) {
			x.orders[next[product]] = order
			next[product]++
		}
	}
	return x
}

func sortedByCustomer(set *basket.Set, orders []uint32) []uint32 {
	return slices.SortedFunc(slices.Values(orders), func(a, b uint32) int {
		return cmp.Compare(set.Orders[a].Customer, set.Orders[b].Customer)
	})
}

func (x *index) ordersOf(product uint32) []uint32 {
	return x.orders[x.starts[product]:x.starts[product+1]]
}

// sameVoter reports whether orders[i] is by the customer of the order before it, and customers count once.
func (x *index) sameVoter(orders []uint32, i int) bool {
	if !x.byCustomer || i == 0 {
		return false
	}
	customer := x.set.Orders[orders[i]].Customer
	return customer != 0 && customer == x.set.Orders[orders[i-1]].Customer
}

// countVoters counts orders, or customers if those count once and their orders are together.
func (x *index) countVoters(orders []uint32) float64 {
	var voters float64
	for i := range orders {
		if !x.sameVoter(orders, i) {
			voters++
		}
	}
	return voters
}

// placesByID has each product's place in the byte order of the ids.
func placesByID(set *basket.Set) []uint32 {
	sorted := make([]uint32, set.Products.Len())
	for product := range sorted {
		sorted[product] = uint32(product)
	}
	slices.SortFunc(sorted, func(a, b uint32) int { return strings.Compare(set.Products.At(a), set.Products.At(b)) })
	places := make([]uint32, len(sorted))
	for place, product := range sorted {
		places[product] = uint32(place)
	}
	return places
}
