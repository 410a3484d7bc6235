package normalize

import (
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
type FieldSet uint32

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
		mappings = append(mappings, mapping{field: fieldNames[name], path: paths[name], dotted: dotted})
	}
	return mappings
}

// find gives a null if the path matches nothing. A product's path may lead through arrays, to several.
func (m *mapping) find(object string) gjson.Result {
	value := rawjson.Field(object, m.path)
	if !value.Exists() && m.dotted != m.path {
		value = rawjson.Field(object, m.dotted)
	}
	if value.Exists() || m.field != fieldProduct || !strings.Contains(m.dotted, ".") {
		return value
	}
	var products []string
	for _, product := range rawjson.Values(object, m.dotted) {
		products = append(products, product.Raw)
	}
	if len(products) == 0 {
		return value
	}
	return gjson.Parse("[" + strings.Join(products, ",") + "]")
}

// readMapped returns the fields whose paths matched.
func (n *Normalizer) readMapped(object string, r *record) FieldSet {
	if len(n.mappings) == 0 || isRow(object) {
		return 0
	}
	var matched FieldSet
	for i := range n.mappings {
		m := &n.mappings[i]
		if value := m.find(object); value.Type != gjson.Null {
			r.fields[m.field] = value
			matched |= only(m.field)
		}
	}
	return matched
}

// mapsInto reports whether the shop's paths are those of an object. A time shows nothing, as every wrapper has one.
func (n *Normalizer) mapsInto(object string) bool {
	return slices.ContainsFunc(n.mappings, func(m mapping) bool {
		return m.field != fieldTime && m.find(object).Type != gjson.Null
	})
}
