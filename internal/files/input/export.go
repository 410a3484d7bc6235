package input

import (
	"regexp"
	"slices"
)

// Export is a platform's file whose columns the usual names would mistake. Its names may be in any spelling.
type Export struct {
	// Platform is who writes it, and Kind the name of the vocabulary that it is for.
	Platform, Kind string
	// Signature is the columns that a file must all have to be this one.
	Signature []string
	// Roles leaves out those for which the usual names do.
	Roles map[string]Recipe
	// MonthFirst settles dates such as 3/4/2026 where no value of the file does.
	MonthFirst bool
	// OrderRows says that an order may open with a row for the whole, which names no product.
	OrderRows bool
}

// Recipe says where an export has one role's values.
type Recipe struct {
	// Columns are best first, and a row takes the first that it fills. None means that the export lacks the role.
	Columns []string
	// Pattern, if it matches a value, puts its first group in the value's place.
	Pattern *regexp.Regexp
	// Values translates the platform's own values, which are given in lower case, into words that recs knows.
	Values map[string]string
}

// exportWith is the export whose signature is among some normalized names. Of several, one of the
// operator's own goes before one of the vocabulary's, and then a longer signature before a shorter.
func (v Vocabulary) exportWith(names []string, own []Export) (Export, bool) {
	if export, found := v.bestExport(names, own); found || v.Exports == nil {
		return export, found
	}
	return v.bestExport(names, v.Exports())
}

func (v Vocabulary) bestExport(names []string, exports []Export) (best Export, found bool) {
	isLacking := func(name string) bool { return !slices.Contains(names, Normalize(name)) }
	for _, export := range exports {
		fits := export.Kind == v.Kind && !slices.ContainsFunc(export.Signature, isLacking)
		if fits && len(export.Signature) > len(best.Signature) {
			best = export
			found = true
		}
	}
	return best, found
}

// ExportOf is the well-known file of a vocabulary that a table is, if any.
func (t *Table) ExportOf(vocabulary Vocabulary) (Export, bool) {
	return vocabulary.exportWith(normalizeAll(t.Header), t.options.Exports)
}

func normalizeAll(headers []string) []string {
	names := make([]string, len(headers))
	for i, header := range headers {
		names[i] = Normalize(header)
	}
	return names
}

// signedBy is the length of the signature that a row's cells have, if they were the header, or 0.
func (v Vocabulary) signedBy(cells []string, own []Export) int {
	export, _ := v.exportWith(normalizeAll(cells), own)
	return len(export.Signature)
}
