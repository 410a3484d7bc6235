package model

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"recs/internal/lists/rank"
)

const (
	// HabitsAsked is the number of a customer's purchases whose partners are candidates where there is no cart.
	HabitsAsked = 20
	// bestSellersOffered are candidates where there is no cart, if there are leastToCompete others.
	// Fewer are better joined by their own sellers' and categories' products.
	bestSellersOffered = 30
	leastToCompete     = 10

	// madeUpBaskets keep a product that has sold twice from being sure of its partners.
	madeUpBaskets = 10
	// noPull stands for how strongly a cart leads to what was never bought with it.
	noPull = 1e-3
	// usualShare is subtracted from the logarithm of a share, so that the features are near 0.
	usualShare = 1e-3
	// leastRepeat stands in for the shop's rate where only the customer has bought a product again.
	leastRepeat = 0.1
)

// Anchor is a product that leads to its partners.
type Anchor struct {
	ID       string
	Partners []rank.Entry
	// Weight is 1 for a product in the cart.
	Weight float64
}

// Question is all that is known of a shopper.
type Question struct {
	Cart []Anchor
	// Hints are products that they have viewed, or habitually buy. Unlike the cart's, these may be offered.
	Hints     []Anchor
	Purchases []Purchase
	// OnlyNew leaves out all that they have bought.
	OnlyNew bool
}

// Candidate is a product that may answer a question.
type Candidate struct {
	ID string
	// Count is the greatest number of baskets that it shares with one anchor, and With is that anchor, or nil.
	Count int64
	With  *Anchor
	// Purchase is nil unless the customer has bought it.
	Purchase *Purchase
	Score    float64

	pull    float64
	product *product
}

// product is what a Scorer knows of one.
type product struct {
	baskets      float64
	lately, ever float64
	repeat       float64
	// number counts the products that have sold, from 0.
	number int
}

// Scorer finds and describes the candidates for questions. It is safe for concurrent use.
type Scorer struct {
	products    map[string]*product
	unsold      product
	bestSellers []string
	today       int64
	// gatherings are reused, since making one costs more than using it.
	gatherings sync.Pool
}

// Shop is what a Scorer is made from.
type Shop struct {
	Sold map[string]rank.Sold
	// Repeats has, for each product that is bought again, the share of its returning buyers who do.
	Repeats map[string]float64
	Today   int64
	Hidden  func(id string) bool
}

// NewScorer looks at every product.
func NewScorer(shop Shop) *Scorer {
	total := totalOf(shop.Sold)
	describe := func(own rank.Sold) product {
		return product{
			baskets: float64(own.All),
			lately:  math.Log((own.Lately() + 0.5) / (total.Lately() + 1) / usualShare),
			ever:    math.Log((float64(own.All) + madeUpBaskets) / float64(total.All+madeUpBaskets) / usualShare),
		}
	}
	s := &Scorer{products: make(map[string]*product, len(shop.Sold)), unsold: describe(rank.Sold{}), today: shop.Today}
	s.gatherings.New = func() any { return newGathering(s) }
	var shown []rank.Entry
	for id, own := range shop.Sold {
		described := describe(own)
		described.repeat = shop.Repeats[id]
		described.number = len(s.products)
		s.products[id] = &described
		if !shop.Hidden(id) {
			shown = append(shown, rank.Entry{ID: id, Score: described.lately})
		}
	}
	slices.SortFunc(shown, rank.Compare)
	for _, entry := range shown[:min(len(shown), bestSellersOffered)] {
		s.bestSellers = append(s.bestSellers, entry.ID)
	}
	return s
}

func (s *Scorer) productOf(id string) *product {
	return cmp.Or(s.products[id], &s.unsold)
}

// IsBoughtAgain reports whether a customer's purchase is of the kind that they may want once more.
func (s *Scorer) IsBoughtAgain(purchase *Purchase) bool {
	return purchase.Times > 1 && !purchase.InOneDay || s.productOf(purchase.ID).repeat > 0
}

// Candidates are not yet scored. They point into the question.
func (s *Scorer) Candidates(q *Question) []Candidate {
	g := s.gatherings.Get().(*gathering)
	defer s.gatherings.Put(g)
	for _, anchor := range q.Cart {
		g.ruleOut(anchor.ID)
	}
	for i := range q.Purchases {
		purchase := &q.Purchases[i]
		if q.OnlyNew || !s.IsBoughtAgain(purchase) {
			g.ruleOut(purchase.ID)
		} else if candidate := g.of(purchase.ID); candidate != nil {
			candidate.Purchase = purchase
		}
	}
	for i := range q.Cart {
		s.addPartners(g, &q.Cart[i])
	}
	for i := range q.Hints {
		s.addPartners(g, &q.Hints[i])
	}
	if len(q.Cart) == 0 && len(g.candidates) >= leastToCompete {
		for _, id := range s.bestSellers {
			g.of(id)
		}
	}
	return g.finish()
}

// addPartners pulls each partner by the share of the anchor's baskets that hold it. That share is small for all the
// partners of a staple. Its power of 1.5 lets one telling product outweigh many that say little.
func (s *Scorer) addPartners(g *gathering, anchor *Anchor) {
	var counts, weights float64
	for i := range anchor.Partners {
		counts += float64(anchor.Partners[i].Count)
		weights += anchor.Partners[i].WeightOrCount()
	}
	// The anchor's own baskets are taken to weigh as those with its partners do.
	ownWeight := (s.productOf(anchor.ID).baskets + madeUpBaskets) * weights / counts
	for i := range anchor.Partners {
		partner := &anchor.Partners[i]
		candidate := g.of(partner.ID)
		if candidate == nil {
			continue
		}
		share := partner.WeightOrCount() / ownWeight
		candidate.pull += anchor.Weight * share * math.Sqrt(share)
		if partner.Count > candidate.Count {
			candidate.Count = partner.Count
			candidate.With = anchor
		}
	}
}

// Features describe a candidate.
func (s *Scorer) Features(c *Candidate) Features {
	f := Features{together: math.Log(c.pull + noPull), lately: c.product.lately, ever: c.product.ever}
	if c.Purchase == nil {
		return f
	}
	f[bought] = 1
	f[boughtShare] = math.Log(c.Purchase.Share + 0.01)
	f[boughtTimes] = math.Log(float64(c.Purchase.Times))
	if c.Purchase.Last != 0 {
		f[boughtAge] = math.Log1p(float64(max(s.today-c.Purchase.Last, 0)) / float64(7*rank.Day))
	}
	f[boughtAgain] = math.Log(cmp.Or(c.product.repeat, leastRepeat))
	f[boughtTogether] = f[together]
	f[boughtLately] = f[lately]
	return f
}

// Best scores candidates and yields them, the best first. It reorders them.
func (s *Scorer) Best(candidates []Candidate, blend *Blend) func(yield func(*Candidate) bool) {
	for i := range candidates {
		features := s.Features(&candidates[i])
		candidates[i].Score = blend.Score(&features)
	}
	return func(yield func(*Candidate) bool) {
		// Most lists need only a few, so those are picked one by one before the rest are sorted.
		const picked = 16
		for i := range candidates {
			if i < picked {
				bringBestFirst(candidates[i:])
			} else if i == picked {
				slices.SortFunc(candidates[i:], func(a, b Candidate) int { return compare(&a, &b) })
			}
			if !yield(&candidates[i]) {
				return
			}
		}
	}
}

func bringBestFirst(candidates []Candidate) {
	best := 0
	for i := range candidates {
		if candidates[i].Score >= candidates[best].Score && compare(&candidates[i], &candidates[best]) < 0 {
			best = i
		}
	}
	candidates[0], candidates[best] = candidates[best], candidates[0]
}

func compare(a, b *Candidate) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return strings.Compare(a.ID, b.ID)
}
