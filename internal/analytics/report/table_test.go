package report

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnEmptyTableKeepsItsFirstColumns(t *testing.T) {
	assert.Equal(t, "key,name,count\n", asCSV(Result{Table: &Table{Definition: salesReport}}))
}

func TestCSVRunsNoFormulaAndHasNoExponent(t *testing.T) {
	row := Row{Key: "=1+1", Name: "a, b", Count: 1, Columns: salesColumns{Units: -2, Revenue: 1e21}}
	result := Result{Table: &Table{Definition: salesReport, Rows: []Row{row}}}
	assert.Equal(t, "key,name,count,units,revenue\n'=1+1,\"a, b\",1,-2,1000000000000000000000\n", asCSV(result))
}

func TestARowIsEncodedWithTheCallersOptions(t *testing.T) {
	const broken = "caf\xe9"
	rows := []Row{
		{Key: broken},
		{Key: "42", Previous: new(int64(0)), Columns: customerColumns{Top: parts{{Key: broken, Count: 1}}}},
	}
	encoded, err := json.Marshal(rows, jsontext.AllowInvalidUTF8(true))
	require.NoError(t, err)
	assert.JSONEq(t, `[
		{"key": "caf\ufffd", "name": "", "count": 0},
		{"key": "42", "name": "", "count": 0, "previous": 0, "clicks": 0,
			"top": [{"key": "caf\ufffd", "name": "", "count": 1}]}
	]`, string(encoded))
}

func TestEachCurrencyHasAColumnOfPlainNumbers(t *testing.T) {
	table := &Table{Definition: recommendationsReport, Rows: []Row{
		{Key: "home", Columns: earningsColumns{Revenue: revenueByCurrency{"USD": 4, "EUR": 9.5}}},
		{Key: "cart", Columns: earningsColumns{Revenue: revenueByCurrency{"": 2}}},
	}}
	assert.Equal(t, `key,name,count,clicks,carts,purchases,revenue,revenue:EUR,revenue:USD
home,,0,0,0,0,0,9.5,4
cart,,0,0,0,0,2,0,0
`, asCSV(Result{Table: table}))
}
