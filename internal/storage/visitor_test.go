package storage

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"
)

func TestAVisitorHasTheFieldsOfItsMapping(t *testing.T) {
	step := RevenueStep{At: exampleTime, Currency: "EUR", Buyers: 1, Revenue: 4.5, Squares: 20.25}
	visitor := Visitor{HeldOut: true, MixedAt: exampleTime, BoughtAt: exampleTime, Steps: []RevenueStep{step}}
	requireAllSet(t, visitor)
	summary := Summary{Time: exampleTime, Epoch: exampleTime, Visitor: &visitor}
	source := gjson.ParseBytes(AppendSummary(nil, VisitorKind, &summary, "g"))

	written := make(map[string]gjson.Result)
	addWrittenValues(written, "", source)
	addWrittenValues(written, VisitorSteps+".", written[VisitorSteps].Get("0"))
	delete(written, VisitorSteps)
	mapped := mappedTypes(t, "visitors.json")
	assert.ElementsMatch(t, slices.Collect(maps.Keys(mapped)), slices.Collect(maps.Keys(written)))
	for path, value := range written {
		assert.True(t, fitsType(value, mapped[path]), path)
	}
}
