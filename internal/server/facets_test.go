package server

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/report"
	"recs/internal/storage"
)

func TestEveryParameterReachesTheFacets(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.get("/v1/facets?field=category/shop&field=type&query=tea&since=7d&exact=true&sample=500", asAdmin)
	assert.Equal(t, []facet.Request{{
		Scope:  report.Scope{Since: "7d"},
		Fields: []string{"category/shop", "type"},
		Query:  "tea",
		Exact:  true,
		Sample: 500,
		Limit:  facet.DefaultLimit,
	}}, api.shop.facetRequests)
}

func TestFacetsReadOnlyTheShopsIndicesAndThoseListed(t *testing.T) {
	options := withEverySecret()
	options.FacetIndices = []string{"reviews"}
	api := newAPI(t, options)
	own := storage.Names{Prefix: "tea"}
	other := storage.Names{Prefix: "coffee"}

	for _, path := range []string{"/v1/facets", "/v1/facets/csv"} {
		for _, index := range []string{other.Orders(), own.State(), "*", own.Orders() + "," + other.Orders()} {
			reply := api.get(path, asAdmin, withParameter("index", index))
			assert.Contains(t, requireProblem(t, http.StatusBadRequest, reply), "facet-indices")
		}
	}
	assert.Empty(t, api.shop.facetRequests)

	for _, index := range []string{"", own.Orders(), "reviews"} {
		assert.Equal(t, http.StatusOK, api.get("/v1/facets", asAdmin, withParameter("index", index)).Code, index)
	}
}

func TestFacetsDownloadAsCSV(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.shop.facets.Facets = map[string][]facet.Value{"type": {{Key: "view", Name: "View", Count: 4}}}
	reply := api.get("/v1/facets/csv?field=type", asAdmin)
	assert.Equal(t, `attachment; filename="facets.csv"`, reply.Header().Get("Content-Disposition"))
	assert.Contains(t, reply.Body.String(), "type,view,View,4")
}
