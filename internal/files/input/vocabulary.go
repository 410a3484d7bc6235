package input

import (
	"slices"
	"strings"
)

// Vocabulary is the names by which the columns of a kind of file are known. All its names are as Normalize gives them.
type Vocabulary struct {
	// Roles are in order of precedence: a column serves the first that takes it.
	Roles []Role
	// Exports are well-known files, whose names override the usual ones. The first that fits is taken.
	Exports []Export
	// LineItems says that a JSON record may hold an array of rows.
	LineItems bool
}

// Role is a meaning that a column can have.
type Role struct {
	// Name is what the operator calls it.
	Name     string
	Required bool
	// Ranks are the names of its columns, best first. Those of one rank are equally good.
	Ranks [][]string
	// LastResort matches names that are worse than all ranks.
	LastResort func(name string) bool
}

// Export is a well-known file.
type Export struct {
	// Signature is the names that a file must all have to be this one.
	Signature []string
	// Columns gives the name of a role's column. An empty name says that the export has none.
	Columns map[string]string
}

// Ranked gives each of the space-separated names a rank of its own.
func Ranked(names string) [][]string {
	var ranks [][]string
	for name := range strings.FieldsSeq(names) {
		ranks = append(ranks, []string{name})
	}
	return ranks
}

// IDs gives two ranks for some stems that are equally good: with a suffix that means an id, and then bare.
func IDs(stems ...string) [][]string {
	return [][]string{Suffixed(stems...), stems}
}

var idSuffixes = []string{"id", "number", "no", "nr", "num", "nummer", "code", "ref", "reference", "key"}

// Suffixed is one rank: each stem with each suffix that means an id.
func Suffixed(stems ...string) []string {
	var names []string
	for _, stem := range stems {
		for _, suffix := range idSuffixes {
			names = append(names, stem+suffix)
		}
	}
	return names
}

// rank is lower for a better name. Within one of the role's ranks, a name that fits whole beats one that fits in part.
func (r Role) rank(name columnName) (rank int, fits bool) {
	for i, equals := range r.Ranks {
		if slices.Contains(equals, name.whole) {
			return 2 * i, true
		}
		if slices.Contains(equals, name.core) {
			return 2*i + 1, true
		}
	}
	if r.LastResort != nil && r.LastResort(name.whole) {
		return 2 * len(r.Ranks), true
	}
	return 0, false
}

func (r Role) fits(name columnName) bool {
	_, fits := r.rank(name)
	return fits
}

// countRoles is how many different roles the cells of a row would name, if it were the header.
// named is the columns that the operator gave.
func (v Vocabulary) countRoles(cells []string, named map[string]string) int {
	roles := make(map[string]bool)
	for _, cell := range cells[:min(len(cells), MaxColumns)] {
		if role := v.roleOf(cell, named); role != "" {
			roles[role] = true
		}
	}
	return len(roles)
}

// roleOf is the name of the first role that a header fits, or empty.
func (v Vocabulary) roleOf(header string, named map[string]string) string {
	const longestHeader = 100
	if header == "" || len(header) > longestHeader {
		return ""
	}
	name := nameOf(header)
	for _, role := range v.Roles {
		wanted, isNamed := named[role.Name]
		if isNamed && Normalize(wanted) == name.whole {
			return role.Name
		}
		if role.fits(name) {
			return role.Name
		}
	}
	return ""
}

func (v Vocabulary) roleNames() []string {
	var names []string
	for _, role := range v.Roles {
		names = append(names, role.Name)
	}
	return names
}

// exportWith is the first export whose signature is among some names.
func (v Vocabulary) exportWith(names []string) (Export, bool) {
	isLacking := func(name string) bool { return !slices.Contains(names, name) }
	for _, export := range v.Exports {
		if !slices.ContainsFunc(export.Signature, isLacking) {
			return export, true
		}
	}
	return Export{}, false
}
