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

// IsJSON reports whether the file holds JSON records, or nested Parquet, which is read as those.
func (f *File) IsJSON(options Options) (bool, error) {
	format, err := formatOf(f, options)
	if _, ok := format.(parquetFormat); ok {
		return f.isNestedParquet()
	}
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
	flat := &flattener{
		lineItems: vocabulary.LineItems,
		finder:    lineFinder{vocabulary: vocabulary, named: options.Columns},
		columns:   make(map[string]int),
	}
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

// flattener lays records out as rows, and adds a column for each new key. Nested objects become dotted columns.
type flattener struct {
	// lineItems makes a row of each line item, whose keys become columns such as "lineitem sku".
	lineItems bool
	finder    lineFinder
	// arrays are the current record's arrays of objects, of which one may hold its line items.
	arrays []gjson.Result
	header []string
	// columns has every spelling of a key that was met.
	columns map[string]int
}

// visitRecord gives a record's row its cells, and visits it, or else a copy of it for each of its line items.
func (f *flattener) visitRecord(row *Row, visit func(*Row) error) error {
	if row.Err != nil {
		return visit(row)
	}
	items, isOrder := f.addRecord(row)
	if len(f.header) > MaxColumns {
		return fmt.Errorf("the records have more than the limit of %d different keys", MaxColumns)
	}
	if !isOrder {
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

// addRecord adds all but the line items of a row's record, which it returns. An order may have none.
func (f *flattener) addRecord(row *Row) (items []gjson.Result, isOrder bool) {
	record := gjson.Parse(row.JSON)
	if !f.lineItems {
		f.addObject(row, "", record)
		return nil, false
	}
	record = f.finder.orderIn(record)
	f.arrays = f.arrays[:0]
	for key, value := range record.ForEach {
		if value.IsArray() && NamesLineItems(key.Str) {
			items = value.Array()
			isOrder = true
			continue
		}
		f.addMember(row, key.Str, value)
	}
	if !isOrder {
		items = f.finder.linesAmong(f.arrays, record)
	}
	// Beside its own product, a record's empty "items" are not its lines.
	return items, len(items) > 0 || isOrder && !f.finder.fillsRequired(record)
}

func (f *flattener) addObject(row *Row, prefix string, object gjson.Result) {
	for key, value := range object.ForEach {
		f.addMember(row, prefix+key.Str, value)
	}
}

func (f *flattener) addMember(row *Row, name string, value gjson.Result) {
	if value.IsObject() {
		f.addObject(row, name+".", value)
		return
	}
	if f.lineItems && value.IsArray() && value.Get("0").IsObject() {
		f.arrays = append(f.arrays, value)
	}
	f.addValue(row, name, value)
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
