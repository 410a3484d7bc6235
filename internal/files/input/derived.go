package input

import "strings"

// firstDerived is the number of the first derived column. It is beyond any row's own cells.
const firstDerived = MaxRowBytes + 1

// derivation is a column that is not in the file, and is worked out for each row from some that are.
type derivation struct {
	sources []int
	// joins says that the value is all the sources' together, and not the first that is filled.
	joins  bool
	recipe Recipe
}

func (d *derivation) valueIn(row *Row) string {
	if d.joins {
		return d.joinedIn(row)
	}
	for _, source := range d.sources {
		if value := d.translate(row.Optional(source)); value != "" {
			return value
		}
	}
	// Where there is nothing better, NA may be a real id.
	return d.translate(row.Cell(d.sources[0]))
}

// joinedIn is empty if any part is, since the rest would join rows that do not belong together.
func (d *derivation) joinedIn(row *Row) string {
	parts := make([]string, len(d.sources))
	for i, source := range d.sources {
		parts[i] = row.Optional(source)
		if parts[i] == "" {
			return ""
		}
	}
	return strings.Join(parts, "+")
}

func (d *derivation) translate(value string) string {
	if d.recipe.Pattern != nil {
		if groups := d.recipe.Pattern.FindStringSubmatch(value); len(groups) > 1 {
			value = groups[1]
		}
	}
	if d.recipe.Values == nil {
		return value
	}
	// A data frame saves the code 2 as 2.0.
	if meaning, known := d.recipe.Values[strings.TrimSuffix(strings.ToLower(value), ".0")]; known {
		return meaning
	}
	return value
}

// derive adds a column, unless it would only repeat its one source.
func (t *Table) derive(d derivation) int {
	if len(d.sources) == 1 && d.recipe.Pattern == nil && d.recipe.Values == nil {
		return d.sources[0]
	}
	t.derivations = append(t.derivations, d)
	for i := range t.Sample {
		t.fillDerived(&t.Sample[i])
	}
	return firstDerived + len(t.derivations) - 1
}

func (t *Table) fillDerived(row *Row) {
	row.derived = row.derived[:0]
	for i := range t.derivations {
		row.derived = append(row.derived, t.derivations[i].valueIn(row))
	}
}

// IsJoined reports whether a column is made of several, as A+B is.
func (t *Table) IsJoined(column int) bool {
	return column >= firstDerived && t.derivations[column-firstDerived].joins
}

// Source is the file's own column from which a column takes its values in the first place. A joined one has none.
func (t *Table) Source(column int) int {
	switch {
	case column < firstDerived:
		return column
	case t.IsJoined(column):
		return NoColumn
	}
	return t.derivations[column-firstDerived].sources[0]
}

// Name is a column's header.
func (t *Table) Name(column int) string {
	if !t.IsJoined(column) {
		return t.Header[t.Source(column)]
	}
	var names []string
	for _, source := range t.derivations[column-firstDerived].sources {
		names = append(names, t.Header[source])
	}
	return strings.Join(names, "+")
}
