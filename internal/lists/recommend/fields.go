package recommend

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
	"recs/internal/lists/catalog"
)

// maxFields is the most that a request may name.
const maxFields = 50

// Fields are an entry's values from the catalogue, as a JSON object.
type Fields string

// MarshalJSON gives the object itself.
func (f Fields) MarshalJSON() ([]byte, error) {
	return []byte(f), nil
}

// UnmarshalJSON keeps the object as it is.
func (f *Fields) UnmarshalJSON(object []byte) error {
	*f = Fields(object)
	return nil
}

// Text is a field for a table's cell.
func (f Fields) Text(name string) string {
	return gjson.Get(string(f), gjson.Escape(name)).String()
}

// Headings name the columns of some fields, apart from those that a table has already.
func Headings(taken, fields []string) []string {
	headings := slices.Clone(fields)
	for i, field := range fields {
		if slices.Contains(taken, field) {
			headings[i] = "fields." + field
		}
	}
	return headings
}

// FieldNames are the request's Fields, each once.
func (r Request) FieldNames() []string {
	var names []string
	for _, list := range r.Fields {
		for name := range strings.SplitSeq(list, ",") {
			name = strings.TrimSpace(name)
			// One too many is enough for Check to refuse.
			if name != "" && len(names) <= maxFields && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// NeedsWholeProducts reports whether a request reads more of the catalogue than names and stock.
func (r Request) NeedsWholeProducts() bool {
	return len(r.Filters) > 0 || len(r.Fields) > 0
}

// show gives an item what the catalogue says of it. Fields that the product lacks are left out.
func (q *query) show(item *Item, offered *catalog.Offered) {
	item.Name = offered.Name()
	if len(q.fields) == 0 {
		return
	}
	object := rawjson.NewObject(make([]byte, 0, 256))
	for _, name := range q.fields {
		if value := offered.Value(name); value != "" {
			object.Raw(name, value)
		}
	}
	item.Fields = Fields(object.Close())
}
