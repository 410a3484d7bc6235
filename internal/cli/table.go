package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	pretty "github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// These widths are in columns of a terminal.
const (
	longestBar = 24
	widestCell = 64
)

// table is rows of text under a header. Every row has a cell for each heading.
type table struct {
	header []string
	rows   [][]string
	// bars is empty, or has a number for each row, which a terminal draws beside it.
	bars []int64
}

func newTable(header ...string) *table {
	return &table{header: header}
}

// tableOfGrid takes a report's grid, whose first row is its header.
func tableOfGrid(grid [][]string) *table {
	return &table{header: grid[0], rows: grid[1:]}
}

func (t *table) addRow(values ...any) {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = sprintWorded("%v", value)
	}
	t.rows = append(t.rows, cells)
}

func (t *table) renameColumn(heading, renamed string) {
	t.header[slices.Index(t.header, heading)] = renamed
}

func (t *table) dropColumn(heading string) {
	column := slices.Index(t.header, heading)
	t.header = slices.Delete(t.header, column, column+1)
	for i, cells := range t.rows {
		t.rows[i] = slices.Delete(cells, column, column+1)
	}
}

// dropIfEmpty drops the column under a heading, unless some row fills it.
func (t *table) dropIfEmpty(heading string) {
	column := slices.Index(t.header, heading)
	for _, cells := range t.rows {
		if cells[column] != "" {
			return
		}
	}
	t.dropColumn(heading)
}

var numberOrEmpty = regexp.MustCompile(`^([~+-]?[\d.]+%?)?$`)

func (t *table) isNumeric(column int) bool {
	for _, cells := range t.rows {
		if !numberOrEmpty.MatchString(cells[column]) {
			return false
		}
	}
	return true
}

// alignments put numbers to the right. The first column holds ids, which only look like numbers.
func (t *table) alignments() []pretty.ColumnConfig {
	var configs []pretty.ColumnConfig
	for column := 1; column < len(t.header); column++ {
		if t.isNumeric(column) {
			configs = append(configs, pretty.ColumnConfig{Number: column + 1, Align: text.AlignRight})
		}
	}
	return configs
}

// drawBars scales the bars so that the largest is longestBar long.
func (t *table) drawBars() []string {
	if len(t.bars) == 0 {
		return nil
	}
	largest := max(slices.Max(t.bars), 1)
	drawn := make([]string, len(t.bars))
	for i, value := range t.bars {
		length := (value*longestBar + largest/2) / largest
		drawn[i] = strings.Repeat("▇", int(length))
	}
	return drawn
}

// table prints a table. A pipe gets every cell whole; a terminal gets long cells cut, and the bars.
func (p *printer) table(t *table) {
	writer := pretty.NewWriter()
	writer.SetStyle(pretty.Style{Box: pretty.BoxStyle{PaddingRight: "  "}})
	writer.SuppressTrailingSpaces()
	writer.SetColumnConfigs(t.alignments())

	var header pretty.Row
	for _, heading := range t.header {
		header = append(header, strings.ToUpper(printable(heading)))
	}
	writer.AppendRow(header)

	var bars []string
	if p.stdoutIsTerminal {
		bars = t.drawBars()
	}
	for i, cells := range t.rows {
		row := p.fitRow(cells)
		if bars != nil {
			row = append(row, bars[i])
		}
		writer.AppendRow(row)
	}
	fmt.Fprintln(p.stdout, writer.Render())
}

// fitRow leaves the last cell whole, since it pushes no other aside.
func (p *printer) fitRow(cells []string) pretty.Row {
	var row pretty.Row
	for column, cell := range cells {
		cell = printable(cell)
		if p.stdoutIsTerminal && column < len(cells)-1 {
			cell = text.Snip(cell, widestCell, "…")
		}
		row = append(row, cell)
	}
	return row
}
