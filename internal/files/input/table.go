package input

import (
	"errors"
	"fmt"
	"slices"
)

// Table is a file of rows under a header.
type Table struct {
	Header []string
	// Sample is the first rows.
	Sample []Row
	// IsJSON says that rows come from records.
	IsJSON bool

	options Options
	layout  layout
	// sampleIsAll says that the file has no rows but the sample's.
	sampleIsAll bool
	// leastCells is how many cells a row must have, or else it was cut off.
	leastCells int
	// isRejectsFile says that the cells were guarded against spreadsheets.
	isRejectsFile bool
	derivations   []derivation
	// monthFirst is what its platform says of its dates.
	monthFirst bool
}

// OpenTable finds a file's format and header, and reads a sample.
func OpenTable(file *File, options Options, vocabulary Vocabulary) (*Table, error) {
	format, err := formatOf(file, options)
	if err != nil {
		return nil, err
	}
	found, err := format.probe(file, options, vocabulary)
	if err != nil {
		return nil, err
	}
	if options.Layout == BasketsLayout && vocabulary.LineItems {
		found, err = basketsIn(found)
		if err != nil {
			return nil, err
		}
	}
	return newTable(found, options)
}

func newTable(found layout, options Options) (*Table, error) {
	header := found.heading.names
	if len(header) == 0 && !found.isJSON {
		return nil, errors.New("the file is empty")
	}
	if len(header) > MaxColumns {
		return nil, fmt.Errorf("it has more than the limit of %d columns", MaxColumns)
	}
	table := &Table{
		Header:        header,
		IsJSON:        found.isJSON,
		options:       options,
		layout:        found,
		isRejectsFile: slices.Contains(header, ReasonColumn),
	}
	if err := table.readSample(); err != nil {
		return nil, err
	}
	return table, nil
}

// Separator is the file's own, or a comma if it has none.
func (t *Table) Separator() rune {
	if !t.layout.isSeparated() {
		return ','
	}
	return rune(t.layout.separator)
}

// Each visits the rows under the header, passing over empty ones and repeats of the header.
func (t *Table) Each(visit func(*Row) error) error {
	return t.each(func(row *Row, _ int) error { return visit(row) })
}

// each also tells visit how many cells the row had in the file.
func (t *Table) each(visit func(row *Row, cells int) error) error {
	err := t.layout.rows(func(row *Row) error {
		if row.Line <= t.layout.heading.line {
			return nil
		}
		cells := len(row.Cells)
		filled := trimCells(row.Cells)
		if t.isRejectsFile {
			unguardCells(row.Cells)
		}
		row.padTo(len(t.Header))
		t.fillDerived(row)
		if row.Err != nil || t.IsJSON {
			return visit(row, cells)
		}
		if filled == 0 || slices.Equal(row.Cells[:filled], t.Header) {
			return nil
		}
		row.Err = t.checkWidth(cells, filled)
		return visit(row, cells)
	})
	return unlessStopped(err)
}

// checkWidth says why the cells of a row may have slipped out of their columns, as only those of separated text can.
func (t *Table) checkWidth(cells, filled int) error {
	width := len(t.Header)
	switch {
	case !t.layout.isSeparated():
		return nil
	case filled > width:
		return fmt.Errorf("the row has %d cells but the header has %d; quote values that hold the separator",
			filled, width)
	case cells < t.leastCells:
		return fmt.Errorf("the row has %d cells but the header has %d; is it cut off?", cells, width)
	}
	return nil
}
