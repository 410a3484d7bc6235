package cluster

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Sources on hot paths are appended piece by piece: reflection would cost more than all the rest of an import.

// AppendString appends text as a JSON string.
func AppendString(dst []byte, text string) []byte {
	// The only error is invalid UTF-8, which is still written, with replacement characters.
	dst, _ = jsontext.AppendQuote(dst, text)
	return dst
}

// AppendField appends `,"name":"text"` unless text is empty. The name needs no escaping.
func AppendField(dst []byte, name, text string) []byte {
	if text == "" {
		return dst
	}
	return AppendString(AppendKey(dst, name), text)
}

// AppendKey appends `,"name":`.
func AppendKey(dst []byte, name string) []byte {
	return append(append(append(dst, `,"`...), name...), `":`...)
}

// AppendWithout appends a source, on one line, less some of its fields but not all.
func AppendWithout(dst []byte, source string, fields ...string) []byte {
	separator := byte('{')
	for key, value := range gjson.Parse(source).ForEach {
		if !slices.Contains(fields, key.Str) {
			dst = append(append(append(append(dst, separator), key.Raw...), ':'), strings.ReplaceAll(value.Raw, "\n", "")...)
			separator = ','
		}
	}
	return append(dst, '}')
}
