package evaluate

import (
	"context"

	"recs/internal/lists/recall"
)

// Row is how one way of making products' lists did.
type Row struct {
	Score
	HitRate     float64 `json:"hit_rate"`
	HitRateLow  float64 `json:"hit_rate_low"`
	HitRateHigh float64 `json:"hit_rate_high"`
	// Coverage is the share of products that are in some list.
	Coverage float64 `json:"coverage"`
	// Popularity is the share of baskets that hold the average entry.
	Popularity float64 `json:"popularity"`
}

func listsOfProducts(ctx context.Context, products []string, from lister) (map[string][]string, error) {
	lists := make(map[string][]string, len(products))
	for _, id := range products {
		list, err := from.list(ctx, question{cart: []string{id}})
		if err != nil {
			return nil, err
		}
		lists[id] = list
	}
	return lists, ctx.Err()
}

// score gives each later order with a pair its recall and its hit rate.
func (s *split) score(lists map[string][]string) (recalls, hits []float64) {
	for _, products := range s.pairs {
		found, hit := recall.ByAnchor(products, func(id string) []string { return lists[id] })
		recalls = append(recalls, found)
		hits = append(hits, hit)
	}
	return recalls, hits
}

func (s *split) row(name string, lists map[string][]string, plain []float64) Row {
	recalls, hits := s.score(lists)
	hitRate := recall.Of(hits)
	shown := make(map[string]bool)
	var entries, shares float64
	for _, list := range lists {
		for _, id := range list {
			shown[id] = true
			entries++
			shares += s.share[id]
		}
	}
	return Row{
		Score:       scoreOf(name, recalls, plain),
		HitRate:     hitRate.Mean,
		HitRateLow:  hitRate.Low,
		HitRateHigh: hitRate.High,
		Coverage:    recall.Round(float64(len(shown)) / float64(max(len(lists), 1))),
		Popularity:  recall.Round(shares / max(entries, 1)),
	}
}
