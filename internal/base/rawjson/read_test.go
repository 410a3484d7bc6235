package rawjson_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
)

func TestFieldTakesADotEitherWayAndNothingElseAsSyntax(t *testing.T) {
	const object = `{"a.b": "flat", "a": {"b": "hidden", "c": "nested"}, "@timestamp": "at", "x*": "star", "xy": 1}`
	for name, want := range map[string]string{
		"a.b":        "flat",
		"a.c":        "nested",
		"@timestamp": "at",
		"x*":         "star",
		"x?":         "",
		"a.d":        "",
	} {
		assert.Equal(t, want, rawjson.Field(object, name).String(), name)
	}
}

func TestScalarKeepsTheSpellingOfNumbers(t *testing.T) {
	for value, want := range map[string]string{
		`"007"`:                "007",
		`1.50`:                 "1.50",
		`12345678901234567890`: "12345678901234567890",
		`true`:                 "true",
		`null`:                 "",
		`[1]`:                  "",
		`{"a":1}`:              "",
	} {
		assert.Equal(t, want, rawjson.Scalar(gjson.Parse(value)), value)
	}
}

func TestValuesGoesThroughArraysAndSkipsNulls(t *testing.T) {
	const object = `{
		"tags": ["a", null, ["b"]],
		"variants": [{"sku": "c"}, {"sku": ["d", "e"]}, "stray", {"sku": null}],
		"x.y": {"z": "f"},
		"x": {"y.z": "g"}
	}`
	for path, want := range map[string][]string{
		"tags":         {"a", "b"},
		"variants.sku": {"c", "d", "e"},
		"x.y.z":        {"g", "f"},
		"tags.absent":  nil,
	} {
		var texts []string
		for _, value := range rawjson.Values(object, path) {
			texts = append(texts, value.String())
		}
		assert.Equal(t, want, texts, path)
	}
}
