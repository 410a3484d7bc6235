package storage

import (
	"strings"

	"recs/internal/base/rawjson"
)

// ExtraField is a shop's own field of a document, which is stored and not indexed.
type ExtraField struct {
	// Name is as ExtraFieldName gives it.
	Name string
	// JSON is the value.
	JSON string
}

// ExtraText is the field that holds a text.
func ExtraText(name, text string) ExtraField {
	return ExtraField{Name: name, JSON: string(rawjson.AppendString(nil, text))}
}

// ExtraFieldName is the name under which a column is stored. It is empty if nothing is left of the column's name.
// The cluster would read a dot as a path, and a leading underscore as the mark of one of its own fields.
func ExtraFieldName(column string) string {
	return strings.TrimLeft(strings.ReplaceAll(column, ".", "_"), "_")
}

func addExtraFields(source *rawjson.Object, fields []ExtraField) {
	for _, field := range fields {
		source.Raw(field.Name, field.JSON)
	}
}
