package report

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Column is one of a report's own columns: a field of the struct in its rows' Columns.
type Column struct {
	// Name is the one in the field's json tag.
	Name string
	Type reflect.Type
}

// Columns are those that the report's rows may have besides the fields of Row, in order.
func (d Definition) Columns() []Column {
	if d.columns == nil {
		return nil
	}
	var columns []Column
	for field := range reflect.TypeOf(d.columns).Fields() {
		columns = append(columns, columnOf(field))
	}
	return columns
}

func columnOf(field reflect.StructField) Column {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return Column{Name: name, Type: field.Type}
}

// ownValues are a row's own columns, by their names.
func (r Row) ownValues() map[string]any {
	if r.Columns == nil {
		return nil
	}
	values := make(map[string]any)
	for field, value := range reflect.ValueOf(r.Columns).Fields() {
		values[columnOf(field).Name] = value.Interface()
	}
	return values
}

// spell is a value as the text of a cell. A nil is an empty cell, and a number has
// no exponent. A column that is a list or a map needs a type with a String method.
func spell(value any) string {
	if value == nil {
		return ""
	}
	if pointer := reflect.ValueOf(value); pointer.Kind() == reflect.Pointer {
		if pointer.IsNil() {
			return ""
		}
		value = pointer.Elem().Interface()
	}
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}
