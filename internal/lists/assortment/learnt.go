package assortment

import (
	"recs/internal/lists/model"
	"recs/internal/lists/rank"
)

// SetSold replaces every product's counts of baskets, whose spans end today.
func (a *Assortment) SetSold(sold map[string]rank.Sold, today int64) {
	a.Today = today
	for _, item := range a.Items {
		item.Sold = rank.Sold{}
	}
	for id, own := range sold {
		a.item(id).Sold = own
	}
}

// SetStandings replaces those of all products.
func (a *Assortment) SetStandings(standings map[string]model.Standing) {
	for id, item := range a.Items {
		item.Standing = standings[id]
	}
}

// StandingOf is zero for a product that had not sold when the model was renewed.
func (a *Assortment) StandingOf(id string) model.Standing {
	if item := a.Items[id]; item != nil {
		return item.Standing
	}
	return model.Standing{}
}

// SetRepeats replaces every product's Repeat.
func (a *Assortment) SetRepeats(repeats map[string]float64) {
	for _, item := range a.Items {
		item.Repeat = 0
	}
	for id, rate := range repeats {
		a.item(id).Repeat = rate
	}
}

// Scorer looks at every product.
func (o *Offer) Scorer() *model.Scorer {
	shop := model.Shop{
		Sold:    make(map[string]rank.Sold),
		Repeats: make(map[string]float64),
		Today:   o.Today,
		Hidden:  o.Hidden,
	}
	for id, item := range o.Items {
		if item.Sold.All > 0 {
			shop.Sold[id] = item.Sold
		}
		if item.Repeat > 0 {
			shop.Repeats[id] = item.Repeat
		}
	}
	return model.NewScorer(shop)
}
