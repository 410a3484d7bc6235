package productfile

import (
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/files/input"
	"recs/internal/storage"
)

// extraFields gathers a row's own fields. It is reused from row to row.
type extraFields struct {
	fields []storage.ExtraField
	taken  map[string]bool
}

// of gives all of a row's values but those whose names recs uses itself. A JSON record's values keep their types.
func (e *extraFields) of(row *input.Row, header []string) []storage.ExtraField {
	e.fields = e.fields[:0]
	clear(e.taken)
	if row.JSON != "" {
		e.addMembers(row.JSON)
	} else {
		e.addCells(row, header)
	}
	return e.fields
}

func (e *extraFields) addMembers(record string) {
	for key, value := range gjson.Parse(record).ForEach {
		if name, free := e.take(key.Str); free {
			e.fields = append(e.fields, storage.ExtraField{Name: name, JSON: value.Raw})
		}
	}
}

func (e *extraFields) addCells(row *input.Row, header []string) {
	for column, key := range header {
		text := row.Optional(column)
		if text == "" {
			continue
		}
		if name, free := e.take(key); free {
			e.fields = append(e.fields, storage.ExtraText(name, text))
		}
	}
}

// take gives the field's name for a key. Of several keys with one such name, only the first finds it free.
func (e *extraFields) take(key string) (name string, free bool) {
	name = storage.ExtraFieldName(strings.TrimSpace(key))
	if name == "" || storage.IsProductField(name) || e.taken[name] {
		return "", false
	}
	e.taken[name] = true
	return name, true
}
