package input

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Vocabulary is the names by which the columns of a kind of file are known.
type Vocabulary struct {
	// Roles are in order of precedence: a column serves the first that takes it.
	Roles []Role
	// Exports are well-known files, whose names override the usual ones.
	Exports []Export
	// LineItems says that a JSON record may hold an array of rows.
	LineItems bool
}

// Role is a meaning that a column can have.
type Role struct {
	Name     string
	Required bool
	// Ranks are the normalized names, best first. Those of one rank are equally good.
	Ranks [][]string
	// LastResort matches normalized names that are worse than all ranks.
	LastResort func(name string) bool
}

// Export is recognised by having all of its Signature.
type Export struct {
	Signature []string
	// Columns gives a role's normalized name; empty means that the export has none.
	Columns map[string]string
}

// Ranked gives each of the space-separated names a rank of its own.
func Ranked(names string) (ranks [][]string) {
	for name := range strings.FieldsSeq(names) {
		ranks = append(ranks, []string{name})
	}
	return ranks
}

// IDs gives each stem two ranks: with a suffix that means an id, then bare. Stems joined by "|" are equally good.
func IDs(stems string) (ranks [][]string) {
	for equals := range strings.FieldsSeq(stems) {
		ranks = append(ranks, Suffixed(equals), strings.Split(equals, "|"))
	}
	return ranks
}

// Suffixed is the stems, joined by "|", with each suffix that means an id.
func Suffixed(stems string) (names []string) {
	for stem := range strings.SplitSeq(stems, "|") {
		for _, suffix := range []string{"id", "number", "no", "nr", "num", "nummer", "code", "ref", "reference", "key"} {
			names = append(names, stem+suffix)
		}
	}
	return names
}

var (
	remark  = regexp.MustCompile(`\s*[(\[][^(\[]*[)\]]\s*$`)
	spelled = strings.NewReplacer("#", "no", "ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")
)

// Normalize drops case, spacing and punctuation from a column's name.
func Normalize(name string) string {
	// A leading "#" marks a comment line, not a number.
	name = strings.TrimPrefix(strings.ToLower(norm.NFKC.String(name)), "#")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, spelled.Replace(name))
}

// spellings are a header's normalized name, then what is left without a remark or a line item's prefix.
func spellings(header string) [2]string {
	// A database's own key, such as _id, yields to the shop's.
	if strings.HasPrefix(header, "_") {
		return [2]string{header, Normalize(header)}
	}
	return [2]string{Normalize(header), strings.TrimPrefix(Normalize(remark.ReplaceAllString(header, "")), "lineitem")}
}

// rank is lower for a better name, and -1 for none of the role's.
func (r Role) rank(names [2]string) int {
	for rank, equals := range r.Ranks {
		for variant, name := range names {
			if slices.Contains(equals, name) {
				return 2*rank + variant
			}
		}
	}
	if r.LastResort != nil && r.LastResort(names[0]) {
		return 2 * len(r.Ranks)
	}
	return -1
}

func (v Vocabulary) roleOf(header string, named map[string]string) string {
	const longestName = 100
	if len(header) > longestName {
		return ""
	}
	names := spellings(header)
	for _, role := range v.Roles {
		if wanted, ok := named[role.Name]; ok && Normalize(wanted) == names[0] || role.rank(names) >= 0 {
			return role.Name
		}
	}
	return ""
}

// Columns is the column of each role that has one.
type Columns map[string]int

// Of is a role's column, or -1.
func (c Columns) Of(role string) int {
	if column, ok := c[role]; ok {
		return column
	}
	return -1
}

// Named gives the header of each role's column.
func (c Columns) Named(t *Table) map[string]string {
	named := make(map[string]string, len(c))
	for role, column := range c {
		named[role] = t.Header[column]
	}
	return named
}

// Mentions reports whether any column has a name of the role.
func (t *Table) Mentions(role Role) bool {
	return slices.ContainsFunc(t.Header, func(header string) bool { return role.rank(spellings(header)) >= 0 })
}

// Column finds a column by its exact or normalized name.
func (t *Table) Column(name, flag string) (int, error) {
	column := slices.Index(t.Header, name)
	if column < 0 {
		column = slices.IndexFunc(t.Header, func(header string) bool { return Normalize(header) == Normalize(name) })
	}
	if column < 0 {
		return 0, fmt.Errorf("%s names %q, but the columns are %s", flag, name, t.listColumns())
	}
	return column, nil
}

func (t *Table) listColumns() string {
	return fmt.Sprintf("%.60q", t.Header[:min(len(t.Header), 100)])
}

// MissingError means that a required role has no column.
type MissingError struct{ error }

// Resolve finds each role's column: as named by the operator, by a known export, or by the best name.
func (t *Table) Resolve(vocabulary Vocabulary) (Columns, error) {
	columns, settled := make(Columns), make(map[string]bool)
	for _, role := range slices.Sorted(maps.Keys(t.options.Columns)) {
		if !slices.ContainsFunc(vocabulary.Roles, func(r Role) bool { return r.Name == role }) {
			return nil, fmt.Errorf("--column %s is not one of %s", role, vocabulary.roleNames())
		}
		if settled[role] = true; t.options.Columns[role] != "" {
			var err error
			if columns[role], err = t.Column(t.options.Columns[role], "--column "+role); err != nil {
				return nil, err
			}
		}
	}
	names := make([][2]string, len(t.Header))
	for column, header := range t.Header {
		names[column] = spellings(header)
	}
	t.applyExport(vocabulary, names, columns, settled)
	var missing []string
	for _, role := range vocabulary.Roles {
		if !settled[role.Name] {
			if err := t.choose(role, names, columns); err != nil {
				return nil, err
			}
		}
		if role.Required && columns.Of(role.Name) < 0 {
			missing = append(missing, role.Name)
		}
	}
	if missing != nil {
		return nil, MissingError{fmt.Errorf("found no %s column among %s; name it with --column %s=NAME",
			strings.Join(missing, " column and no "), t.listColumns(), strings.Join(missing, "=NAME --column "))}
	}
	return columns, nil
}

func (v Vocabulary) roleNames() string {
	var names []string
	for _, role := range v.Roles {
		names = append(names, role.Name)
	}
	return strings.Join(names, ", ")
}

func (t *Table) applyExport(vocabulary Vocabulary, names [][2]string, columns Columns, settled map[string]bool) {
	find := func(name string) int {
		return slices.IndexFunc(names, func(spelt [2]string) bool { return spelt[0] == name })
	}
	for _, export := range vocabulary.Exports {
		if slices.ContainsFunc(export.Signature, func(name string) bool { return find(name) < 0 }) {
			continue
		}
		for role, name := range export.Columns {
			if column := find(name); !settled[role] && name != "" && column >= 0 && !t.empty(column) {
				columns[role] = column
			} else if name != "" {
				continue
			}
			settled[role] = true
		}
		return
	}
}

func (t *Table) choose(role Role, names [][2]string, columns Columns) error {
	var candidates []int
	for column := range names {
		if role.rank(names[column]) >= 0 && !slices.Contains(slices.Collect(maps.Values(columns)), column) {
			candidates = append(candidates, column)
		}
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return role.rank(names[a]) - role.rank(names[b]) })
	for i, best := range candidates {
		// An optional column with no rival is taken unread, since it may be filled further down.
		if (role.Required || i+1 < len(candidates)) && t.empty(best) {
			continue
		}
		for _, rival := range candidates[i+1:] {
			if role.rank(names[rival]) == role.rank(names[best]) && !t.empty(rival) && t.differ(best, rival) {
				return fmt.Errorf("%q and %q are equally good as the %s column; choose with --column %s=NAME", t.Header[best], t.Header[rival], role.Name, role.Name)
			}
		}
		columns[role.Name] = best
		break
	}
	return nil
}

// anyRow looks in the sample, and in the whole file only if the sample does not settle it.
// A file that cannot be read to its end fails when it is imported.
func (t *Table) anyRow(test func(*Row) bool) bool {
	found := slices.ContainsFunc(t.Sample, func(row Row) bool { return test(&row) })
	if found || t.sampleIsAll {
		return found
	}
	_ = t.Each(func(row *Row) error {
		found = test(row)
		if found {
			return ErrStop
		}
		return nil
	})
	return found
}

func (t *Table) empty(column int) bool {
	return len(t.Sample) > 0 && !t.anyRow(func(row *Row) bool { return row.Optional(column) != "" })
}

func (t *Table) differ(a, b int) bool {
	return t.anyRow(func(row *Row) bool { return row.Cells[a] != row.Cells[b] })
}
