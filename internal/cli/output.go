package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// printable keeps users' text from steering the terminal. The characters of allowed stay.
func printable(s, allowed string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !strings.ContainsRune(allowed, r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, s)
}

// notef tells the operator something, on stderr.
func (e *Env) notef(format string, values ...any) {
	fmt.Fprintln(e.Stderr, printable(fmt.Sprintf(format, values...), ""))
}

// linef prints a line of the result.
func (e *Env) linef(format string, values ...any) {
	fmt.Fprintln(e.Stdout, printable(fmt.Sprintf(format, values...), "\n"))
}

// print gives a result as one line of JSON, or else lets asText give it.
func (e *Env) print(result any, asText func()) error {
	if !e.json {
		asText()
		return nil
	}
	encoded, err := json.Marshal(result, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = e.Stdout.Write(append(encoded, '\n'))
	}
	return err
}

var numeric = regexp.MustCompile(`^([~+-]?[\d.]+%?)?$`)

// table prints a header and rows. A terminal also gets a bar for each of bars, and long cells cut.
func (e *Env) table(grid [][]string, bars []int64) {
	const barWidth, cellWidth = 24, 64
	writer, terminal := table.NewWriter(), isTerminal(e.Stdout)
	writer.SetStyle(table.Style{Box: table.BoxStyle{PaddingRight: "  "}})
	writer.SuppressTrailingSpaces()
	var columns []table.ColumnConfig
	for column := 1; column < len(grid[0]); column++ {
		if !slices.ContainsFunc(grid[1:], func(row []string) bool { return !numeric.MatchString(row[column]) }) {
			columns = append(columns, table.ColumnConfig{Number: column + 1, Align: text.AlignRight})
		}
	}
	writer.SetColumnConfigs(columns)
	for i, cells := range grid {
		var row table.Row
		for _, cell := range cells {
			if cell = printable(cell, ""); i == 0 {
				cell = strings.ToUpper(cell)
			} else if terminal && len(row) < len(cells)-1 {
				cell = text.Snip(cell, cellWidth, "…")
			}
			row = append(row, cell)
		}
		if terminal && i > 0 && bars != nil {
			row = append(row, strings.Repeat("▇", int((bars[i-1]*barWidth+slices.Max(bars)/2)/max(slices.Max(bars), 1))))
		}
		writer.AppendRow(row)
	}
	fmt.Fprintln(e.Stdout, writer.Render())
}

// when is relative on a terminal, and RFC 3339 in a pipe.
func (e *Env) when(t time.Time) string {
	switch ago := time.Since(t); {
	case t.IsZero():
		return "never"
	case !isTerminal(e.Stdout) || ago < 0:
		return t.UTC().Format(time.RFC3339)
	default:
		return roughly(ago) + " ago"
	}
}

func roughly(d time.Duration) string {
	switch {
	case d < 2*time.Minute:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.0f h", d.Hours())
	}
	return fmt.Sprintf("%.0f days", d.Hours()/24)
}

func row(values ...any) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = fmt.Sprint(value)
	}
	return cells
}
