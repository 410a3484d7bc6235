package rawjson

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Field reads a field of an object as a cluster would: a dot goes into an object, or is part of a key.
func Field(object, name string) gjson.Result {
	escaped := gjson.Escape(name)
	value := gjson.Get(object, escaped)
	if value.Exists() || !strings.Contains(name, ".") {
		return value
	}
	return gjson.Get(object, strings.ReplaceAll(escaped, `\.`, "."))
}

// Scalar is a string's text, a number or flag as it was spelt, and empty for anything else.
func Scalar(value gjson.Result) string {
	switch value.Type {
	case gjson.String:
		return value.Str
	case gjson.Null, gjson.JSON:
		return ""
	default:
		return value.Raw
	}
}

// CopyFields adds those fields of another object for which wanted holds.
func (o *Object) CopyFields(object string, wanted func(name string) bool) {
	for key, value := range gjson.Parse(object).ForEach {
		if wanted(key.Str) {
			o.Raw(key.Str, value.Raw)
		}
	}
}

// Values reads every value at a path as a cluster would index them: through arrays at any level, and without nulls.
func Values(object, path string) []gjson.Result {
	if value := gjson.Get(object, gjson.Escape(path)); value.Exists() {
		return appendFlat(nil, value)
	}
	var values []gjson.Result
	for dot := range len(path) {
		if path[dot] != '.' {
			continue
		}
		for _, inner := range appendFlat(nil, gjson.Get(object, gjson.Escape(path[:dot]))) {
			if inner.IsObject() {
				values = append(values, Values(inner.Raw, path[dot+1:])...)
			}
		}
	}
	return values
}

func appendFlat(values []gjson.Result, value gjson.Result) []gjson.Result {
	if value.IsArray() {
		for _, element := range value.ForEach {
			values = appendFlat(values, element)
		}
	} else if value.Type != gjson.Null {
		values = append(values, value)
	}
	return values
}
