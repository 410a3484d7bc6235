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
