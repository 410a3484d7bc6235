package pivots

import (
	"cmp"
	"context"
	"strings"

	"recs/internal/cluster"
	"recs/internal/lists/live"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

const (
	// mostTouched lists are ranked one by one in about the time that the second pivot takes for all.
	mostTouched = 300
	// productsForEach keeps a small shop, whose pivot is quick, on that.
	productsForEach = 20
)

func isFew(touched map[string]bool, products int) bool {
	return touched != nil && len(touched) <= min(mostTouched, products/productsForEach)
}

// Touched has the only products whose orders differ from those that were last ranked, or is nil if that is unknown.
// The first pivot overwrites orders between syncs too, so the lines must tell, which they do if all were only added.
func (e *Engine) Touched(ctx context.Context) (map[string]bool, error) {
	var unknown map[string]bool
	lines := e.config.Lines
	if e.regroupedOld {
		return unknown, nil
	}
	older, _, err := lines.Totals(ctx, storage.Stamped(1, e.config.Watermark))
	if err != nil || !older.Equal(e.config.Grouped) {
		return unknown, err
	}
	newer := storage.Stamped(e.config.Watermark, 0)
	added, err := lines.Count(ctx, newer)
	if err != nil || added == 0 || added > cluster.MaxTerms {
		return unknown, err
	}
	orders, err := lines.Values(ctx, storage.LineOrder, newer)
	if err != nil {
		return nil, err
	}
	touched := make(map[string]bool)
	for some := range cluster.TermChunks(orders) {
		err := lines.Each(ctx, cluster.Terms(storage.LineOrder, some), func(line *storage.StoredLine) {
			touched[strings.Clone(cmp.Or(e.config.Parents[line.Product], line.Product))] = true
		})
		if err != nil {
			return nil, err
		}
	}
	return touched, nil
}

// rankEach has the cluster rank the partners of the products that are asked for, each by a search of its own.
func (e *Engine) rankEach(ctx context.Context, request rank.Request) (rank.Table, error) {
	lists := make(rank.Table)
	for product := range request.Only {
		list, err := live.List(ctx, e.config.Orders, request, product)
		if err != nil {
			return nil, err
		}
		if len(list) > 0 {
			lists[product] = list
		}
	}
	return lists, nil
}
