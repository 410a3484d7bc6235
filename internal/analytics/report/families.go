package report

import (
	"context"
	"maps"
	"slices"

	"recs/internal/analytics/names"
	"recs/internal/cluster"
	"recs/internal/storage"
)

var familiesReport = Definition{
	Name:   "families",
	About:  "The most viewed families of categories",
	Key:    "family",
	Counts: "views",
	Drill:  names.Family,
	Takes:  limitOnly,
	answer: ranked(rankFamilies),
}

func rankFamilies(ctx context.Context, q *query) (ranking, error) {
	categories, err := q.names.All(ctx, storage.CategoryLabel)
	if err != nil {
		return ranking{}, err
	}
	over := cluster.Over{Query: q.selected(storage.Views())}
	var views []cluster.Bucket
	// One search does for all but the very largest trees of categories.
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(categories)), cluster.MaxTop) {
		top := cluster.Top{Field: storage.EventCategory, Limit: len(ids), Include: ids}
		buckets, _, err := q.events.Top(ctx, over, top)
		if err != nil {
			return ranking{}, err
		}
		views = append(views, buckets...)
	}
	return sumByFamily(views, categories), nil
}

// sumByFamily adds up the views of categories. Those of a category with no family count only in the total.
func sumByFamily(views []cluster.Bucket, categories names.Entries) ranking {
	counts := make(map[string]int64)
	for _, category := range views {
		counts[categories[category.Key].Family] += category.Count
	}
	var rows []Row
	for family, count := range counts {
		rows = append(rows, Row{Key: family, Count: count})
	}
	families := rankByCount(rows)
	families.rows = slices.DeleteFunc(families.rows, func(row Row) bool { return row.Key == "" })
	return families
}
