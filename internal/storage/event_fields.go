package storage

import (
	"strings"

	"github.com/tidwall/gjson"

	"recs/mappings"
)

// IsEventField reports whether events have an indexed field of that name, or may have one among their extra fields.
func IsEventField(name string) bool {
	if extra, isExtra := strings.CutPrefix(name, EventExtra); isExtra {
		return extra != ""
	}
	// The file is embedded, so reading it cannot fail.
	mapping, _ := mappings.Files.ReadFile("events.json")
	field := gjson.GetBytes(mapping, "mappings.properties").Map()[name]
	return field.Exists() && field.Get("type").Str != "object"
}
