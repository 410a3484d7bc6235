package pseudonym

import (
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/rawjson"
)

// DisguiseRecord rewrites a valid JSON record so that it holds no address. A text that is the customer's
// address becomes its digest, so that the record still names its customer. Every other address is masked.
func DisguiseRecord(record, customer string) string {
	return string(appendDisguised(nil, gjson.Parse(record), customer))
}

func appendDisguised(dst []byte, value gjson.Result, customer string) []byte {
	switch {
	case value.Type == gjson.String:
		return rawjson.AppendString(dst, disguiseText(value.Str, customer))
	case value.IsObject():
		object := rawjson.NewObject(dst)
		for key, field := range value.ForEach {
			object.Raw(Mask(key.Str), DisguiseRecord(field.Raw, customer))
		}
		return object.Close()
	case value.IsArray():
		dst = append(dst, '[')
		for i, element := range value.Array() {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = appendDisguised(dst, element, customer)
		}
		return append(dst, ']')
	}
	return append(dst, value.Raw...)
}

func disguiseText(text, customer string) string {
	trimmed := strings.TrimSpace(text)
	switch {
	case customer != "" && strings.EqualFold(trimmed, customer):
		return Digest(customer)
	case strings.HasPrefix(trimmed, "{") && gjson.Valid(trimmed):
		// Log shippers wrap a record as text in one of their own.
		return DisguiseRecord(trimmed, customer)
	}
	return Mask(text)
}
