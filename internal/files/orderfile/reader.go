// Package orderfile reads order lines from whatever a shop system or a spreadsheet exported.
//
// Open spreads out lines that are packed into an order's row (packed.go), and gives each role its column, by name
// (vocabulary.go, languages.go, package platform) and by value (doubts.go, amounts.go). Each row that is a line
// (shape.go) then has its values read (values.go) and its statuses (status.go), is completed from its order's
// first row (line.go), and gets the identity from which its id follows (identity.go).
package orderfile

import (
	"fmt"
	"strconv"

	"github.com/zeebo/xxh3"

	"recs/internal/files/input"
	"recs/internal/lists/charge"
)

// Reader reads one file, any number of times. It is not safe for concurrent use.
type Reader struct {
	Table   *input.Table
	Columns input.Columns
	// Source keeps the order numbers of two storefronts apart.
	Source string
	// Doubts say what in the file could be read in two ways, and which was chosen.
	Doubts []error

	at     *positions
	shape  shape
	values *valueReader
	// unknownStatuses and passedOver are those of the last reading.
	unknownStatuses map[string]int
	passedOver      int
}

// Open settles a file's columns, dates and numbers, and refuses it if they are ambiguous.
func Open(file *input.File, options input.Options) (*Reader, error) {
	table, err := input.OpenTable(file, options, Vocabulary)
	if err != nil {
		return nil, err
	}
	found, err := understand(table, options)
	if err != nil {
		return nil, err
	}
	at := positionsOf(found.table, found.columns)
	reader := &Reader{
		Table:   found.table,
		Columns: found.columns,
		Doubts:  found.doubts,
		at:      at,
		shape:   shapeOf(found.table, at),
		values:  newValueReader(found.table, at, found.wholeRate),
	}
	for _, row := range found.table.Sample {
		if err := reader.values.read(&Line{Row: &row}); input.Ambiguous(err) {
			return nil, fmt.Errorf("line %d: %w", row.Line, err)
		}
	}
	// An import may hold thousands of readers.
	table.Sample = nil
	found.table.Sample = nil
	return reader, nil
}

// PassedOver counts the rows of the last reading that were no lines, such as totals and notes.
func (r *Reader) PassedOver() int {
	return r.passedOver
}

// UnknownStatuses counts the rows of each status that the last reading did not know. Those rows count.
func (r *Reader) UnknownStatuses() map[string]int {
	return r.unknownStatuses
}

// Each visits every line, the rejected ones too.
func (r *Reader) Each(visit func(*Line) error) error {
	pass := &reading{
		source:      r.Source,
		at:          r.at,
		values:      r.values,
		statuses:    newStatusReader(r.at),
		continues:   r.shape.continues,
		joinsOrders: r.Table.IsJoined(r.at.order),
	}
	r.unknownStatuses = pass.statuses.unknown
	r.passedOver = 0
	var line Line
	return r.Table.Each(func(row *input.Row) error {
		if r.shape.isRemark(row) || r.shape.isPart(row) {
			r.passedOver++
			return nil
		}
		isHead := r.shape.isHead(row, pass.head.typedOrder)
		line = Line{Row: row}
		if err := pass.fill(&line); err != nil {
			return err
		}
		if isHead {
			r.passedOver++
			return nil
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
	// continues says that a row without an order is of the one above.
	continues bool
	// joinsOrders says that an order is known by several columns.
	joinsOrders bool

	head orderHead
	seen occurrences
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
		r.head.begin(line, row.Cell(r.at.order), status)
	}
	line.Err = whyRejected(line, valueErr)
	identify(line, row.Optional(r.at.line), &r.seen)
	return nil
}

// readIDs needs the line to have its product's name, its time and its customer.
func (r *reading) readIDs(line *Line) {
	row := line.Row
	line.Product = row.Cell(r.at.product)
	if line.Product == "" && charge.Is("", line.Name) {
		// Shops give a tip or a fee no SKU.
		line.Product = line.Name
	}
	line.ByOtherID = r.at.bestID != r.at.product && r.at.bestID != input.NoColumn && row.Optional(r.at.bestID) == ""

	if r.continues && row.Cell(r.at.order) == "" && line.Product != "" && r.head.admits(line) {
		// The row itself gets the id, so that it is whole in a rejects file too.
		row.Cells[r.at.order] = r.head.typedOrder
		line.Continues = true
	}
	line.Order = row.Cell(r.at.order)
	if isNoOrder(line.Order) {
		line.Order = ""
	}
	if line.Order != "" && r.joinsOrders {
		// A part may be the customer, whom an order's id must not go on naming once they are forgotten.
		line.Order = strconv.FormatUint(xxh3.HashString(line.Order), 36)
	}
	if line.Order != "" && r.source != "" {
		line.Order = r.source + ":" + line.Order
	}
}

// isNoOrder holds for what databases and data frames write for nothing, which would make one basket of all such lines.
// Other words for nothing, such as NA, may be ids.
func isNoOrder(id string) bool {
	return id == "NULL" || id == `\N` || id == "NaN" || id == "#N/A"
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
