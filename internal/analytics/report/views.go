package report

import (
	"context"
	"maps"
	"slices"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/events/rollup"
	"recs/internal/storage"
)

var productsReport = Definition{
	Name:   "products",
	About:  "The most viewed products",
	Key:    "product",
	Counts: "views",
	Drill:  storage.EventProduct,
	Takes:  limitOnly,
	answer: ranked(commonestOf(rollup.ViewedProducts)),
}

var favouritesReport = Definition{
	Name:   "favourites",
	About:  "The products most often made a favourite",
	Key:    "product",
	Counts: "favourites",
	Drill:  storage.EventProduct,
	Takes:  limitOnly,
	answer: ranked(commonestInEvents(storage.EventProduct, isFavourite)),
}

var categoriesReport = Definition{
	Name:   "categories",
	About:  "The most viewed categories",
	Key:    "category",
	Counts: "views",
	Drill:  storage.EventCategory,
	Takes:  limitOnly,
	answer: ranked(commonestOf(rollup.ViewedCategories)),
}

var shopsReport = Definition{
	Name:   "shops",
	About:  "The most viewed shops",
	Key:    "shop",
	Counts: "views",
	Drill:  storage.EventShop,
	Takes:  limitOnly,
	answer: ranked(commonestOf(rollup.ViewedShops)),
}

// isFavourite matches the events in which a product was made a favourite.
var isFavourite = cluster.Term(storage.EventType, event.Favourite)

// commonestInEvents ranks the values of a field among the selected events that match only.
func commonestInEvents(field string, only cluster.Query) rankFunc {
	return func(ctx context.Context, q *query) (ranking, error) {
		top := cluster.Top{Field: field, Limit: q.request.Limit, Include: q.onlyKeys, CountValues: q.request.CountRows}
		buckets, total, err := q.events.Top(ctx, cluster.Over{Query: q.selected(only)}, top)
		if err != nil {
			return ranking{}, err
		}
		rows := make([]Row, len(buckets))
		for i, bucket := range buckets {
			rows[i] = Row{Key: bucket.Key, Count: bucket.Count}
		}
		return ranking{rows: rows, total: total, values: cluster.ValuesAmong(buckets)}, nil
	}
}

// commonestOf ranks the values of a table that is rolled up. Its rows have no columns.
func commonestOf(table rollup.Table) rankFunc {
	return func(ctx context.Context, q *query) (ranking, error) {
		if q.onlyKeys != nil {
			tallies, err := q.rollups.Tallies(ctx, table, q.scope(), q.onlyKeys)
			return ranking{rows: rowsOfTallies(slices.Collect(maps.Values(tallies)))}, err
		}
		top, err := q.rollups.Top(ctx, table, q.scope(), q.request.Limit, q.request.CountRows)
		return ranking{rows: rowsOfTallies(top.Tallies), total: top.Total, values: top.Values}, err
	}
}

func rowsOfTallies(tallies []storage.Tally) []Row {
	rows := make([]Row, len(tallies))
	for i, tally := range tallies {
		rows[i] = Row{Key: tally.Key, Count: tally.Count}
	}
	return rows
}
