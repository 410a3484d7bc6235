package server

import (
	"net/http"

	"github.com/rs/cors"
)

// preflightSeconds is how long a browser may keep the answer to a preflight request.
const preflightSeconds = 7200

// newHandler is the whole API.
func newHandler(options Options, shop features) http.Handler {
	keys := credentialsOf(options)
	measured := newMetrics(shop.collector, shop.eventCounters, shop.status)
	reports := newReportCache(shop.analytics)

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
		reportHandlers{reports: reports},
		facetHandlers{facets: reports, names: shop.names, otherIndices: options.FacetIndices},
		productHandlers{lists: shop.lists, catalog: shop.catalog},
		ruleHandlers{lists: shop.lists, book: shop.rules},
		healthHandlers{lists: shop.lists, collector: shop.collector, status: shop.status},
		dashboardHandlers{keys: keys, layout: Layout{Prefix: shop.names.Prefix, Pages: options.Pages}},
		measured,
	} {
		group.addRoutes(r)
	}
	return allowOrigins(options.Origins, r)
}

// handlers are those of one part of the API.
type handlers interface {
	addRoutes(r *router)
}

// allowOrigins lets other sites' pages read replies. It allows them no credentials, so none can use the cookie.
func allowOrigins(origins []string, next http.Handler) http.Handler {
	if len(origins) == 0 {
		return next
	}
	policy := cors.New(cors.Options{
		AllowedOrigins: origins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost},
		MaxAge:         preflightSeconds,
	})
	return policy.Handler(next)
}
