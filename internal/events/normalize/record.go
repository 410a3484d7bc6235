package normalize

import (
	"slices"

	"github.com/tidwall/gjson"

	"recs/internal/events/event"
)

// record is what a JSON object says.
type record struct {
	object gjson.Result
	fields [fieldCount]gjson.Result
	spares []spareValue
	// owned are the values under formats' own keys, in the order of the object.
	owned []ownValue
	// isQueryRecord is set by a format for a record of the search engine, as opposed to a shopper's action.
	isQueryRecord bool
	// mapper is the format that mapped its fields, or nil.
	mapper *format
	// trackerID is the id that a format found.
	trackerID string
	// hasTraits is set by a format for a record that describes its shopper, mostly with an e-mail address.
	hasTraits bool
}

type ownValue struct {
	key   string
	value gjson.Result
}

// read takes the known keys of an object, in place of what the record had. A null says nothing.
func (r *record) read(object gjson.Result, keys map[string]key) {
	*r = record{object: object, owned: r.owned[:0], spares: r.spares[:0]}
	var buffer [32]byte
	for name, value := range object.ForEach {
		meaning, known := keys[string(appendPlain(buffer[:0], name.Str))]
		if !known || value.Type == gjson.Null {
			continue
		}
		if meaning.own != "" {
			r.owned = append(r.owned, ownValue{key: meaning.own, value: value})
		}
		if meaning.spare.field != noField && text(value) != "" {
			r.spares = append(r.spares, spareValue{spare: meaning.spare, value: value})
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
	if !r.has(f) && value.Type != gjson.Null && value.Raw != emptyText {
		r.fields[f] = value
	}
}

// get is the value at a path, as a format's maker spells it.
func (r *record) get(path string) gjson.Result {
	return r.object.Get(path)
}

// valueOf is a field's value, under a spare key if need be.
func (r *record) valueOf(f field) gjson.Result {
	if r.has(f) {
		return r.fields[f]
	}
	return r.spareOf(f)
}

// hasSubject reports whether the record names a query or a product.
func (r *record) hasSubject() bool {
	subjects := []field{fieldQuery, fieldQueryID, fieldProduct, fieldClicked}
	return slices.ContainsFunc(subjects, func(f field) bool { return r.text(f) != "" })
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
