// Package report answers questions about searches, the catalogue and sales, exactly.
package report

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
	"recs/internal/store"
)

// Definition declares a report. Most count one field's values in one source; the rest bring their own rows.
type Definition struct {
	Name  string `json:"name"`
	About string `json:"about"`
	// Key is what a row's key is, and Counts what its count counts.
	Key    string `json:"key"`
	Counts string `json:"counts"`
	// Drill is the field on which a row's key can be a condition.
	Drill string `json:"drill,omitempty"`
	// Takes are the options that shape this report. It refuses the others.
	Takes []Option `json:"takes"`

	source source
	field  string
	// inKeyOrder suits a distribution, where the commonest first would not.
	inKeyOrder bool
	rows       func(ctx context.Context, q *query) (rows []Row, total int64, err error)
}

// source is the documents that a report counts.
type source struct {
	index func(store.Store) string
	only  cluster.Query
	// searches have clicks beside their counts.
	searches bool
}

func searches(only cluster.Query) source { return source{store.Store.Searches, only, true} }

var (
	allSearches = searches(cluster.Query{})
	views       = source{index: store.Store.Events, only: storage.Views()}
	clicked     = cluster.Range("clicks", cluster.Bounds{From: 1})
)

// Overview is the one report that has figures and no rows, and Trend the one whose rows are times.
const (
	Overview = "overview"
	Trend    = "trend"
)

// Definitions are all the reports.
var Definitions = []Definition{
	{Name: Overview, About: "Events, visits, customers, searches, and the four rates"},
	{
		Name: "searches", About: "The commonest queries",
		Key: "query", Counts: "searches", Drill: "query", Takes: limitOnly,
		source: allSearches, field: "text",
	},
	{
		Name: "zero-results", About: "Queries that found nothing",
		Key: "query", Counts: "searches", Drill: "query", Takes: limitOnly,
		source: searches(cluster.Term("zero_results", true)), field: "text",
	},
	{
		Name: "no-clicks", About: "Queries after which nothing was clicked",
		Key: "query", Counts: "searches", Drill: "query", Takes: limitOnly,
		source: searches(cluster.Not(clicked)), field: "text",
	},
	{
		Name: "pagination", About: "The deepest page that searches reached",
		Key: "page", Counts: "searches", Drill: "page", Takes: limitOnly,
		source: allSearches, field: "last_page", inKeyOrder: true,
	},
	{
		Name: "positions", About: "Searches with a click at each position",
		Key: "position", Counts: "searches", Drill: "position", Takes: limitOnly,
		source: allSearches, field: "position", inKeyOrder: true, rows: positionRows,
	},
	{
		Name: "filters", About: "The filters that searches used",
		Key: "filter", Counts: "searches", Drill: "filters", Takes: limitOnly,
		source: allSearches, field: "filters",
	},
	{
		Name: "sorting", About: "The sort orders that searches used",
		Key: "sort", Counts: "searches", Drill: "sort", Takes: limitOnly,
		source: allSearches, field: "sort",
	},
	{
		Name: "products", About: "The most viewed products",
		Key: "product", Counts: "views", Drill: "product_id", Takes: limitOnly,
		source: views, field: "product_id",
	},
	{
		Name: "favourites", About: "The products most often made a favourite",
		Key: "product", Counts: "favourites", Drill: "product_id", Takes: limitOnly,
		source: source{index: store.Store.Events, only: cluster.Term("type", event.Favourite)}, field: "product_id",
	},
	{
		Name: "categories", About: "The most viewed categories",
		Key: "category", Counts: "views", Drill: "category", Takes: limitOnly,
		source: views, field: "category",
	},
	{
		Name: "families", About: "The most viewed families of categories",
		Key: "family", Counts: "views", Drill: "family", Takes: limitOnly,
		source: views, rows: familyRows,
	},
	{
		Name: "shops", About: "The most viewed shops",
		Key: "shop", Counts: "views", Drill: "shop", Takes: limitOnly,
		source: views, field: "shop",
	},
	{
		Name:  "customer-searches",
		About: "Who searches most, and for what; with --where customer=ID, that customer's queries",
		Key:   "customer", Counts: "searches", Drill: "customer_id", Takes: limitOnly,
		source: allSearches, rows: customerRows,
	},
	{
		Name: "sales", About: "Orders, units and revenue, by currency",
		Key: "currency", Counts: "orders", Takes: limitOnly,
		rows: salesRows,
	},
	{
		Name: Trend, About: "Events, visits, searches, clicks and views over time",
		Key: "time", Counts: "events", Takes: []Option{OptionInterval, OptionBy},
	},
}
