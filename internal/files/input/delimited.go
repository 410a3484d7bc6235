package input

import (
	"errors"
	"strings"
)

var errOpenQuote = errors.New(`a quote is never closed; close it, or write it as ""`)

// eachDelimited reads separated values. It stands in for encoding/csv, which either refuses
// the bare quotes of real exports or, in its lazy mode, lets one swallow the rows that follow.
func eachDelimited(w *window, separator byte, visit func(*Row) error) error {
	var row Row
	for {
		line, err := w.firstLine()
		if err != nil || w.text == "" {
			return err
		}
		row = Row{Line: w.line, Cells: row.Cells[:0]}
		length, lines := len(line), 1
		if strings.IndexByte(line, '"') < 0 {
			row.Cells = splitPlain(row.Cells, line, separator)
		} else if row.Cells, length, row.Err = splitQuoted(row.Cells, w.text[:min(len(w.text), MaxRowBytes+1)], separator); row.Err != nil {
			// Only this line is given up.
			row.Cells, length = splitPlain(row.Cells[:0], line, separator), len(line)
		} else {
			lines += strings.Count(w.text[:length], "\n")
		}
		if length > MaxRowBytes {
			return w.tooLong()
		}
		if err := checkText(w.text[:length], w.line); err != nil {
			return err
		}
		w.skip(length, lines)
		if err := visit(&row); err != nil {
			return err
		}
	}
}

func splitPlain(cells []string, line string, separator byte) []string {
	for {
		end := strings.IndexByte(line, separator)
		if end < 0 {
			return append(cells, line)
		}
		cells, line = append(cells, line[:end]), line[end+1:]
	}
}

// splitQuoted splits the row at the start of text, and returns its length.
func splitQuoted(cells []string, text string, separator byte) (_ []string, length int, err error) {
	for ; ; length++ {
		cell, taken, err := cutCell(text[length:], separator)
		if err != nil {
			return cells, 0, err
		}
		cells = append(cells, cell)
		if length += taken; length == len(text) || text[length] == '\n' {
			return cells, length, nil
		}
	}
}

func cutCell(text string, separator byte) (cell string, length int, err error) {
	endsCell := func(at int) bool { return at == len(text) || text[at] == separator || text[at] == '\n' }
	skipSpaces := func(at int) int { return len(text) - len(strings.TrimLeft(text[at:], " ")) }
	if open := skipSpaces(0); open < len(text) && text[open] == '"' {
		closing := closingQuote(text, open+1)
		if closing >= 0 && endsCell(skipSpaces(closing+1)) {
			return strings.ReplaceAll(text[open+1:closing], `""`, `"`), skipSpaces(closing + 1), nil
		}
		// What is left is a cell that merely begins with a quoted word.
		if closing < 0 || strings.Contains(text[:closing], "\n") {
			return "", 0, errOpenQuote
		}
	}
	for !endsCell(length) {
		length++
	}
	return text[:length], length, nil
}

// closingQuote finds the first quote that is not doubled, or -1.
func closingQuote(text string, from int) int {
	for {
		found := strings.IndexByte(text[from:], '"')
		if found < 0 {
			return -1
		}
		if from += found + 1; from == len(text) || text[from] != '"' {
			return from - 1
		}
		from++
	}
}
