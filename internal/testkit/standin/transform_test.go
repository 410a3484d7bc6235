package standin

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const validDefinition = `{
	"id": "totals",
	"frequency": "1s",
	"source": {"index": ["lines"]},
	"dest": {"index": "orders"},
	"pivot": {
		"group_by": {"order": {"terms": {"field": "order"}}},
		"aggregations": {"units": {"sum": {"field": "quantity"}}}
	},
	"settings": {"max_page_search_size": 100}
}`

func readDefinition(t *testing.T, text string) error {
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPut, "/", strings.NewReader(text))
	var given definition
	if err := decode(request, &given); err != nil {
		return err
	}
	return given.validate()
}

func TestDefinitionsAreRefusedAsElasticsearchWould(t *testing.T) {
	require.NoError(t, readDefinition(t, validDefinition))
	cases := []struct{ valid, invalid, want string }{
		{valid: `"frequency"`, invalid: `"how_often"`, want: "how_often"},
		{valid: `"totals"`, invalid: `"Totals"`, want: "invalid id"},
		{valid: `"1s"`, invalid: `"500ms"`, want: "invalid frequency"},
		{valid: `100`, invalid: `70000`, want: "invalid page size"},
		{valid: `"orders"`, invalid: `"lines"`, want: "also a source"},
		{valid: `"sum"`, invalid: `"top_hits"`, want: "Unsupported aggregation"},
	}
	for _, c := range cases {
		err := readDefinition(t, strings.Replace(validDefinition, c.valid, c.invalid, 1))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestABucketBecomesADocument(t *testing.T) {
	var asked aggregations
	require.NoError(t, json.Unmarshal([]byte(`{
		"units": {"sum": {}},
		"latest": {"max": {}},
		"voided": {"filter": {}},
		"score": {"scripted_metric": {}},
		"_hidden": {"sum": {}}
	}`), &asked))
	bucket := gjson.Parse(`{
		"key": {"order": "7"},
		"units": {"value": 3},
		"latest": {"value": 0, "value_as_string": "1970-01-01"},
		"voided": {"doc_count": 2},
		"score": {"value": 5},
		"_hidden": {"value": 1}
	}`)

	written, err := json.Marshal(documentOf(bucket, asked), json.Deterministic(true))
	require.NoError(t, err)
	const want = `{"latest":"1970-01-01","order":"7","score":5,"units":3.0,"voided":2}`
	assert.Equal(t, want, string(written))
}
