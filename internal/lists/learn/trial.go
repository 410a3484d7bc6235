package learn

import (
	"slices"

	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/model"
	"recs/internal/lists/rank"
	"recs/internal/lists/recall"
)

const (
	// leastToJudge is the number of later orders with a pair below which an interval cannot be trusted.
	leastToJudge = 100
	// mostLater bounds the later orders with a pair, and those of one product.
	mostLater = 4000
)

// laterOrder is one that the methods have not seen.
type laterOrder struct {
	customer basket.Customer
	// products are shuffled, and have no charges.
	products []string
}

// trial makes lists from the earlier orders of a sample, and measures them on the later ones.
type trial struct {
	past    sample
	options rank.Options
	offer   *assortment.Offer
	today   int64
	sold    map[string]rank.Sold

	// picking and judging are the two halves of the later orders that have a pair.
	picking, judging []laterOrder
	// singles are the later orders of one product by customers who have ordered before.
	singles   []laterOrder
	purchases map[basket.Customer][]model.Purchase

	// anchors are the products whose lists are needed, and tables has those lists for each weighing so far.
	anchors map[string]bool
	tables  map[rank.Weighing]rank.Table
}

func newTrial(latest sample, options rank.Options, offer *assortment.Offer) *trial {
	cut := len(latest.orders) * 9 / 10
	t := &trial{
		past:      sample{set: latest.set, orders: latest.orders[:cut]},
		options:   options,
		offer:     offer,
		purchases: make(map[basket.Customer][]model.Purchase),
		anchors:   make(map[string]bool),
		tables:    make(map[rank.Weighing]rank.Table),
	}
	t.today = t.past.today()
	t.sold = rank.SoldIn(t.past.set, t.past.orders, t.today)
	earlier := latest.set.ByCustomer(t.past.orders)
	for _, number := range latest.orders[cut:] {
		order := t.laterOrder(number)
		isKnown := earlier[order.customer] != nil
		if t.take(order, isKnown) && isKnown && t.purchases[order.customer] == nil {
			t.notePurchases(order.customer, model.PurchasesOf(latest.set, earlier[order.customer]))
		}
	}
	return t
}

func (t *trial) laterOrder(number uint32) laterOrder {
	set := t.past.set
	products := slices.DeleteFunc(set.AppendIDs(nil, set.Basket(number)), t.offer.Excluded)
	recall.Shuffle(set.OrderIDs.At(number), products)
	return laterOrder{customer: set.Orders[number].Customer, products: products}
}

// take reports whether a later order is of use.
func (t *trial) take(order laterOrder, isKnown bool) bool {
	switch {
	case len(order.products) == 1 && isKnown && len(t.singles) < mostLater:
		t.singles = append(t.singles, order)
	case len(order.products) < 2 || len(t.picking)+len(t.judging) == mostLater:
		return false
	case len(t.picking) <= len(t.judging):
		t.picking = append(t.picking, order)
	default:
		t.judging = append(t.judging, order)
	}
	for _, id := range order.products {
		t.anchors[id] = true
	}
	return true
}

func (t *trial) notePurchases(customer basket.Customer, purchases []model.Purchase) {
	t.purchases[customer] = purchases
	for _, purchase := range purchases[:min(len(purchases), model.HabitsAsked)] {
		t.anchors[purchase.ID] = true
	}
}

// listsBy must not be changed.
func (t *trial) listsBy(method model.ProductMethod) rank.Table {
	weighing := method.Weighing
	weighing.Today = t.today
	if t.tables[weighing] == nil {
		shape := rank.Shape{Length: model.Neighbours, Visibility: t.offer, Weighing: weighing, Only: t.anchors}
		t.tables[weighing] = rank.Lists(t.past.set, t.past.orders, t.options, shape)
	}
	if method.IsPlain() {
		return t.tables[weighing]
	}
	lists := make(rank.Table, len(t.tables[weighing]))
	for id, list := range t.tables[weighing] {
		lists[id] = slices.Clone(list)
	}
	standings := method.Standings(t.sold)
	rescore(lists, method, func(id string) model.Standing { return standings[id] })
	return lists
}

// gainOf compares two methods' recalls, order by order.
func gainOf(recalls, plain []float64) *model.Gain {
	gain := recall.GainOf(recalls, plain)
	return &model.Gain{
		Orders: len(plain),
		Plain:  recall.Of(plain).Mean,
		Mean:   gain.Mean,
		Low:    gain.Low,
		High:   gain.High,
	}
}
