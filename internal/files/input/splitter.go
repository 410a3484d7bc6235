package input

import (
	"errors"
	"strings"
)

var errOpenQuote = errors.New(`a quote is never closed; close it, or write it as ""`)

// splitRows reads separated values. It stands in for encoding/csv, which either refuses
// the bare quotes of real exports or, in its lazy mode, lets one swallow the rows that follow.
func splitRows(w *window, separator byte, visit func(*Row) error) error {
	var row Row
	for {
		line, err := w.firstLine()
		if err != nil {
			return err
		}
		if w.text == "" {
			return nil
		}
		row = Row{Line: w.line, Cells: row.Cells[:0]}
		text := splitRow(&row, line, w.text, separator)
		if len(text) > MaxRowBytes {
			return w.tooLong()
		}
		if !isText(text) {
			return notText(w.line)
		}
		laterLines := text[len(line):]
		w.skip(len(text), 1+strings.Count(laterLines, "\n"))
		if err := visit(&row); err != nil {
			return err
		}
	}
}

// splitRow fills in the row that the unread text begins with, and returns the text that it took.
// That is its first line, unless a quoted cell goes on past it.
func splitRow(row *Row, line, unread string, separator byte) string {
	if strings.IndexByte(line, '"') < 0 {
		row.Cells = splitPlain(row.Cells, line, separator)
		return line
	}
	cells, length, err := splitQuoted(row.Cells, unread[:min(len(unread), MaxRowBytes+1)], separator)
	if err != nil {
		// Only this line is given up.
		row.Cells = splitPlain(row.Cells, line, separator)
		row.Err = err
		return line
	}
	row.Cells = cells
	return unread[:length]
}

func splitPlain(cells []string, line string, separator byte) []string {
	for {
		end := strings.IndexByte(line, separator)
		if end < 0 {
			return append(cells, line)
		}
		cells = append(cells, line[:end])
		line = line[end+1:]
	}
}

// splitQuoted appends the cells of the row at the start of text, and returns the row's length.
func splitQuoted(cells []string, text string, separator byte) ([]string, int, error) {
	rest := text
	for {
		cell, after, err := cutCell(rest, separator)
		if err != nil {
			return nil, 0, err
		}
		cells = append(cells, cell)
		if after == "" || after[0] == '\n' {
			return cells, len(text) - len(after), nil
		}
		rest = after[1:]
	}
}

// cutCell takes a cell off the text. What comes after it is empty, or begins with a separator or a line end.
func cutCell(text string, separator byte) (cell, after string, err error) {
	inside, isQuoted := strings.CutPrefix(strings.TrimLeft(text, " "), `"`)
	if isQuoted {
		closing := closingQuote(inside)
		if closing < 0 {
			return "", "", errOpenQuote
		}
		quoted := inside[:closing]
		after = strings.TrimLeft(inside[closing+1:], " ")
		if after == "" || endsCell(after[0], separator) {
			return strings.ReplaceAll(quoted, `""`, `"`), after, nil
		}
		if strings.Contains(quoted, "\n") {
			return "", "", errOpenQuote
		}
		// The cell merely begins with a quoted word, and keeps its quotes.
	}
	end := 0
	for end < len(text) && !endsCell(text[end], separator) {
		end++
	}
	return text[:end], text[end:], nil
}

func endsCell(c, separator byte) bool {
	return c == separator || c == '\n'
}

// closingQuote finds the first quote that is not doubled, or gives -1.
func closingQuote(text string) int {
	from := 0
	for {
		found := strings.IndexByte(text[from:], '"')
		if found < 0 {
			return -1
		}
		quote := from + found
		if !strings.HasPrefix(text[quote:], `""`) {
			return quote
		}
		from = quote + len(`""`)
	}
}
