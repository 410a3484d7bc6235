package report

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/analytics/scope"
)

func TestEveryDefinitionIsComplete(t *testing.T) {
	seen := make(map[string]bool)
	for _, d := range Definitions {
		assert.Regexp(t, `^[a-z-]+$`, d.Name, "a name goes into paths and the names of files")
		assert.False(t, seen[d.Name], "%s is defined twice", d.Name)
		seen[d.Name] = true
		assert.NotEmpty(t, d.About, d.Name)
		assert.NotNil(t, d.answer, d.Name)

		hasSplit := d.split.choices != nil && d.split.effect != "" && d.split.subject != ""
		assert.Equal(t, d.Accepts(OptionBy), hasSplit, "%s needs a whole split just if it takes by", d.Name)
		for _, column := range d.Columns() {
			assert.Regexp(t, `^[a-z_]+$`, column.Name, "a column of %s needs a json tag", d.Name)
			assert.NotContains(t, []string{"key", "name", "count", "previous", "family"}, column.Name, d.Name)
		}
	}
}

type money map[string]float64

func (m money) String() string {
	return fmt.Sprintf("%v EUR", m["EUR"])
}

type trialColumns struct {
	Carts   int64    `json:"carts"`
	Revenue money    `json:"revenue"`
	Rate    *float64 `json:"rate"`
}

var trialReport = Definition{
	Name:    "trial",
	Key:     "placement",
	Counts:  "lists",
	Takes:   []Option{OptionBy},
	split:   split{choices: []string{"source", "product"}, effect: "give a row for each", subject: "the trial"},
	columns: trialColumns{},
	answer: ranked(func(context.Context, *query) (ranking, error) {
		return rankByCount([]Row{
			{Key: "cart", Count: 1, Columns: trialColumns{Revenue: money{}}},
			{Key: "home", Count: 4, Columns: trialColumns{Carts: 2, Revenue: money{"EUR": 9}, Rate: rate(2, 4)}},
		}), nil
	}),
}

// defineOnly stands in for the real reports until the test ends.
func defineOnly(t *testing.T, definitions ...Definition) {
	t.Helper()
	before := slices.Clone(Definitions)
	t.Cleanup(func() { Definitions = before })
	Definitions = definitions
}

func TestADefinitionIsAllThatANewReportNeeds(t *testing.T) {
	defineOnly(t, overviewReport, searchesReport, trendReport, trialReport)
	definition, err := Find("trial")
	require.NoError(t, err)
	result := run(t, newQuery(definition))

	assert.Equal(t, "key,name,count,carts,revenue,rate\nhome,home,4,2,9 EUR,0.5\ncart,cart,1,0,0 EUR,\n", asCSV(result))
	rows, err := json.Marshal(result.Table.Rows)
	require.NoError(t, err)
	assert.JSONEq(t, `[
		{"key": "home", "name": "home", "count": 4, "carts": 2, "revenue": {"EUR": 9}, "rate": 0.5},
		{"key": "cart", "name": "cart", "count": 1, "carts": 0, "revenue": {}, "rate": null}
	]`, string(rows))

	assert.Equal(t, "the number of rows; not for overview, trend or trial", OptionLimit.Help())
	assert.Contains(t, OptionBy.Help(), "category or shop; for trial: give a row for each source or product")
	assert.NoError(t, Request{By: "source"}.check(definition))
	assert.ErrorContains(t, Request{By: "shop"}.check(definition), "the trial can be split by source or product")
}

func TestAnUnknownReportIsAnsweredWithTheKnownOnes(t *testing.T) {
	_, err := Find("saels")
	require.ErrorIs(t, err, ErrUnknownReport)
	assert.ErrorContains(t, err, "sales")
}

func TestEveryReportTakesItsDefaultsAndWhatIsKeptForIt(t *testing.T) {
	for _, d := range Definitions {
		assert.NoError(t, NewRequest(d.Name).check(d), d.Name)
		configured := Request{Limit: 5, Interval: "day", By: "product"}
		if d.Accepts(OptionBy) {
			configured.By = d.split.choices[0]
		}
		assert.NoError(t, configured.KeepOptionsOf(d).check(d), d.Name)
	}
}

func TestABadRequestIsRefusedWithItsCause(t *testing.T) {
	for want, request := range map[string]Request{
		"limit has no effect on overview":                   {Name: "overview", Limit: 5},
		"by has no effect on searches; it is for":           {Name: "searches", Limit: 5, By: "shop"},
		"the limit must be from 1 to 10000":                 {Name: "searches"},
		`compare is "previous" or "year"`:                   {Name: "overview", Compare: "month"},
		"comparing needs a period":                          {Name: "overview", Compare: "year"},
		"the interval must be one of":                       {Name: "trend", Interval: "minute"},
		"a trend can be split by product, category or shop": {Name: "trend", By: "query"},
	} {
		definition, err := Find(request.Name)
		require.NoError(t, err)
		err = request.check(definition)
		require.ErrorIs(t, err, scope.ErrBadRequest, want)
		assert.ErrorContains(t, err, want)
	}
	assert.NoError(t, Request{By: "seller"}.check(trendReport), "another name of the same field will do")
}
