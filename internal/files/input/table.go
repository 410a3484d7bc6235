package input

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	// headingRows is how far down a header is looked for.
	headingRows = 50
	sampleRows  = 1000
	// sampleBytes ends a sample of long rows early.
	sampleBytes = 16 << 20
)

// ErrStop ends a visit early without failing it.
var ErrStop = errors.New("stop reading")

// Row is one row of a table. It is reused, and its strings pin a large buffer: clone those that you keep.
type Row struct {
	Line int
	// Cells are trimmed, and at least as many as the header's.
	Cells []string
	// JSON is the record, if the file is JSON.
	JSON string
	// Err says why the row cannot be used.
	Err error
}

func (r *Row) size() int {
	size := len(r.JSON)
	for _, cell := range r.Cells {
		size += len(cell)
	}
	return size
}

// Cell is a column's value, or empty for the column -1.
func (r *Row) Cell(column int) string {
	if column < 0 {
		return ""
	}
	return r.Cells[column]
}

// Optional is Cell for a column in which NA and NULL mean nothing.
func (r *Row) Optional(column int) string {
	if cell := r.Cell(column); !IsNull(cell) {
		return cell
	}
	return ""
}

// IsNull reports whether a cell is empty or says so.
func IsNull(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "#NV", "NULL", "null", "Null", "None", "NaN", "nan", "NaT", "<NA>", `\N`, "-", "–":
		return true
	}
	return false
}

// Table is a file of rows under a header.
type Table struct {
	File   *File
	Header []string
	// Sample is the first rows.
	Sample []Row
	// IsJSON says that rows come from records.
	IsJSON bool

	options Options
	heading heading
	// sampleIsAll says that the file has no rows but the sample's.
	sampleIsAll bool
	// separator is 0 unless the file is separated text.
	separator byte
	rows      func(visit func(*Row) error) error
	// needed is how many cells a row must have: those that every full row of the sample fills.
	needed int
	// pointDecimal says that the format itself writes numbers with a point.
	pointDecimal bool
	serialShift  float64
	// wasRejects says that cells were guarded against spreadsheets.
	wasRejects bool
}

// heading is a row that may be the header, and how many of its cells are known names.
type heading struct {
	line, known, filled int
	cells               []string
}

// OpenTable finds a file's format, separator and header, and reads a sample.
func OpenTable(file *File, options Options, vocabulary Vocabulary) (*Table, error) {
	t := &Table{File: file, options: options}
	if err := t.probe(vocabulary); err != nil {
		return nil, err
	}
	t.Header = t.heading.cells[:t.heading.filled]
	if len(t.Header) == 0 && !t.IsJSON {
		return nil, errors.New("the file is empty")
	}
	if len(t.Header) > MaxColumns {
		return nil, fmt.Errorf("it has more than the limit of %d columns", MaxColumns)
	}
	t.wasRejects = slices.Contains(t.Header, ReasonColumn)
	return t, t.readSample()
}

func (t *Table) readSample() error {
	filledIn := make([]int, len(t.Header))
	var fullRows, size int
	t.sampleIsAll = true
	err := t.each(func(row *Row, cells int) error {
		kept := Row{
			Line:  row.Line,
			Cells: cloneAll(row.Cells[:len(t.Header)]),
			JSON:  strings.Clone(row.JSON),
			Err:   row.Err,
		}
		t.Sample = append(t.Sample, kept)
		size += kept.size()
		if cells >= len(t.Header) {
			fullRows++
			for column := range filledIn {
				filledIn[column] += min(len(row.Cells[column]), 1)
			}
		}
		if len(t.Sample) == sampleRows || size > sampleBytes {
			t.sampleIsAll = false
			return ErrStop
		}
		return nil
	})
	// Only separated text can lose the end of a row; editors also drop trailing empty cells.
	for column, filled := range filledIn {
		if t.separated() && filled == fullRows && 10*fullRows >= 9*len(t.Sample) {
			t.needed = column + 1
		}
	}
	return err
}

func (t *Table) separated() bool { return t.separator != 0 }

// Separator is the file's own, or a comma if it has none.
func (t *Table) Separator() rune { return rune(cmp.Or(t.separator, ',')) }

func cloneAll(cells []string) []string {
	clones := make([]string, len(cells))
	for i, cell := range cells {
		clones[i] = strings.Clone(cell)
	}
	return clones
}

var jsonName = regexp.MustCompile(`(?i)\.(nd)?jsonl?(\.\w+)?$`)

// format tells whether a file is a workbook or JSON, by its content.
func (f *File) format(options Options) (workbook, isJSON bool, err error) {
	err = f.Bytes(func(content *bufio.Reader) error {
		magic, _ := content.Peek(4)
		if workbook = bytes.Equal(magic, []byte("PK\x03\x04")); bytes.Equal(magic, []byte("\xd0\xcf\x11\xe0")) {
			return errOldWorkbook
		}
		return nil
	})
	if err != nil || workbook {
		return workbook, false, err
	}
	err = f.text(options, func(w *window) error {
		if err := w.fill(); err != nil {
			return err
		}
		emptyLog := w.text == "" && isLogName(filepath.Base(f.Name))
		isJSON = looksLikeJSON.MatchString(w.text) || jsonName.MatchString(f.Name) || emptyLog
		return nil
	})
	return false, isJSON, err
}

// IsJSON reports whether the file holds JSON records.
func (f *File) IsJSON(options Options) (bool, error) {
	_, isJSON, err := f.format(options)
	return isJSON, err
}

func (t *Table) probe(vocabulary Vocabulary) error {
	workbook, isJSON, err := t.File.format(t.options)
	switch {
	case err != nil:
		return err
	case workbook:
		return t.probeWorkbook(vocabulary)
	case isJSON:
		return t.probeJSON(vocabulary)
	}
	return t.probeSeparated(vocabulary)
}

func (t *Table) probeJSON(vocabulary Vocabulary) error {
	layout := &jsonRows{
		explode:  vocabulary.LineItems,
		isRecord: newRowShape(vocabulary, t.options.Columns).isRecord,
		columns:  make(map[string]int),
	}
	t.IsJSON = true
	t.pointDecimal = true
	t.rows = func(visit func(*Row) error) error { return layout.each(t.File, t.options, visit) }
	// A key may first appear in the last record.
	if err := t.rows(func(*Row) error { return nil }); err != nil {
		return err
	}
	t.heading = heading{cells: layout.header, filled: len(layout.header)}
	return nil
}

func (t *Table) probeSeparated(vocabulary Vocabulary) error {
	err := t.File.text(t.options, func(w *window) error { return t.chooseSeparator(w, vocabulary) })
	if err != nil {
		return err
	}
	t.pointDecimal = t.separator == ','
	t.rows = func(visit func(*Row) error) error {
		return t.File.text(t.options, func(w *window) error { return eachDelimited(w, t.separator, visit) })
	}
	return nil
}

// chooseSeparator takes the separator that gives the best header.
func (t *Table) chooseSeparator(w *window, vocabulary Vocabulary) error {
	if err := w.fill(); err != nil {
		return err
	}
	start := w.text
	if !w.ended {
		start = start[:strings.LastIndexByte(start, '\n')+1]
	}
	for _, separator := range []byte(",;\t|") {
		found, err := t.findHeading(vocabulary, func(visit func(*Row) error) error {
			return eachDelimited(windowOn(start, 1), separator, visit)
		})
		if err != nil {
			return err
		}
		if t.separator == 0 || found.beats(t.heading) {
			t.heading = found
			t.separator = separator
		}
	}
	if t.heading.cells == nil && !w.ended {
		return w.tooLong()
	}
	return nil
}

func (h heading) beats(other heading) bool {
	return h.known > other.known || h.known == other.known && (h.line == other.line || h.known == 0) && h.filled > other.filled
}

// findHeading takes the first row with the most known names, which passes over titles.
func (t *Table) findHeading(vocabulary Vocabulary, rows func(func(*Row) error) error) (best heading, err error) {
	seen := 0
	err = rows(func(row *Row) error {
		candidate := heading{line: row.Line, cells: cloneAll(row.Cells)}
		roles := make(map[string]bool)
		for column, cell := range candidate.cells {
			if candidate.cells[column] = trim(cell); candidate.cells[column] != "" {
				candidate.filled = column + 1
				if role := vocabulary.roleOf(candidate.cells[column], t.options.Columns); role != "" && column < MaxColumns {
					roles[role] = true
				}
			}
		}
		if candidate.known = len(roles); candidate.beats(best) {
			best = candidate
		}
		if seen += min(candidate.filled, 1); seen == headingRows {
			return ErrStop
		}
		return nil
	})
	return best, unlessStopped(err)
}

func unlessStopped(err error) error {
	if errors.Is(err, ErrStop) {
		return nil
	}
	return err
}

// Each visits the rows under the header, passing over empty ones and repeats of the header.
func (t *Table) Each(visit func(*Row) error) error {
	return t.each(func(row *Row, _ int) error { return visit(row) })
}

func (t *Table) each(visit func(row *Row, cells int) error) error {
	width := len(t.Header)
	return unlessStopped(t.rows(func(row *Row) error {
		if row.Line <= t.heading.line {
			return nil
		}
		cells, filled := len(row.Cells), 0
		for column, cell := range row.Cells {
			if cell = trim(cell); cell != "" {
				filled = column + 1
			}
			if row.Cells[column] = cell; t.wasRejects {
				row.Cells[column] = unguard(cell)
			}
		}
		for len(row.Cells) < width {
			row.Cells = append(row.Cells, "")
		}
		switch {
		case row.Err != nil || t.IsJSON:
		case filled == 0, filled == width && slices.Equal(row.Cells[:width], t.Header):
			return nil
		case filled > width && t.separated():
			row.Err = fmt.Errorf("the row has %d cells but the header has %d; quote values that hold the separator", filled, width)
		case cells < t.needed:
			row.Err = fmt.Errorf("the row has %d cells but the header has %d; is it cut off?", cells, width)
		}
		return visit(row, cells)
	}))
}

// trim drops white space, invisible marks, and the ="..." with which exports keep zeros from Excel.
func trim(cell string) string {
	if cell == "" || cell[0] > ' ' && cell[0] < 0x80 && cell[0] != '=' && cell[len(cell)-1] > ' ' && cell[len(cell)-1] < 0x80 {
		return cell
	}
	cell = strings.TrimSpace(strings.Trim(cell, "\ufeff\u200b"))
	if len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.IndexByte(cell[2:], '"') == len(cell)-3 {
		return cell[2 : len(cell)-1]
	}
	return cell
}
