package input

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
)

var jsonName = regexp.MustCompile(`(?i)\.(nd)?jsonl?(\.\w+)?$`)

// jsonFormat is a table whose rows are JSON records, and whose header is all their keys.
type jsonFormat struct{}

// IsJSON reports whether the file holds JSON records.
func (f *File) IsJSON(options Options) (bool, error) {
	format, err := formatOf(f, options)
	_, isJSON := format.(jsonFormat)
	return isJSON, err
}

func (jsonFormat) holds(file *File, options Options) (bool, error) {
	var isJSON bool
	err := file.text(options, func(w *window) error {
		if err := w.fill(); err != nil {
			return err
		}
		isEmptyLog := w.text == "" && isLogName(filepath.Base(file.Name))
		isJSON = looksLikeJSON.MatchString(w.text) || jsonName.MatchString(file.Name) || isEmptyLog
		return nil
	})
	return isJSON, err
}

func (jsonFormat) probe(file *File, options Options, vocabulary Vocabulary) (layout, error) {
	flat := &flattener{lineItems: vocabulary.LineItems, columns: make(map[string]int)}
	shape := newRowShape(vocabulary, options)
	rows := func(visit func(*Row) error) error {
		var row Row
		return file.Records(options, shape.isRecord, func(record Record) error {
			row = Row{Line: record.Line, Cells: row.Cells[:0], JSON: record.JSON, Err: record.Err}
			return flat.visitRecord(&row, visit)
		})
	}
	// The whole file is read for the header, since a key may first appear in the last record.
	if err := rows(func(*Row) error { return nil }); err != nil {
		return layout{}, err
	}
	return layout{heading: heading{names: flat.header}, rows: rows, isJSON: true, pointDecimal: true}, nil
}

var lineItemKeys = []string{"lineitems", "items", "lines", "orderitems", "orderlines", "products", "positionen"}

// NamesLineItems reports whether a key is one under which an order may hold an array of its lines.
func NamesLineItems(key string) bool {
	return slices.Contains(lineItemKeys, Normalize(key))
}

// lineItemPrefix begins the name of a line item's column.
const lineItemPrefix = "lineitem "

// flattener lays records out as rows, and adds a column for each new key. Nested objects become dotted columns.
type flattener struct {
	// lineItems makes a row of each line item, whose keys become columns such as "lineitem sku".
	lineItems bool
	header    []string
	// columns has every spelling of a key that was met.
	columns map[string]int
}

// visitRecord gives a record's row its cells, and visits it, or else a copy of it for each of its line items.
func (f *flattener) visitRecord(row *Row, visit func(*Row) error) error {
	if row.Err != nil {
		return visit(row)
	}
	items := f.addObject(row, "", gjson.Parse(row.JSON))
	if len(f.header) > MaxColumns {
		return fmt.Errorf("the records have more than the limit of %d different keys", MaxColumns)
	}
	if len(items) == 0 {
		return visit(row)
	}
	for _, item := range items {
		itemRow := Row{Line: row.Line, Cells: slices.Clone(row.Cells)}
		if item.IsObject() {
			f.addObject(&itemRow, lineItemPrefix, item)
		} else {
			f.addValue(&itemRow, lineItemPrefix+"product", item)
		}
		if err := visit(&itemRow); err != nil {
			return err
		}
	}
	return nil
}

// addObject adds all but the line items of a record, which it returns.
func (f *flattener) addObject(row *Row, prefix string, object gjson.Result) (items []gjson.Result) {
	mayHoldItems := f.lineItems && prefix == ""
	for key, value := range object.ForEach {
		switch {
		case value.IsObject():
			f.addObject(row, prefix+key.Str+".", value)
		case mayHoldItems && value.IsArray() && NamesLineItems(key.Str):
			items = value.Array()
		default:
			f.addValue(row, prefix+key.Str, value)
		}
	}
	return items
}

// addValue takes only the first element of an array.
func (f *flattener) addValue(row *Row, name string, value gjson.Result) {
	if value.IsArray() {
		value = value.Get("0")
	}
	column := f.columnOf(name)
	row.padTo(column + 1)
	row.Cells[column] = rawjson.Scalar(value)
}

func (f *flattener) columnOf(name string) int {
	if column, met := f.columns[name]; met {
		return column
	}
	kept := strings.Clone(name)
	// Records may spell one key in several cases.
	column := slices.IndexFunc(f.header, func(known string) bool { return strings.EqualFold(known, kept) })
	if column < 0 {
		column = len(f.header)
		f.header = append(f.header, kept)
	}
	f.columns[kept] = column
	return column
}
