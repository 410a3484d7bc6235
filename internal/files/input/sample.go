package input

import "slices"

const (
	sampleRows = 1000
	// sampleBytes ends a sample of long rows early.
	sampleBytes = 16 << 20
)

// readSample keeps the first rows, and learns from them how many cells a row must have.
func (t *Table) readSample() error {
	var size int
	var fullRows []Row
	t.sampleIsAll = true
	err := t.each(func(row *Row, cells int) error {
		kept := row.clone(len(t.Header))
		t.Sample = append(t.Sample, kept)
		if cells >= len(t.Header) {
			fullRows = append(fullRows, kept)
		}
		size += kept.size()
		if len(t.Sample) == sampleRows || size > sampleBytes {
			t.sampleIsAll = false
			return ErrStop
		}
		return nil
	})
	if err != nil {
		return err
	}
	// Editors drop the empty cells at the end of a row, so a short row is suspect only where nine in ten are full.
	if 10*len(fullRows) >= 9*len(t.Sample) {
		t.leastCells = lastAlwaysFilled(fullRows, len(t.Header)) + 1
	}
	return nil
}

// lastAlwaysFilled is the last column in which every row has a value, or NoColumn.
func lastAlwaysFilled(rows []Row, width int) int {
	for column := width - 1; column >= 0; column-- {
		lacksValue := func(row Row) bool { return row.Cells[column] == "" }
		if !slices.ContainsFunc(rows, lacksValue) {
			return column
		}
	}
	return NoColumn
}

// AnyRow looks in the sample, and in the whole file only if the sample does not settle it.
// A file that cannot be read to its end fails when it is imported.
func (t *Table) AnyRow(test func(*Row) bool) bool {
	for i := range t.Sample {
		if test(&t.Sample[i]) {
			return true
		}
	}
	if t.sampleIsAll {
		return false
	}
	found := false
	_ = t.Each(func(row *Row) error {
		found = test(row)
		if found {
			return ErrStop
		}
		return nil
	})
	return found
}

// IsEmpty reports whether the table has rows, and none of them has a value in a column.
func (t *Table) IsEmpty(column int) bool {
	return len(t.Sample) > 0 && !t.AnyRow(func(row *Row) bool { return row.Optional(column) != "" })
}

// differ reports whether any row has different values in two columns.
func (t *Table) differ(a, b int) bool {
	return t.AnyRow(func(row *Row) bool { return row.Cell(a) != row.Cell(b) })
}
