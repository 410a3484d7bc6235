package pseudonym

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
)

// DisguiseRecord rewrites a valid JSON record so that it holds no address. A text that is one of the
// ids becomes its digest, so that the record still names its customer and session. Every other address is masked.
func DisguiseRecord(record string, ids ...string) string {
	return string(appendDisguised(nil, gjson.Parse(record), ids))
}

func appendDisguised(dst []byte, value gjson.Result, ids []string) []byte {
	switch {
	case value.Type == gjson.String:
		return rawjson.AppendString(dst, disguiseText(value.Str, ids))
	case value.IsObject():
		object := rawjson.NewObject(dst)
		for key, field := range value.ForEach {
			object.Raw(Mask(key.Str), DisguiseRecord(field.Raw, ids...))
		}
		return object.Close()
	case value.IsArray():
		dst = append(dst, '[')
		for i, element := range value.Array() {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = appendDisguised(dst, element, ids)
		}
		return append(dst, ']')
	}
	return append(dst, value.Raw...)
}

func disguiseText(text string, ids []string) string {
	trimmed := strings.TrimSpace(text)
	isID := func(id string) bool { return strings.EqualFold(trimmed, id) }
	switch {
	case IsAddress(trimmed) && slices.ContainsFunc(ids, isID):
		return Digest(trimmed)
	case isDigest(trimmed) && slices.ContainsFunc(ids, isID):
		return trimmed
	case strings.HasPrefix(trimmed, "{") && gjson.Valid(trimmed):
		// Log shippers wrap a record as text in one of their own.
		return DisguiseRecord(trimmed, ids...)
	}
	return Mask(text)
}
