package server

import (
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/holdout"
)

func holdingOut(t *testing.T, share holdout.Percent) *testAPI {
	t.Helper()
	options := withEverySecret()
	options.Holdout = share
	return newAPI(t, options)
}

func TestTheVisitorIsCutFromAQuery(t *testing.T) {
	for query, want := range map[string]struct{ visitor, rest string }{
		"product=A":                          {rest: "product=A"},
		"product=A&visitor=v1":               {visitor: "v1", rest: "product=A"},
		"visitor=a%2Fb&product=A&limit=2":    {visitor: "a/b", rest: "product=A&limit=2"},
		"visitor=v1&product=A&visitor=v2":    {visitor: "v1", rest: "product=A"},
		"visitor=&product=A":                 {rest: "product=A"},
		"visitor=%zz&product=A":              {rest: "product=A"},
		"filter=visitor=v1&other_visitor=v2": {rest: "filter=visitor=v1&other_visitor=v2"},
	} {
		visitor, rest := cutVisitor(query)
		assert.Equal(t, want.visitor, visitor, query)
		assert.Equal(t, want.rest, rest, query)
	}
}

func TestOnlyANamedVisitorIsHeldOut(t *testing.T) {
	api := holdingOut(t, holdout.Everyone)
	const heldOut = `{"recommendations": [], "holdout": true}`
	const customersList = "/v1/customers/7/recommendations?product=MUG"

	assert.JSONEq(t, heldOut, api.get(mugsList+"&visitor=v1", asStorefront).Body.String())
	assert.JSONEq(t, heldOut, api.get(customersList+"&visitor=v1", asAdmin).Body.String())
	assert.NotEmpty(t, api.listed(mugsList, asStorefront))
	assert.NotEmpty(t, api.listed(mugsList+"&visitor=", asStorefront))
	assert.NotEmpty(t, api.listed(customersList, asAdmin))
	assert.NotContains(t, holdingOut(t, 0).get(mugsList+"&visitor=v1", asStorefront).Body.String(), "holdout")
}

func TestAVisitorWhoIsHeldOutMeetsTheSameErrors(t *testing.T) {
	api := holdingOut(t, holdout.Everyone)
	requireProblem(t, http.StatusNotFound, api.get("/v1/recommendations?product=SOFA&visitor=v1", asStorefront))
}

func TestVisitorsShareTheServersCacheAndNoOther(t *testing.T) {
	api := holdingOut(t, 0)
	first := api.listed(mugsList+"&visitor=v1", asStorefront)
	api.shop.failure = errors.New("down")
	assert.Equal(t, first, api.listed(mugsList+"&visitor=v2", asStorefront))

	assert.Equal(t, "private", api.get(mugsList+"&visitor=v2", asStorefront).Header().Get("Cache-Control"))
	assert.Equal(t, "no-store", api.get(mugsList+"&visitor=v2", asAdmin).Header().Get("Cache-Control"))
	assert.Empty(t, api.get(mugsList, asStorefront).Header().Get("Cache-Control"))
}
