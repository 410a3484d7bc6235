package normalize

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
)

// RowKey is the first key of a record that was made of a table's row. Such a record has recs's own
// keys whatever the shop's mapping is, and the columns that the shop keeps under RowKeptKey.
const (
	RowKey     = "recs_row"
	RowKeptKey = "recs_kept"
)

func isRow(object string) bool {
	return strings.HasPrefix(object, `{"`+RowKey+`":`)
}

// FieldSet is some of the fields that a shop can map.
type FieldSet uint64

// Has takes a field's name in the configuration.
func (s FieldSet) Has(name string) bool {
	return s&only(fieldNames[name]) != 0
}

func only(f field) FieldSet {
	return 1 << f
}

// mapping is an entry of events.fields.
type mapping struct {
	field field
	// name is the field's, in the configuration.
	name string
	// path is as given, and dotted the same with items.0 for items[0], and items for items[*].
	path, dotted string
}

var (
	anyElement = regexp.MustCompile(`\[\*?\]`)
	oneElement = regexp.MustCompile(`\[(\d+)\]`)
)

func mappingsOf(paths map[string]string) []mapping {
	var mappings []mapping
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		dotted := strings.TrimPrefix(paths[name], "$.")
		dotted = anyElement.ReplaceAllString(dotted, "")
		dotted = oneElement.ReplaceAllString(dotted, ".$1")
		mappings = append(mappings, mapping{field: fieldNames[name], name: name, path: paths[name], dotted: dotted})
	}
	return mappings
}

// itemFields are those whose path may lead through arrays, to a value for each product.
var itemFields = only(fieldProduct) | only(fieldSource) | only(fieldQuantity) | only(fieldPrice)

// find gives a null if the path matches nothing.
func (m *mapping) find(object string) gjson.Result {
	value := rawjson.Field(object, m.path)
	if !value.Exists() && m.dotted != m.path {
		value = rawjson.Field(object, m.dotted)
	}
	if value.Exists() || only(m.field)&itemFields == 0 || !strings.Contains(m.dotted, ".") {
		return value
	}
	values := rawjson.Values(object, m.dotted)
	if len(values) == 0 {
		return value
	}
	return arrayOf(values)
}

func arrayOf(values []gjson.Result) gjson.Result {
	var elements []string
	for _, value := range values {
		elements = append(elements, cmp.Or(value.Raw, "null"))
	}
	return gjson.Parse("[" + strings.Join(elements, ",") + "]")
}

// readMappedDetails is readMapped for the details.
func (n *Normalizer) readMappedDetails(object string, d *details) FieldSet {
	var matched FieldSet
	for i := range n.mappings {
		m := &n.mappings[i]
		if !m.field.isDetail() || isRow(object) {
			continue
		}
		if value := m.find(object); value.Type != gjson.Null {
			*d.placeOf(appendPlain(nil, m.name)) = value
			matched |= only(m.field)
		}
	}
	return matched
}

// readMapped returns the fields whose paths matched.
func (n *Normalizer) readMapped(object string, r *record) FieldSet {
	if len(n.mappings) == 0 || isRow(object) {
		return 0
	}
	var matched FieldSet
	for i := range n.mappings {
		m := &n.mappings[i]
		if m.field.isDetail() {
			continue
		}
		if value := m.find(object); value.Type != gjson.Null {
			r.fields[m.field] = value
			matched |= only(m.field)
		}
	}
	return matched
}

// mapsInto reports whether the shop's paths are those of an object.
// A time or a detail shows nothing, as wrappers have a time, and many a source.
func (n *Normalizer) mapsInto(object string) bool {
	return slices.ContainsFunc(n.mappings, func(m mapping) bool {
		return m.field != fieldTime && !m.field.isDetail() && m.find(object).Type != gjson.Null
	})
}
