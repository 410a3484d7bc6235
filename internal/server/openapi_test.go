package server

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/analytics/report"
)

// openAPIDocument is as much of /openapi.json as the tests read.
type openAPIDocument struct {
	Paths      map[string]map[string]describedOperation `json:"paths"`
	Components struct {
		Schemas map[string]struct {
			Properties map[string]any `json:"properties"`
		} `json:"schemas"`
	} `json:"components"`
}

type describedOperation struct {
	Parameters []struct {
		Name        string `json:"name"`
		Description string `json:"description"`
	} `json:"parameters"`
	Security  []map[string][]string `json:"security"`
	Responses map[string]any        `json:"responses"`
}

func readOpenAPI(t *testing.T) openAPIDocument {
	t.Helper()
	return decode[openAPIDocument](t, newAPI(t, withEverySecret()).get("/openapi.json"))
}

func TestEveryRouteIsDescribedWithItsCredentialsAndItsErrors(t *testing.T) {
	schemes := map[access][]string{
		adminOnly:   {"adminToken"},
		staff:       {"adminToken", "viewerToken"},
		customer:    {"signature", "adminToken"},
		storefront:  {"storefrontKey", "adminToken", "viewerToken"},
		eventSender: {"storefrontKey", "ingestKey", "adminToken"},
	}
	document := readOpenAPI(t)
	for pattern, who := range routeAccess {
		method, path, _ := strings.Cut(pattern, " ")
		operation := document.Paths[path][strings.ToLower(method)]
		var named []string
		for _, alternative := range operation.Security {
			named = slices.AppendSeq(named, maps.Keys(alternative))
		}
		assert.Equal(t, schemes[who], named, pattern)
		assert.Contains(t, operation.Responses, "default", pattern)
	}
}

func TestEveryColumnOfEveryReportIsDescribed(t *testing.T) {
	row := readOpenAPI(t).Components.Schemas["ReportRow"]
	require.Contains(t, row.Properties, "revenue")
	for _, definition := range report.Definitions {
		for _, column := range definition.Columns() {
			assert.Contains(t, row.Properties, column.Name, definition.Name)
		}
	}
}

func TestEveryOptionOfAReportIsADescribedParameter(t *testing.T) {
	document := readOpenAPI(t)
	for _, path := range []string{"/v1/reports/{name}", "/v1/reports/{name}/csv"} {
		descriptions := make(map[string]string)
		for _, parameter := range document.Paths[path]["get"].Parameters {
			descriptions[parameter.Name] = strings.ToLower(parameter.Description)
		}
		for _, option := range report.Options {
			assert.Contains(t, descriptions[string(option)], strings.ToLower(option.Help()), path)
		}
		assert.Contains(t, descriptions["limit"], "20 by default", path)
	}
}

func TestTheDocumentNamesNoFlagsAndHasNoLooseReferences(t *testing.T) {
	reply := newAPI(t, withEverySecret()).get("/openapi.json")
	document := decode[openAPIDocument](t, reply)
	assert.NotContains(t, reply.Body.String(), "--")

	const prefix = "#/components/schemas/"
	references := regexp.MustCompile(prefix+`[^"]*`).FindAllString(reply.Body.String(), -1)
	require.NotEmpty(t, references)
	for _, reference := range references {
		assert.Contains(t, document.Components.Schemas, strings.TrimPrefix(reference, prefix))
	}
}
