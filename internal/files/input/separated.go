package input

import (
	"strings"

	"recs/internal/base/ahead"
)

// separators are tried in this order, and the first wins a tie.
const separators = ",;\t|"

// separatedFormat is CSV, with any of the separators.
type separatedFormat struct{}

func (separatedFormat) probe(file *File, options Options, vocabulary Vocabulary) (layout, error) {
	var found layout
	err := file.text(options, func(w *window) (err error) {
		found, err = chooseSeparator(w, options, vocabulary)
		return err
	})
	if err != nil {
		return layout{}, err
	}
	// Where a comma is the decimal mark, a spreadsheet separates with something else.
	found.pointDecimal = found.separator == ','
	found.rows = func(visit func(*Row) error) error {
		return file.text(options, func(w *window) error {
			split := func(visit func(*Row) error) error { return splitRows(w, found.separator, visit) }
			return ahead.Each(split, keepRow, visit)
		})
	}
	return found, nil
}

func keepRow(into, row *Row) (bytes int) {
	*into = Row{Line: row.Line, Cells: append(into.Cells[:0], row.Cells...), Err: row.Err}
	const cellOverhead = 16
	return row.size() + cellOverhead*len(row.Cells)
}

// chooseSeparator takes the separator that gives the best heading in the first window of the text.
func chooseSeparator(w *window, options Options, vocabulary Vocabulary) (layout, error) {
	if err := w.fill(); err != nil {
		return layout{}, err
	}
	wholeLines := w.text
	if !w.ended {
		wholeLines = wholeLines[:strings.LastIndexByte(wholeLines, '\n')+1]
	}
	var best layout
	for _, separator := range []byte(separators) {
		rows := func(visit func(*Row) error) error {
			return splitRows(windowOn(wholeLines, 1), separator, visit)
		}
		found, err := findHeading(rows, options, vocabulary)
		if err != nil {
			return layout{}, err
		}
		if !best.isSeparated() || found.beats(best.heading) {
			best = layout{heading: found, separator: separator}
		}
	}
	if len(best.heading.names) == 0 && !w.ended {
		return layout{}, w.tooLong()
	}
	return best, nil
}
