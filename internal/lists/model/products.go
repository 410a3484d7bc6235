package model

import (
	"math"
	"slices"

	"recs/internal/lists/rank"
)

// ProductMethod ranks a product's partners. The zero value is plain counts.
type ProductMethod struct {
	Weighing rank.Weighing `json:"weighing"`
	// Trend multiplies a partner's weight by its share of recent sales over its share of all sales, to this power.
	Trend float64 `json:"trend"`
	// Prior adds to it so many baskets of the shop's recent sales, which orders thin lists and ties.
	Prior float64 `json:"prior"`
}

// IsPlain reports whether a score is simply the count.
func (m ProductMethod) IsPlain() bool {
	return m.Weighing.IsPlain() && m.Trend == 0 && m.Prior == 0
}

// Standing is what a product's own sales do to its score in any list. The zero value does nothing.
type Standing struct {
	// Rise is the share by which its weight grows, and Head what is then added.
	Rise, Head float64
}

// Standings works out that of each product that has sold.
func (m ProductMethod) Standings(sold map[string]rank.Sold) map[string]Standing {
	if m.Trend == 0 && m.Prior == 0 {
		return nil
	}
	total := totalOf(sold)
	standings := make(map[string]Standing, len(sold))
	for id, own := range sold {
		recentShare := own.Lately() / total.Lately()
		// One made-up basket on either side keeps a product with few sales near 1.
		ratio := (recentShare*float64(total.All) + 1) / float64(own.All+1)
		standings[id] = Standing{Rise: rounded(math.Pow(ratio, m.Trend) - 1), Head: rounded(m.Prior * recentShare)}
	}
	return standings
}

func totalOf(sold map[string]rank.Sold) rank.Sold {
	var total rank.Sold
	for _, own := range sold {
		total.All += own.All
		for span, baskets := range own.Within {
			total.Within[span] += baskets
		}
	}
	return total
}

// rounded keeps what is stored short.
func rounded(value float64) float64 {
	return math.Round(value*1e5) / 1e5
}

// Rescore ranks, in place, a list whose scores are the weights that an engine gave under the method's weighing.
func (m ProductMethod) Rescore(list []rank.Entry, standingOf func(id string) Standing) {
	for i := range list {
		entry := &list[i]
		if !m.Weighing.IsPlain() {
			entry.Weight = rank.Significant(entry.Score)
		}
		standing := standingOf(entry.ID)
		entry.Score = rank.Significant(entry.Score*(1+standing.Rise) + standing.Head)
	}
	slices.SortFunc(list, rank.Compare)
}
