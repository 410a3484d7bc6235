package server

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/server/dashboard"
)

func TestAViewerReadsTheStaffsRoutesAndNoOthers(t *testing.T) {
	api := newAPI(t, withEverySecret())
	session := withCookie(cookieOf(t, api.post("/signin", "token="+viewerToken, asForm)))
	for _, credential := range []change{asViewer, session} {
		for pattern, who := range routeAccess {
			want := http.StatusForbidden
			if who == anyone || who == staff || who == storefront {
				want = http.StatusOK
				assert.True(t, strings.HasPrefix(pattern, "GET "), pattern)
			}
			assert.Equal(t, want, api.call(pattern, credential), pattern)
		}
	}
}

func TestAViewerHasNoWayToCustomersOwnData(t *testing.T) {
	options := withEverySecret()
	options.FacetIndices = []string{"accounts"}
	api := newAPI(t, options)
	targets := []string{
		"/v1/reports/customer-searches?",
		"/v1/facets?field=category&query=customer_id:ann",
		"/v1/facets?field=category&index=accounts",
	}
	for _, field := range []string{
		"customer", "customer_id", "+customer", "customer_id.keyword", "session", "session_id", "visitor", "visit",
		"search", "query_id", "order_id", "sample", "_id", "extra.user_email", "extra.customerId", "extra.IP",
	} {
		targets = append(targets,
			"/v1/reports/products?where=type=view&where="+field+"=ann",
			"/v1/reports/products?within="+field+"=ann",
			"/v1/facets?field=query&within="+field+"=ann",
			"/v1/reports/trend?by="+field,
			"/v1/facets?field=type&field="+field,
			"/v1/facets?field=category/shop/"+field,
			"/v1/facets?field=query&where="+field+"=ann",
			"/v1/facets?index=tea-orders&field="+field,
			"/v1/facets?index=tea-order-items&field=product_id&where="+field+"=ann",
		)
	}
	for _, target := range targets {
		// The admin's answer is then in the cache.
		assert.Equal(t, http.StatusOK, api.get(target, asAdmin).Code, target)
		assert.Equal(t, http.StatusForbidden, api.get(target, asViewer).Code, target)
		assert.Equal(t, http.StatusForbidden, api.get(strings.Replace(target, "?", "/csv?", 1), asViewer).Code, target)
	}
	assert.Equal(t, http.StatusForbidden, api.get("/v1/rules/preview?customer=ann", asViewer).Code)
}

func TestAViewerReadsWhatSinglesOutNobody(t *testing.T) {
	api := newAPI(t, withEverySecret())
	for _, target := range []string{
		"/v1/reports/searches?where=product=MUG&where=extra.device_type=phone",
		"/v1/reports/sales/csv?by=seller&where=currency=EUR",
		"/v1/reports/recommendations?by=source",
		"/v1/facets?field=category/shop",
		"/v1/facets?index=tea-products&field=name&query=mug",
	} {
		assert.Equal(t, http.StatusOK, api.get(target, asViewer).Code, target)
	}
	assert.Contains(t, api.get("/v1/recommendations?product=MUG&explain", asViewer).Body.String(), `"why"`)
}

func TestAViewersStatusNamesNoCustomer(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.shop.status.Settings.ExcludeCustomers = []string{"ann@example.com"}
	assert.NotContains(t, api.get("/v1/status", asViewer).Body.String(), "ann@")
	assert.Contains(t, api.get("/v1/status", asAdmin).Body.String(), "ann@")
}

func TestAViewersLayoutLacksThePanelsAboutCustomers(t *testing.T) {
	runs := dashboard.Panel{Kind: "runs"}
	options := withEverySecret()
	options.Pages = []dashboard.Page{
		{ID: "mixed", Panels: []dashboard.Panel{{Kind: "ranking", Report: "customer-searches"}, runs}},
		{ID: "people", Panels: []dashboard.Panel{{Kind: "facet", Field: "session"}}},
	}
	api := newAPI(t, options)
	shown := decode[Layout](t, api.get("/v1/dashboard", asViewer))
	assert.True(t, shown.Viewer)
	assert.Equal(t, []dashboard.Page{{ID: "mixed", Panels: []dashboard.Panel{runs}}}, shown.Pages)
	assert.Equal(t, options.Pages, decode[Layout](t, api.get("/v1/dashboard", asAdmin)).Pages)
}
