package report

import "slices"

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
	var ownCells []map[string]string
	for _, row := range t.Rows {
		ownCells = append(ownCells, row.ownCells())
	}
	for _, own := range t.Columns() {
		cells := cellsOf(ownCells, func(byName map[string]string) string { return byName[own.Name] })
		columns = append(columns, gridColumn{header: own.Name, cells: cells, optional: true})
	}
	return layOut(columns, len(t.Rows))
}
