package normalize

import (
	"github.com/tidwall/gjson"

	"recs/internal/events/event"
)

// record is what a JSON object says.
type record struct {
	fields [fieldCount]gjson.Result
	// owned are the values under formats' own keys, in the order of the object.
	owned []ownValue
	// isQueryRecord is set by a format for a record of the search engine, as opposed to a shopper's action.
	isQueryRecord bool
}

type ownValue struct {
	key   string
	value gjson.Result
}

// read takes the known keys of an object, in place of what the record had. A null says nothing.
func (r *record) read(object gjson.Result, keys map[string]key) {
	*r = record{owned: r.owned[:0]}
	var buffer [32]byte
	for name, value := range object.ForEach {
		meaning, known := keys[string(appendPlain(buffer[:0], name.Str))]
		if !known || value.Type == gjson.Null {
			continue
		}
		if meaning.own != "" {
			r.owned = append(r.owned, ownValue{key: meaning.own, value: value})
		}
		yields := meaning.weak && r.has(meaning.field)
		if meaning.field != noField && value.Raw != emptyText && !yields {
			r.fields[meaning.field] = value
		}
	}
}

const emptyText = `""`

func (r *record) has(f field) bool {
	return r.fields[f].Raw != ""
}

// text is a field's text or number, trimmed.
func (r *record) text(f field) string {
	// Most fields are absent, and a value is large enough that passing it on shows in an import's time.
	if !r.has(f) {
		return ""
	}
	return text(r.fields[f])
}

// count is a field's whole number, if it fits the index, or else event.Absent.
func (r *record) count(f field) int64 {
	if !r.has(f) {
		return event.Absent
	}
	return parseCount(r.text(f))
}

// fill gives a field a value if it has none.
func (r *record) fill(f field, value gjson.Result) {
	if !r.has(f) && value.Type != gjson.Null {
		r.fields[f] = value
	}
}

// isPlain reports whether the record has no format's key.
func (r *record) isPlain() bool {
	return len(r.owned) == 0
}

// own is the value under one of a format's keys. An empty text counts as none, as it does for a field.
func (r *record) own(key string) gjson.Result {
	for i := len(r.owned) - 1; i >= 0; i-- {
		if r.owned[i].key == key && r.owned[i].value.Raw != emptyText {
			return r.owned[i].value
		}
	}
	return gjson.Result{}
}

// ownOrEmpty is own, but an empty text counts as a value.
func (r *record) ownOrEmpty(key string) gjson.Result {
	for i := len(r.owned) - 1; i >= 0; i-- {
		if r.owned[i].key == key {
			return r.owned[i].value
		}
	}
	return gjson.Result{}
}

func (r *record) hasOwn(key string) bool {
	return r.own(key).Exists()
}
