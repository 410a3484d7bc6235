package input

import (
	"fmt"
	"slices"
)

// LineItemColumn is the header of the column that holds one key of an order's line items.
func LineItemColumn(key string) string {
	return lineItemPrefix + key
}

// IsOfLineItem reports whether a header is a line item's, as "Lineitem price" is.
func IsOfLineItem(header string) bool {
	return nameOf(header).ofLine
}

// Reshape is a table of another header, whose rows are those that spread visits for each of this table's.
func (t *Table) Reshape(header []string, spread func(row *Row, visit func(*Row) error) error) (*Table, error) {
	if len(header) > MaxColumns {
		return nil, fmt.Errorf("it has more than the limit of %d columns", MaxColumns)
	}
	reshaped := t.layout
	reshaped.heading = heading{names: slices.Clone(header)}
	reshaped.rows = func(visit func(*Row) error) error {
		return t.Each(func(row *Row) error { return spread(row, visit) })
	}
	return newTable(reshaped, t.options)
}
