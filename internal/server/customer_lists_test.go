package server

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/model"
	"recs/internal/lists/recommend"
)

const annsList = "/v1/customers/ann/recommendations"

// fakeCustomers are known by their ids.
type fakeCustomers map[string]recommend.Customer

func (c fakeCustomers) Customer(_ context.Context, id string) (recommend.Customer, error) {
	return c[id], nil
}

func apiThatKnowsAnn(t *testing.T) *testAPI {
	api := newAPI(t, withEverySecret())
	api.shop.customers = fakeCustomers{"ann": {Purchases: []model.Purchase{{ID: "MUG", Times: 3, Share: 0.75}}}}
	return api
}

func TestACustomersListTakesTheParametersOfEveryList(t *testing.T) {
	api := apiThatKnowsAnn(t)
	for parameters, want := range map[string][]string{
		"":                             {"MUG", "TEA", "POT", "MILK"},
		"?limit=1":                     {"MUG"},
		"?exclude_bought&exclude=MILK": {"TEA", "POT"},
		"?product=MUG&no_fallback":     {"TEA", "POT"},
	} {
		assert.Equal(t, want, api.listed(annsList+parameters, withSignatureOf("ann")), parameters)
	}
	requireProblem(t, http.StatusBadRequest, api.get(annsList+"?filter=cost=1", withSignatureOf("ann")))
	requireProblem(t, http.StatusBadRequest, api.get("/v1/customers/%20/recommendations", asAdmin))
}

func TestOnlyThePathNamesACustomer(t *testing.T) {
	api := apiThatKnowsAnn(t)
	bestSellers := []string{"MILK", "MUG", "TEA", "POT"}
	assert.Equal(t, bestSellers, api.listed("/v1/customers/bob/recommendations?id=ann", withSignatureOf("bob")))
	requireProblem(t, http.StatusBadRequest, api.get("/v1/recommendations?customer=ann&id=ann", asStorefront))
}

func TestACustomersListIsKeptNowhereAndTellsOfNoSales(t *testing.T) {
	api := apiThatKnowsAnn(t)
	assert.Contains(t, api.get(annsList+"?explain", asAdmin).Body.String(), "has bought it in 3 orders")

	reply := api.get(annsList+"?explain", withSignatureOf("ann"))
	assert.Equal(t, "no-store", reply.Header().Get("Cache-Control"))
	assert.Contains(t, reply.Body.String(), recommend.BoughtBefore)
	assert.NotRegexp(t, "count|score|why", reply.Body.String())

	api.shop.customers = nil
	assert.NotContains(t, api.get(annsList+"?explain", asAdmin).Body.String(), recommend.BoughtBefore)
}
