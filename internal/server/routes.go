package server

import "net/http"

// newHandler is the whole API.
func newHandler(options Options, shop features) http.Handler {
	keys := credentialsOf(options, shop.names.Prefix, shop.signedOut)
	measured := newMetrics(shop.collector, shop.eventCounters, shop.status)
	reports := newReportCache(shop.analytics)
	guarded := viewerGuard{reports: reports, facets: reports, names: shop.names}

	r := newRouter(keys, measured, options.Version)
	for _, group := range []handlers{
		&listHandlers{
			keys:          keys,
			lists:         shop.lists,
			replies:       shop.replies,
			publicFilters: options.StorefrontFilters,
			publicFields:  options.StorefrontFields,
			holdout:       options.Holdout,
		},
		newEventHandlers(keys, shop.collector),
		customerHandlers{history: shop.history, reports: reports},
		reportHandlers{reports: guarded},
		facetHandlers{facets: guarded, names: shop.names, otherIndices: options.FacetIndices},
		productHandlers{lists: shop.lists, catalog: shop.catalog},
		ruleHandlers{lists: shop.lists, book: shop.rules},
		healthHandlers{lists: shop.lists, collector: shop.collector, status: shop.status},
		dashboardHandlers{keys: keys, layout: Layout{Prefix: shop.names.Prefix, Pages: options.Pages}},
		measured,
	} {
		group.addRoutes(r)
	}
	if options.SampleStorefront != nil {
		r.mount(anyone, "GET /shop/", func(w http.ResponseWriter, request *http.Request) error {
			options.SampleStorefront.ServeHTTP(w, request)
			return nil
		})
	}
	return allowOrigins(options, r)
}

// handlers are those of one part of the API.
type handlers interface {
	addRoutes(r *router)
}
