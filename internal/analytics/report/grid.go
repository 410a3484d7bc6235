package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"recs/internal/files/input"
)

// CSV is a grid in a form that is safe to open in a spreadsheet.
func CSV(grid [][]string) []byte {
	var buffer bytes.Buffer
	rows := csv.NewWriter(&buffer)
	for _, row := range grid {
		guarded := make([]string, len(row))
		for i, cell := range row {
			guarded[i] = input.Guard(cell)
		}
		_ = rows.Write(guarded)
	}
	rows.Flush()
	return buffer.Bytes()
}

func spell[T int64 | float64](number *T) string {
	if number == nil {
		return ""
	}
	return strconv.FormatFloat(float64(*number), 'f', -1, 64)
}

// Grid is the result as text: a header, then rows. Columns that no row fills are left out.
func (r Result) Grid() [][]string {
	const alwaysShown = 3
	grid := r.cells()
	for column := len(grid[0]) - 1; column >= alwaysShown || r.Figures != nil && column > 1; column-- {
		if !slices.ContainsFunc(grid[1:], func(row []string) bool { return row[column] != "" }) {
			for i := range grid {
				grid[i] = slices.Delete(grid[i], column, column+1)
			}
		}
	}
	return grid
}

func (r Result) cells() [][]string {
	if r.Figures != nil {
		grid := [][]string{{"figure", "value", "previous"}}
		for i, name := range []string{"events", "visits", "customers", "searches", "zero_result_rate", "click_through_rate", "bounce_rate", "conversion_rate"} {
			grid = append(grid, []string{name, r.Figures.spelt(i), r.Figures.Previous.spelt(i)})
		}
		return grid
	}
	grid := [][]string{{"key", "name", "count", "previous", "visits", "searches", "clicks", "views", "units", "revenue", "family", "top"}}
	for _, row := range r.Table.Rows {
		var top []string
		for _, part := range row.Top {
			top = append(top, fmt.Sprintf("%s (%d)", part.Name, part.Count))
		}
		grid = append(grid, []string{
			row.Key, row.Name, spell(&row.Count), spell(row.Previous), spell(row.Visits), spell(row.Searches), spell(row.Clicks),
			spell(row.Views), spell(row.Units), spell(row.Revenue), row.Family, strings.Join(top, "; "),
		})
	}
	return grid
}

func (f *Figures) spelt(figure int) string {
	if f == nil {
		return ""
	}
	return []string{
		spell(&f.Events), spell(&f.Visits), spell(&f.Customers), spell(&f.Searches),
		spell(f.ZeroResultRate), spell(f.ClickThroughRate), spell(f.BounceRate), spell(f.ConversionRate),
	}[figure]
}

// Note says what a reader should know about the result, if anything.
func (r Result) Note() string {
	if r.Figures != nil {
		return r.Figures.Note
	}
	return r.Table.Note
}
