package server

import (
	"errors"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/recommend"
)

const mugsList = "/v1/recommendations?product=MUG"

func (a *testAPI) listed(target string, changes ...change) []string {
	a.t.Helper()
	var ids []string
	for _, item := range decode[recommend.Response](a.t, a.get(target, changes...)).Recommendations {
		ids = append(ids, item.ID)
	}
	return ids
}

func TestParametersShapeAList(t *testing.T) {
	api := newAPI(t, withEverySecret())
	for parameters, want := range map[string][]string{
		"":                          {"TEA", "POT", "MILK"},
		"&limit=1":                  {"TEA"},
		"&product=TEA":              {"POT", "MILK"},
		"&exclude=TEA&exclude=MILK": {"POT"},
		"&no_fallback":              {"TEA", "POT"},
		"&no_fallback=true":         {"TEA", "POT"},
		"&no-fallback=1":            {"TEA", "POT"},
		"&no_fallback=false":        {"TEA", "POT", "MILK"},
		"&no_fallback=0":            {"TEA", "POT", "MILK"},
	} {
		assert.Equal(t, want, api.listed(mugsList+parameters, asStorefront), parameters)
	}
}

func TestAListHasTenEntriesByDefault(t *testing.T) {
	request, err := parseListRequest(url.Values{"product": {"MUG"}}, "")
	require.NoError(t, err)
	assert.Equal(t, 10, request.Limit)
}

func TestABadRequestForAListSaysWhatIsWrong(t *testing.T) {
	api := newAPI(t, withEverySecret())
	for query, want := range map[string]string{
		"":                       "?product=ID",
		"product=":               "?product=ID",
		"product=MUG&limit=":     "from 1 to 100",
		"product=MUG&limit=ten":  "from 1 to 100",
		"product=MUG&limit=101":  "from 1 to 100",
		"product=MUG&filter=red": "FIELD=VALUE",
	} {
		detail := requireProblem(t, http.StatusBadRequest, api.get("/v1/recommendations?"+query, asAdmin))
		assert.Contains(t, detail, want, query)
		assert.NotContains(t, detail, "--", query)
	}
	unknown := api.get("/v1/recommendations?product=SOFA", asStorefront)
	assert.Contains(t, requireProblem(t, http.StatusNotFound, unknown), `"SOFA"`)
}

func TestTheStorefrontFiltersOnlyOnTheFieldsThatAreListed(t *testing.T) {
	const redOnly = mugsList + "&filter=colour=red"
	closed := newAPI(t, withEverySecret())
	assert.Equal(t, []string{"POT"}, closed.listed(redOnly, asAdmin))
	refusal := requireProblem(t, http.StatusBadRequest, closed.get(redOnly, asStorefront))
	assert.Contains(t, refusal, "storefront-filters")

	options := withEverySecret()
	options.StorefrontFilters = []string{"colour"}
	open := newAPI(t, options)
	assert.Equal(t, []string{"POT"}, open.listed(redOnly, asStorefront))
	requireProblem(t, http.StatusBadRequest, open.get(redOnly+"&filter=margin=5", asStorefront))
}

func TestThePublicNeverGetsTheAdminsReply(t *testing.T) {
	const explained = mugsList + "&limit=1&explain"
	api := newAPI(t, withEverySecret())
	// Both send the same query, so only the credential can keep their cached replies apart.
	forAdmin := decode[recommend.Response](t, api.get(explained, asStorefront, asAdmin))
	forPublic := api.get(explained, asStorefront)

	require.Len(t, forAdmin.Recommendations, 1)
	assert.EqualValues(t, 3, forAdmin.Recommendations[0].Count)
	assert.NotEmpty(t, forAdmin.Recommendations[0].Why)
	assert.JSONEq(t, `{"recommendations": [{"id": "TEA", "name": "Tea", "source": "bought_together"}]}`,
		forPublic.Body.String())
}

func TestAListIsKeptButAFailureIsNot(t *testing.T) {
	api := newAPI(t, withEverySecret())
	down := errors.New("down")
	api.shop.failure = down
	requireProblem(t, http.StatusInternalServerError, api.get(mugsList, asStorefront))

	api.shop.failure = nil
	first := api.listed(mugsList, asStorefront)

	api.shop.failure = down
	assert.Equal(t, first, api.listed(mugsList, asStorefront))
}
