package input

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"recs/internal/base/advice"
)

// Resolve finds each role's column: as named by the operator, by a known export, or by the best name.
// It gives a MissingError if a required role has none.
func (t *Table) Resolve(vocabulary Vocabulary) (Columns, error) {
	r := resolver{table: t, vocabulary: vocabulary, columns: make(Columns), settled: make(map[string]bool)}
	for _, header := range t.Header {
		r.names = append(r.names, nameOf(header))
	}
	if err := r.takeNamed(t.options.Columns); err != nil {
		return nil, err
	}
	r.takeExport()
	if err := r.takeBestNames(); err != nil {
		return nil, err
	}
	if err := r.checkRequired(); err != nil {
		return nil, err
	}
	return r.columns, nil
}

// resolver gives roles their columns in steps, of which an earlier one overrules a later.
type resolver struct {
	table      *Table
	vocabulary Vocabulary
	// names has one for each column.
	names []columnName

	columns Columns
	// settled has the roles that have a column, and those that are known to have none.
	settled map[string]bool
}

func (r *resolver) takeNamed(named map[string]string) error {
	known := r.vocabulary.roleNames()
	for _, role := range slices.Sorted(maps.Keys(named)) {
		option := advice.Set(columnOption, role)
		if !slices.Contains(known, role) {
			return advice.Errorf("%s is not one of %s", option, strings.Join(known, ", "))
		}
		r.settled[role] = true
		if named[role] == "" {
			continue
		}
		column, err := r.table.Column(named[role], option)
		if err != nil {
			return err
		}
		r.columns[role] = column
	}
	return nil
}

// takeExport leaves a role to the next step if the export's column for it is absent or empty.
func (r *resolver) takeExport() {
	var names []string
	for _, name := range r.names {
		names = append(names, name.whole)
	}
	export, found := r.vocabulary.exportWith(names)
	if !found {
		return
	}
	for role, name := range export.Columns {
		if r.settled[role] {
			continue
		}
		if name == "" {
			r.settled[role] = true
			continue
		}
		column := slices.Index(names, name)
		if column >= 0 && !r.table.isEmpty(column) {
			r.columns[role] = column
			r.settled[role] = true
		}
	}
}

func (r *resolver) takeBestNames() error {
	for _, role := range r.vocabulary.Roles {
		if r.settled[role.Name] {
			continue
		}
		column, err := r.choose(role)
		if err != nil {
			return err
		}
		if column != NoColumn {
			r.columns[role.Name] = column
			r.settled[role.Name] = true
		}
	}
	return nil
}

// candidate is a column whose name fits a role.
type candidate struct {
	column int
	rank   int
}

// candidatesFor lists the free columns whose names fit a role, best first.
func (r *resolver) candidatesFor(role Role) []candidate {
	var candidates []candidate
	for column, name := range r.names {
		rank, fits := role.rank(name)
		if fits && !r.columns.Uses(column) {
			candidates = append(candidates, candidate{column: column, rank: rank})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.rank, b.rank) })
	return candidates
}

// choose gives the best candidate that has values, or NoColumn.
func (r *resolver) choose(role Role) (int, error) {
	candidates := r.candidatesFor(role)
	for i, best := range candidates {
		rivals := candidates[i+1:]
		// An optional column with no rival is taken unread, since it may be filled further down.
		needsValues := role.Required || len(rivals) > 0
		if needsValues && r.table.isEmpty(best.column) {
			continue
		}
		if err := r.checkRivals(role, best, rivals); err != nil {
			return NoColumn, err
		}
		return best.column, nil
	}
	return NoColumn, nil
}

// checkRivals refuses to guess between columns with equally good names and different values.
func (r *resolver) checkRivals(role Role, best candidate, rivals []candidate) error {
	table := r.table
	for _, rival := range rivals {
		if rival.rank == best.rank && !table.isEmpty(rival.column) && table.differ(best.column, rival.column) {
			return advice.Errorf("%q and %q are equally good as the %s column; choose with %s",
				table.Header[best.column], table.Header[rival.column], role.Name, namingColumn(role.Name))
		}
	}
	return nil
}

func (r *resolver) checkRequired() error {
	var missing []string
	for _, role := range r.vocabulary.Roles {
		if role.Required && !r.columns.Has(role.Name) {
			missing = append(missing, role.Name)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	format := "found no %s column among %s; name it with"
	values := []any{strings.Join(missing, " column and no "), r.table.listColumns()}
	for _, role := range missing {
		format += " %s"
		values = append(values, namingColumn(role))
	}
	return MissingError{cause: advice.Errorf(format, values...)}
}

// namingColumn is the advice to name a role's column.
func namingColumn(role string) advice.Option {
	return advice.Set(columnOption, role+"=NAME")
}
