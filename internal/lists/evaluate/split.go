package evaluate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"recs/internal/lists/basket"
	"recs/internal/lists/model"
	"recs/internal/lists/offline"
	"recs/internal/lists/recall"
	"recs/internal/lists/settings"
)

// ErrTooFewOrders means that there is nothing to test on.
var ErrTooFewOrders = errors.New("there is not enough data to evaluate")

// split is earlier orders to learn from, and those that came after.
type split struct {
	train *offline.Shop
	at    time.Time
	// later are all that count, and pairs the products of those that have two or more.
	later []laterOrder
	pairs [][]string
	// share is the share of the earlier baskets that holds each product.
	share map[string]float64
	// purchases are the earlier ones of each customer who has a later order.
	purchases map[basket.Customer][]model.Purchase
}

// laterOrder has its products shuffled, and no charges.
type laterOrder struct {
	customer basket.Customer
	products []string
}

// newSplit cuts a shop's orders at nine tenths, by time, or by position where they have none.
func newSplit(load offline.Loader, shop *offline.Shop, chosen settings.Settings) (*split, error) {
	set := shop.Set
	orders := inSequence(set)
	cut := len(orders) * 9 / 10
	isEarly := make([]bool, len(orders))
	for _, number := range orders[:cut] {
		isEarly[number] = true
	}

	unlimited := chosen.Options
	unlimited.WindowDays = 0
	counts := make([]bool, len(orders))
	for _, number := range unlimited.Counted(set, time.Time{}) {
		counts[number] = true
	}
	isLeftOut := func(number uint32) bool { return !counts[number] }
	earlier := slices.DeleteFunc(slices.Clone(orders[:cut]), isLeftOut)
	later := slices.DeleteFunc(slices.Clone(orders[cut:]), isLeftOut)

	s := &split{share: sharesIn(set, earlier, cut), purchases: make(map[basket.Customer][]model.Purchase)}
	s.takeLater(set, later, shop.Products.Offer(chosen.Choices()).Excluded)
	if cut == 0 || len(s.pairs) == 0 {
		return nil, fmt.Errorf("%w: none of the last tenth of the %d orders has two products; "+
			"import more history", ErrTooFewOrders, len(orders))
	}
	s.notePurchases(set, earlier)
	s.at = time.UnixMilli(set.Orders[orders[cut-1]].Time)

	var err error
	s.train, err = load(func(order string) bool {
		number, known := set.OrderIDs.Find(order)
		return known && isEarly[number]
	})
	return s, err
}

func inSequence(set *basket.Set) []uint32 {
	orders := make([]uint32, len(set.Orders))
	for number := range orders {
		orders[number] = uint32(number)
	}
	slices.SortStableFunc(orders, func(a, b uint32) int {
		if set.Orders[a].Time == set.Orders[b].Time && set.Orders[a].Time != 0 {
			return strings.Compare(set.OrderIDs.At(a), set.OrderIDs.At(b))
		}
		return cmp.Compare(set.Orders[a].Time, set.Orders[b].Time)
	})
	return orders
}

func sharesIn(set *basket.Set, orders []uint32, of int) map[string]float64 {
	shares := make(map[string]float64)
	for _, number := range orders {
		for _, product := range set.Basket(number) {
			shares[set.Products.At(product)] += 1 / float64(of)
		}
	}
	return shares
}

func (s *split) takeLater(set *basket.Set, orders []uint32, isExcluded func(id string) bool) {
	for _, number := range orders {
		products := slices.DeleteFunc(set.AppendIDs(nil, set.Basket(number)), isExcluded)
		recall.Shuffle(set.OrderIDs.At(number), products)
		if len(products) > 0 {
			s.later = append(s.later, laterOrder{customer: set.Orders[number].Customer, products: products})
		}
		if len(products) > 1 {
			s.pairs = append(s.pairs, products)
		}
	}
}

func (s *split) notePurchases(set *basket.Set, earlier []uint32) {
	byCustomer := set.ByCustomer(earlier)
	for _, order := range s.later {
		if own := byCustomer[order.customer]; own != nil && s.purchases[order.customer] == nil {
			s.purchases[order.customer] = model.PurchasesOf(set, own)
		}
	}
}
