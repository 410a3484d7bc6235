package server

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheStorefrontReadsOnlyTheFieldsThatAreListed(t *testing.T) {
	options := withEverySecret()
	options.StorefrontFields = []string{"colour"}
	options.StorefrontFilters = []string{"colour"}
	api := newAPI(t, options)
	reply := api.get(mugsList+"&fields=colour", asStorefront).Body.String()
	assert.Contains(t, reply, `"fields":{"colour":"red"}`)
	assert.Contains(t, reply, `"fields":{}`)

	for parameters, want := range map[string]string{
		"&fields=colour,cost":        "storefront-fields",
		"&fields=colour&fields=cost": "storefront-fields",
		"&filter=cost%3C5":           "storefront-filters",
		"&filter=cost%3E%3D5":        "storefront-filters",
		"&filter=colour%3Cred":       "a number",
		"&max_per_category=two":      "whole number",
		"&unknown=anything":          "best-sellers",
	} {
		detail := requireProblem(t, http.StatusBadRequest, api.get(mugsList+parameters, asStorefront))
		assert.Contains(t, detail, want, parameters)
	}
	assert.NotEmpty(t, api.listed(mugsList+"&fields=cost", asAdmin))
	assert.Equal(t, "MILK", api.listed("/v1/recommendations?product=SOFA&unknown=best-sellers", asStorefront)[0])
}
