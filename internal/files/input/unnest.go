package input

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
)

// Unnested is a JSON table with a row for each object in its records' arrays under a key. The members of the
// sample's objects become columns such as "variants.sku". A record that has no such objects stays one row.
func (t *Table) Unnested(key string) (*Table, error) {
	u := unnester{key: key, header: growingHeader{names: slices.Clone(t.Header), columns: make(map[string]int)}}
	for _, row := range t.Sample {
		u.addColumns(row.JSON)
	}
	unnested := &Table{Header: u.header.names, IsJSON: true, options: t.options, layout: t.layout}
	unnested.layout.rows = func(visit func(*Row) error) error {
		return t.layout.rows(func(row *Row) error { return u.visitRecord(row, visit) })
	}
	if err := unnested.readSample(); err != nil {
		return nil, err
	}
	return unnested, nil
}

type unnester struct {
	key    string
	header growingHeader
}

func (u *unnester) objectsIn(record string) []gjson.Result {
	array := gjson.Get(record, u.key)
	if !array.IsArray() {
		return nil
	}
	return slices.DeleteFunc(array.Array(), func(element gjson.Result) bool { return !element.IsObject() })
}

func (u *unnester) addColumns(record string) {
	for _, object := range u.objectsIn(record) {
		for name := range object.ForEach {
			if len(u.header.names) < MaxColumns {
				u.header.columnOf(u.key + "." + name.Str)
			}
		}
	}
}

func (u *unnester) visitRecord(row *Row, visit func(*Row) error) error {
	objects := u.objectsIn(row.JSON)
	if row.Err != nil || len(objects) == 0 {
		return visit(row)
	}
	shared := u.membersOf(gjson.Parse(row.JSON))
	for _, object := range objects {
		members := slices.Concat(shared, u.membersOf(object))
		objectRow := Row{Line: row.Line, Cells: slices.Clone(row.Cells), JSON: "{" + strings.Join(members, ",") + "}"}
		objectRow.padTo(len(u.header.names))
		for name, value := range object.ForEach {
			if column, known := u.header.columns[u.key+"."+name.Str]; known {
				objectRow.Cells[column] = rawjson.Scalar(value)
			}
		}
		if err := visit(&objectRow); err != nil {
			return err
		}
	}
	return nil
}

// membersOf are an object's as JSON, without the array that is being unnested.
func (u *unnester) membersOf(object gjson.Result) []string {
	var members []string
	for name, value := range object.ForEach {
		if name.Str != u.key {
			members = append(members, name.Raw+":"+value.Raw)
		}
	}
	return members
}
