package input

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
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
	if err := r.takeExport(); err != nil {
		return nil, err
	}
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
	// doubts say why columns were passed over for required roles.
	doubts []string
}

func (r *resolver) takeNamed(named map[string]string) error {
	known := r.vocabulary.RoleNames()
	for _, role := range slices.Sorted(maps.Keys(named)) {
		option := advice.Set(columnOption, role)
		if !slices.Contains(known, role) {
			return advice.Errorf("%s is not one of %s", option, strings.Join(known, ", "))
		}
		r.settled[role] = true
		if named[role] == "" {
			continue
		}
		column, err := r.table.namedColumn(named[role], option)
		if err != nil {
			return err
		}
		r.columns[role] = column
	}
	return nil
}

// takeExport leaves a role to the next step if the export's columns for it are absent or empty.
func (r *resolver) takeExport() error {
	export, found := r.table.ExportOf(r.vocabulary)
	if !found {
		return nil
	}
	r.table.monthFirst = export.MonthFirst
	known := r.vocabulary.RoleNames()
	for _, role := range slices.Sorted(maps.Keys(export.Roles)) {
		if !slices.Contains(known, role) {
			return fmt.Errorf("the platform %s names the role %q, which is not one of %s",
				export.Platform, role, strings.Join(known, ", "))
		}
		if r.settled[role] {
			continue
		}
		recipe := export.Roles[role]
		sources := r.sourcesOf(recipe)
		if len(sources) > 0 {
			r.columns[role] = r.table.derive(derivation{sources: sources, recipe: recipe})
		}
		r.settled[role] = len(sources) > 0 || len(recipe.Columns) == 0
	}
	return nil
}

// sourcesOf are those of a recipe's columns that the table has, from the first that is not empty.
func (r *resolver) sourcesOf(recipe Recipe) []int {
	names := normalizeAll(r.table.Header)
	_, emptyHasMeaning := recipe.Values[""]
	var sources []int
	for _, name := range recipe.Columns {
		column := slices.Index(names, Normalize(name))
		if column >= 0 && (len(sources) > 0 || emptyHasMeaning || !r.table.IsEmpty(column)) {
			sources = append(sources, column)
		}
	}
	return sources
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

// candidatesFor lists the free columns whose names fit a role and whose values do not belie it, best first.
func (r *resolver) candidatesFor(role Role) []Candidate {
	var candidates []Candidate
	for column, name := range r.names {
		rank, fits := role.rank(name)
		if !fits || r.columns.Uses(r.table, column) {
			continue
		}
		candidate := Candidate{Table: r.table, Column: column, Name: name.core, Found: r.columns, rank: rank}
		if !r.doubted(role, candidate) {
			candidates = append(candidates, candidate)
		}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(a.rank, b.rank) })
	return candidates
}

func (r *resolver) doubted(role Role, candidate Candidate) bool {
	if role.Doubt == nil {
		return false
	}
	doubt := role.Doubt(candidate)
	if doubt != "" && role.Required {
		r.doubts = append(r.doubts, fmt.Sprintf("%q %s", r.table.Name(candidate.Column), doubt))
	}
	return doubt != ""
}

// choose gives the best candidate that has values, or NoColumn.
func (r *resolver) choose(role Role) (int, error) {
	candidates := r.candidatesFor(role)
	for i, best := range candidates {
		rivals := candidates[i+1:]
		// An optional column with no rival is taken unread, since it may be filled further down.
		needsValues := role.Required || len(rivals) > 0
		if needsValues && r.table.IsEmpty(best.Column) {
			continue
		}
		if err := r.checkRivals(role, best, rivals); err != nil {
			return NoColumn, err
		}
		if !role.FallsBack {
			return best.Column, nil
		}
		return r.table.derive(derivation{sources: columnsOf(candidates[i:])}), nil
	}
	return NoColumn, nil
}

func columnsOf(candidates []Candidate) []int {
	columns := make([]int, len(candidates))
	for i, candidate := range candidates {
		columns[i] = candidate.Column
	}
	return columns
}

// checkRivals refuses to guess between columns with equally good names and different values.
func (r *resolver) checkRivals(role Role, best Candidate, rivals []Candidate) error {
	table := r.table
	for _, rival := range rivals {
		if rival.rank == best.rank && !table.IsEmpty(rival.Column) && table.differ(best.Column, rival.Column) {
			return advice.Errorf("%q and %q are equally good as the %s column; choose with %s",
				table.Header[best.Column], table.Header[rival.Column], role.Name, NamingColumn(role.Name))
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
	format := "found no %s column among %s%s; name it with"
	var doubts string
	if len(r.doubts) > 0 {
		doubts = " (" + strings.Join(r.doubts, "; ") + ")"
	}
	values := []any{strings.Join(missing, " column and no "), r.table.listColumns(), doubts}
	for _, role := range missing {
		format += " %s"
		values = append(values, NamingColumn(role))
	}
	return MissingError{Roles: missing, Found: r.columns, cause: advice.Errorf(format, values...)}
}

// NamingColumn is the advice to name a role's column.
func NamingColumn(role string) advice.Option {
	return advice.Set(columnOption, role+"=NAME")
}

// GivingColumn is the advice to give a role a certain column, quoted if a shell needs that.
func GivingColumn(role, name string) advice.Option {
	value := role + "=" + name
	if !plainWord.MatchString(value) {
		value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	return advice.Set(columnOption, value)
}

var plainWord = regexp.MustCompile(`^[\w.+=/-]+$`)
