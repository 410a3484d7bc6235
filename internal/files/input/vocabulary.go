package input

import (
	"slices"
	"strings"
)

// Vocabulary is the names by which the columns of a kind of file are known. All its names are as Normalize gives them.
type Vocabulary struct {
	// Roles are in order of precedence: a column serves the first that takes it.
	Roles []Role
	// Exports gives well-known files, whose names override the usual ones. Only those of its Kind count.
	Exports func() []Export
	Kind    string
	// LineItems says that a JSON record may hold an array of rows.
	LineItems bool
	// IsLineItem tells such an array by the keys of the record and of its first element, whatever its own key.
	IsLineItem func(recordKeys, itemKeys []string) bool
}

// Role is a meaning that a column can have.
type Role struct {
	// Name is what the operator calls it.
	Name     string
	Required bool
	// Ranks are the names of its columns, best first. Those of one rank are equally good.
	Ranks [][]string
	// LastResorts match names that are worse than all ranks, each worse than the one before.
	LastResorts []func(name string) bool
	// FallsBack says that a row with no value in the best column takes the best that it fills.
	FallsBack bool
	// OfLine says that any column of a line item beats any of its order.
	OfLine bool
	// Doubt says why a column cannot have this role in spite of its name, or gives "". It may be nil.
	Doubt func(Candidate) string
}

// Candidate is a column whose name fits a role.
type Candidate struct {
	Table  *Table
	Column int
	// Name is normalized, and has neither a remark nor a line item's prefix.
	Name string
	// Found has the roles before this one.
	Found Columns

	rank int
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

// rank is lower for a better name.
func (r Role) rank(name columnName) (rank int, fits bool) {
	rank, fits = r.rankOfName(name)
	if r.OfLine && !name.ofLine {
		rank += 2 * (len(r.Ranks) + len(r.LastResorts))
	}
	return rank, fits
}

// rankOfName puts, within one of the role's ranks, a name that fits whole before one that fits in part.
func (r Role) rankOfName(name columnName) (rank int, fits bool) {
	for i, equals := range r.Ranks {
		if slices.Contains(equals, name.whole) {
			return 2 * i, true
		}
		if slices.Contains(equals, name.core) {
			return 2*i + 1, true
		}
	}
	for i, matches := range r.LastResorts {
		if matches(name.whole) {
			return 2 * (len(r.Ranks) + i), true
		}
	}
	return 0, false
}

// Fits reports whether a header is one of the role's names.
func (r Role) Fits(header string) bool {
	return r.fits(nameOf(header))
}

func (r Role) fits(name columnName) bool {
	_, fits := r.rank(name)
	return fits
}

// countRoles is how many different roles the cells of a row would name, if it were the header.
// The signature of a well-known file counts too.
func (v Vocabulary) countRoles(cells []string, options Options) int {
	cells = cells[:min(len(cells), MaxColumns)]
	roles := make(map[string]bool)
	for _, cell := range cells {
		if role := v.roleOf(cell, options.Columns); role != "" {
			roles[role] = true
		}
	}
	return len(roles) + v.signedBy(cells, options.Exports)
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
		if isNamed && isAmong(name.whole, wanted) {
			return role.Name
		}
		if role.fits(name) {
			return role.Name
		}
	}
	return ""
}

// isAmong reports whether the operator's name for a column, or a part of one such as A+B, is a normalized name.
func isAmong(name, wanted string) bool {
	return Normalize(wanted) == name || slices.Contains(normalizeAll(strings.Split(wanted, "+")), name)
}

// RoleNames are as the operator gives them.
func (v Vocabulary) RoleNames() []string {
	var names []string
	for _, role := range v.Roles {
		names = append(names, role.Name)
	}
	return names
}
