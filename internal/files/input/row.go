package input

import (
	"strings"
	"unicode/utf8"
)

// NoColumn stands for the column of a role that has none. Its cells are empty.
const NoColumn = -1

// Row is one row of a table. It is reused, and its strings pin a large buffer: clone those that you keep.
type Row struct {
	Line int
	// Cells are trimmed, and at least as many as the header's.
	Cells []string
	// JSON is the record, if the file is JSON.
	JSON string
	// Err says why the row cannot be used.
	Err error

	// derived has the values of the table's derived columns.
	derived []string
}

// Cell is a column's value.
func (r *Row) Cell(column int) string {
	if column < 0 {
		return ""
	}
	if column >= firstDerived {
		return r.derived[column-firstDerived]
	}
	return r.Cells[column]
}

// Optional is Cell for a column in which NA and NULL mean nothing.
func (r *Row) Optional(column int) string {
	if column < 0 {
		return ""
	}
	cell := r.Cell(column)
	if isNull(cell) {
		return ""
	}
	return cell
}

func isNull(cell string) bool {
	switch cell {
	case "", "-", "–", `\N`, "NULL", "null", "Null", "None",
		"NA", "N/A", "n/a", "#N/A", "#NV", "<NA>", "NaN", "nan", "NaT":
		return true
	}
	return false
}

// size is the number of bytes that the row holds.
func (r *Row) size() int {
	size := len(r.JSON)
	for _, cell := range r.Cells {
		size += len(cell)
	}
	return size
}

// padTo adds empty cells until the row has a number of them.
func (r *Row) padTo(width int) {
	for len(r.Cells) < width {
		r.Cells = append(r.Cells, "")
	}
}

// clone is a copy of the first cells that may be kept.
func (r *Row) clone(width int) Row {
	return Row{Line: r.Line, Cells: cloneAll(r.Cells[:width]), JSON: strings.Clone(r.JSON), Err: r.Err}
}

func cloneAll(cells []string) []string {
	clones := make([]string, len(cells))
	for i, cell := range cells {
		clones[i] = strings.Clone(cell)
	}
	return clones
}

// trimCells trims each cell in place, and returns how many there are up to the last that is not empty.
func trimCells(cells []string) (filled int) {
	for column, cell := range cells {
		if needsTrimming(cell) {
			cell = trim(cell)
			cells[column] = cell
		}
		if cell != "" {
			filled = column + 1
		}
	}
	return filled
}

// needsTrimming is a quick test that nearly every cell fails.
func needsTrimming(cell string) bool {
	if cell == "" {
		return false
	}
	first, last := cell[0], cell[len(cell)-1]
	return first == '=' || !isVisibleASCII(first) || !isVisibleASCII(last)
}

func isVisibleASCII(c byte) bool {
	return c > ' ' && c < utf8.RuneSelf
}

// trim drops white space, invisible marks, and the ="..." with which exports keep zeros from Excel.
func trim(cell string) string {
	cell = strings.TrimSpace(strings.Trim(cell, "\ufeff\u200b"))
	formula, isFormula := strings.CutPrefix(cell, `="`)
	if !isFormula {
		return cell
	}
	text, rest, closed := strings.Cut(formula, `"`)
	if !closed || rest != "" {
		return cell
	}
	return text
}
