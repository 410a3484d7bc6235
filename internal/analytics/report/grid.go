package report

import (
	"maps"
	"reflect"
	"slices"
)

// gridColumn is one column of a result as text.
type gridColumn struct {
	header string
	// cells has one for each row.
	cells []string
	// optional says that it is left out if every cell is empty.
	optional bool
}

func (c gridColumn) isShown() bool {
	return !c.optional || slices.ContainsFunc(c.cells, func(cell string) bool { return cell != "" })
}

// layOut turns columns into a header and rows.
func layOut(columns []gridColumn, rows int) [][]string {
	var header []string
	body := make([][]string, rows)
	for _, column := range columns {
		if !column.isShown() {
			continue
		}
		header = append(header, column.header)
		for i, cell := range column.cells {
			body[i] = append(body[i], cell)
		}
	}
	return append([][]string{header}, body...)
}

// cellsOf gives a cell for each of some rows.
func cellsOf[T any](rows []T, cell func(T) string) []string {
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = cell(row)
	}
	return cells
}

func (t *Table) grid() [][]string {
	columns := []gridColumn{
		{header: "key", cells: cellsOf(t.Rows, func(r Row) string { return r.Key })},
		{header: "name", cells: cellsOf(t.Rows, func(r Row) string { return r.Name })},
		{header: "count", cells: cellsOf(t.Rows, func(r Row) string { return spell(r.Count) })},
		{header: "previous", cells: cellsOf(t.Rows, func(r Row) string { return spell(r.Previous) }), optional: true},
		{header: "family", cells: cellsOf(t.Rows, func(r Row) string { return r.Family }), optional: true},
	}
	ownValues := make([]map[string]any, len(t.Rows))
	for i, row := range t.Rows {
		ownValues[i] = row.ownValues()
	}
	for _, own := range t.Columns() {
		values := make([]any, len(t.Rows))
		for i, byName := range ownValues {
			values[i] = byName[own.Name]
		}
		if own.Type == reflect.TypeFor[revenueByCurrency]() {
			columns = append(columns, currencyColumns(own.Name, values)...)
			continue
		}
		columns = append(columns, gridColumn{header: own.Name, cells: cellsOf(values, spell), optional: true})
	}
	return layOut(columns, len(t.Rows))
}

// currencyColumns gives each currency a column of plain numbers, which a spreadsheet can add up.
func currencyColumns(name string, revenues []any) []gridColumn {
	byCurrency := make(map[string][]string)
	for i, value := range revenues {
		revenue, _ := value.(revenueByCurrency)
		for currency, amount := range revenue {
			if byCurrency[currency] == nil {
				byCurrency[currency] = slices.Repeat([]string{"0"}, len(revenues))
			}
			byCurrency[currency][i] = spell(amount)
		}
	}
	if len(byCurrency) == 0 {
		return []gridColumn{{header: name, cells: slices.Repeat([]string{"0"}, len(revenues)), optional: true}}
	}
	var columns []gridColumn
	for _, currency := range slices.Sorted(maps.Keys(byCurrency)) {
		header := name
		if currency != "" {
			header += ":" + currency
		}
		columns = append(columns, gridColumn{header: header, cells: byCurrency[currency]})
	}
	return columns
}
