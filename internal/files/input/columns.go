package input

import (
	"fmt"
	"slices"
	"strings"

	"recs/internal/base/advice"
)

// Columns is the column of each role that has one.
type Columns map[string]int

// Of is a role's column, or NoColumn.
func (c Columns) Of(role string) int {
	if column, ok := c[role]; ok {
		return column
	}
	return NoColumn
}

// Has reports whether a role has a column.
func (c Columns) Has(role string) bool {
	return c.Of(role) != NoColumn
}

// Uses reports whether any role has one of a table's columns for its own.
func (c Columns) Uses(t *Table, column int) bool {
	for _, used := range c {
		if t.Source(used) == column {
			return true
		}
	}
	return false
}

// Named gives the header of each role's column.
func (c Columns) Named(t *Table) map[string]string {
	named := make(map[string]string, len(c))
	for role, column := range c {
		named[role] = t.Name(column)
	}
	return named
}

// Mentions reports whether any column has a name of the role.
func (t *Table) Mentions(role Role) bool {
	return slices.ContainsFunc(t.Header, role.Fits)
}

// Column finds a column by its exact or normalized name. namedBy is the option that gave the name.
func (t *Table) Column(name string, namedBy advice.Option) (int, error) {
	if column := slices.Index(t.Header, name); column >= 0 {
		return column, nil
	}
	normalized := Normalize(name)
	for column, header := range t.Header {
		if Normalize(header) == normalized {
			return column, nil
		}
	}
	if column := slices.Index(t.Header, LineItemColumn(name)); column >= 0 {
		return column, nil
	}
	return NoColumn, advice.Errorf("%s names %q, but the columns are %s", namedBy, name, t.listColumns())
}

// namedColumn is Column for a name that may also be several, as A+B.
func (t *Table) namedColumn(name string, namedBy advice.Option) (int, error) {
	column, err := t.Column(name, namedBy)
	if err == nil || !strings.Contains(name, "+") {
		return column, err
	}
	joined := derivation{joins: true}
	for part := range strings.SplitSeq(name, "+") {
		source, err := t.Column(strings.TrimSpace(part), namedBy)
		if err != nil {
			return NoColumn, err
		}
		joined.sources = append(joined.sources, source)
	}
	return t.derive(joined), nil
}

func (t *Table) listColumns() string {
	const mostListed = 100
	return fmt.Sprintf("%.60q", t.Header[:min(len(t.Header), mostListed)])
}
