package store

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/rank"
)

// ListsPage keeps a page of whole lists to a few megabytes.
const ListsPage = 2500

// ReadLists reads the lists of some products from an index of lists, or of all if ids is nil.
func (s Store) ReadLists(ctx context.Context, index string, ids []string) (rank.Table, error) {
	lists := make(rank.Table)
	read := func(hit *cluster.Hit) {
		lists[strings.Clone(hit.ID)] = rank.ParseList(gjson.Get(hit.Source, "recommendation_ids"))
	}
	if ids == nil {
		return lists, s.Scan(ctx, index, cluster.Search{Size: ListsPage}, func(hit *cluster.Hit) error { read(hit); return nil })
	}
	for some := range slices.Chunk(ids, ListsPage) {
		hits, err := s.Get(ctx, cluster.Refs(index, some)...)
		if err != nil {
			return nil, err
		}
		for _, hit := range hits {
			if hit != nil {
				read(hit)
			}
		}
	}
	return lists, nil
}
