// Package orderfile reads order lines from whatever a shop system or a spreadsheet exported.
//
// Open gives each role its column (vocabulary.go, exports.go, columns.go). Each row then has its values read
// (values.go) and its statuses (status.go), is completed from its order's first row (line.go), and gets the
// identity from which its id follows (identity.go).
package orderfile

import (
	"fmt"

	"recs/internal/files/input"
	"recs/internal/lists/charge"
)

// Reader reads one file, any number of times. It is not safe for concurrent use.
type Reader struct {
	Table   *input.Table
	Columns input.Columns
	// Source keeps the order numbers of two storefronts apart.
	Source string

	at     *positions
	values *valueReader
	// unknownStatuses are those of the last reading.
	unknownStatuses map[string]int
}

// Open settles a file's columns, dates and numbers, and refuses it if they are ambiguous.
func Open(file *input.File, options input.Options) (*Reader, error) {
	table, err := input.OpenTable(file, options, Vocabulary)
	if err != nil {
		return nil, err
	}
	columns, err := resolveColumns(table, options)
	if err != nil {
		return nil, err
	}
	at := positionsOf(columns)
	values := newValueReader(table, at)
	for _, row := range table.Sample {
		if err := values.read(&Line{Row: &row}); input.Ambiguous(err) {
			return nil, fmt.Errorf("line %d: %w", row.Line, err)
		}
	}
	// An import may hold thousands of readers.
	table.Sample = nil
	return &Reader{Table: table, Columns: columns, at: at, values: values}, nil
}

// UnknownStatuses counts the rows of each status that the last reading did not know. Those rows count.
func (r *Reader) UnknownStatuses() map[string]int {
	return r.unknownStatuses
}

// Each visits every row, the rejected ones too.
func (r *Reader) Each(visit func(*Line) error) error {
	pass := &reading{source: r.Source, at: r.at, values: r.values, statuses: newStatusReader(r.at)}
	r.unknownStatuses = pass.statuses.unknown
	var line Line
	return r.Table.Each(func(row *input.Row) error {
		line = Line{Row: row}
		if err := pass.fill(&line); err != nil {
			return err
		}
		return visit(&line)
	})
}

// reading is one pass over a file, with what its rows so far mean for the next.
type reading struct {
	source   string
	at       *positions
	values   *valueReader
	statuses *statusReader
	head     orderHead
	seen     occurrences
}

// fill reads a line from its row. It returns only what must stop the file; a bad row gets an Err.
func (r *reading) fill(line *Line) error {
	row := line.Row
	valueErr := r.values.read(line)
	if valueErr != nil && row.Err == nil && input.Ambiguous(valueErr) {
		return fmt.Errorf("line %d: %w", row.Line, valueErr)
	}
	r.readIDs(line)
	status := r.statuses.read(line)
	if line.Order == r.head.order {
		r.head.complete(line, status)
	} else {
		r.head.begin(line, status)
	}
	line.Err = whyRejected(line, valueErr)
	identify(line, row.Optional(r.at.line), &r.seen)
	return nil
}

// readIDs needs the line to have its product's name.
func (r *reading) readIDs(line *Line) {
	line.Order = line.Row.Cell(r.at.order)
	if line.Order != "" && r.source != "" {
		line.Order = r.source + ":" + line.Order
	}
	line.Product = line.Row.Cell(r.at.product)
	if line.Product == "" && charge.Is("", line.Name) {
		// Shops give a tip or a fee no SKU.
		line.Product = line.Name
	}
}

// whyRejected puts a fault of the whole row before one of its ids, and that before one of its values.
func whyRejected(line *Line, valueErr error) error {
	if line.Row.Err != nil {
		return line.Row.Err
	}
	if err := input.CheckID("order id", line.Order); err != nil {
		return err
	}
	if err := input.CheckID("product id", line.Product); err != nil {
		return err
	}
	return valueErr
}
