package input

import (
	"fmt"
	"slices"
	"strings"

	"recs/internal/base/rawjson"

	"github.com/tidwall/gjson"
)

// NamesLineItems reports whether a key is one under which an order may hold an array of its lines.
func NamesLineItems(key string) bool {
	return slices.Contains([]string{"lineitems", "items", "lines", "orderitems", "orderlines", "products", "positionen"}, Normalize(key))
}

// lineItemPrefix begins the name of a line item's column.
const lineItemPrefix = "lineitem "

// jsonRows lays records out as rows. Nested objects become dotted columns.
type jsonRows struct {
	// explode makes a row of each line item, whose keys become columns such as "lineitem sku".
	explode  bool
	isRecord IsRecord
	header   []string
	columns  map[string]int
}

func (j *jsonRows) each(f *File, options Options, visit func(*Row) error) error {
	var row Row
	return f.Records(options, j.isRecord, func(record Record) error {
		row = Row{Line: record.Line, Cells: row.Cells[:0], JSON: record.JSON, Err: record.Err}
		if record.Err != nil {
			return visit(&row)
		}
		items := j.flatten(&row, "", gjson.Parse(record.JSON))
		if len(j.header) > MaxColumns {
			return fmt.Errorf("the records have more than the limit of %d different keys", MaxColumns)
		}
		if len(items) == 0 {
			return visit(&row)
		}
		for _, item := range items {
			itemRow := Row{Line: record.Line, Cells: slices.Clone(row.Cells)}
			if item.IsObject() {
				j.flatten(&itemRow, lineItemPrefix, item)
			} else {
				j.set(&itemRow, lineItemPrefix+"product", item)
			}
			if err := visit(&itemRow); err != nil {
				return err
			}
		}
		return nil
	})
}

func (j *jsonRows) flatten(row *Row, prefix string, object gjson.Result) (items []gjson.Result) {
	for key, value := range object.ForEach {
		switch {
		case value.IsObject():
			j.flatten(row, prefix+key.Str+".", value)
		case j.explode && prefix == "" && value.IsArray() && NamesLineItems(key.Str):
			items = value.Array()
		default:
			j.set(row, prefix+key.Str, value)
		}
	}
	return items
}

func (j *jsonRows) set(row *Row, name string, value gjson.Result) {
	column, ok := j.columns[name]
	if !ok {
		// Records may spell one key in several cases.
		if column = slices.IndexFunc(j.header, func(known string) bool { return strings.EqualFold(known, name) }); column < 0 {
			column, j.header = len(j.header), append(j.header, strings.Clone(name))
		}
		j.columns[strings.Clone(name)] = column
	}
	for len(row.Cells) <= column {
		row.Cells = append(row.Cells, "")
	}
	row.Cells[column] = rawjson.Scalar(value)
	if value.IsArray() {
		row.Cells[column] = rawjson.Scalar(value.Get("0"))
	}
}
