package learn

import (
	"recs/internal/lists/model"
	"recs/internal/lists/rank"
	"recs/internal/lists/recall"
)

// knob is one setting of a method, and the values to try for it besides none.
type knob struct {
	values []float64
	// needsDates says that it does nothing for undated orders.
	needsDates bool
	turn       func(method *model.ProductMethod, value float64)
}

// knobs are tried one after the other, each with the best of those before.
func (t *trial) knobs() []knob {
	return []knob{
		{
			values: []float64{0.4, 0.8},
			turn:   func(m *model.ProductMethod, value float64) { m.Weighing.SizePenalty = value },
		},
		{
			values:     []float64{25, 75},
			needsDates: true,
			turn:       func(m *model.ProductMethod, value float64) { m.Weighing.HalfLifeDays = value },
		},
		{
			values: []float64{3, 15, 60},
			turn:   func(m *model.ProductMethod, value float64) { m.Prior = value * t.usualBasket(m.Weighing) },
		},
		{
			values:     []float64{0.15, 0.3, 0.5},
			needsDates: true,
			turn:       func(m *model.ProductMethod, value float64) { m.Trend = value },
		},
	}
}

// usualBasket is what the average earlier basket adds to the weights of all products together.
func (t *trial) usualBasket(weighing rank.Weighing) float64 {
	weighing.Today = t.today
	scales := weighing.Scales()
	var sum int64
	for _, number := range t.past.orders {
		order := t.past.set.Orders[number]
		sum += scales.Of(order) * int64(order.Size)
	}
	return rank.Significant(float64(sum) / rank.WholeBasket / float64(len(t.past.orders)))
}

// chooseForProducts takes the best method on the picking orders, if its gain on the judging ones is clear.
func (t *trial) chooseForProducts(choice *model.Choice) {
	var best model.ProductMethod
	plainLists := t.listsBy(best)
	bestLists := plainLists
	bestRecall := recall.Of(recallsByAnchor(plainLists, t.picking)).Mean
	for _, k := range t.knobs() {
		if k.needsDates && t.today == 0 {
			continue
		}
		before := best
		for _, value := range k.values {
			method := before
			k.turn(&method, value)
			lists := t.listsBy(method)
			if mean := recall.Of(recallsByAnchor(lists, t.picking)).Mean; mean > bestRecall {
				best = method
				bestLists = lists
				bestRecall = mean
			}
		}
	}
	choice.ProductGain = gainOf(recallsByAnchor(bestLists, t.judging), recallsByAnchor(plainLists, t.judging))
	if choice.ProductGain.IsClear() {
		choice.Products = best
	}
}

func recallsByAnchor(lists rank.Table, orders []laterOrder) []float64 {
	var leaders []string
	leadersOf := func(id string) []string {
		leaders = appendLeaders(leaders[:0], lists[id])
		return leaders
	}
	recalls := make([]float64, len(orders))
	for i, order := range orders {
		recalls[i], _ = recall.ByAnchor(order.products, leadersOf)
	}
	return recalls
}

func appendLeaders(ids []string, list []rank.Entry) []string {
	for _, entry := range list[:min(len(list), recall.Depth)] {
		ids = append(ids, entry.ID)
	}
	return ids
}
