package productfile

import (
	"regexp"
	"slices"
	"strings"

	"recs/internal/files/input"
)

//nolint:misspell // The words are in several languages.
var (
	// amount is a number with any currency or unit.
	amount = regexp.MustCompile(`^([A-Z]{1,3}\$? )?[^\pL\d]*\d[^\pL]*( \pL+\.?)?$`)
	footer = regexp.MustCompile(`(?i)^[\s*#=-]*(©|` +
		`(report )?(generated|exported|printed|created|downloaded|erstellt|exportiert|generado|exportado|généré|` +
		`exporté|gerado|generato|esportato|gegenereerd|geëxporteerd)[ :]|` +
		`(page|seite|p[aá]gina) \d|end of (report|file|list|export)|(source|note|rows|records): |` +
		`\(?\d+ (rows?|records?|record\(s\)|products|items|zeilen|artikel|filas|registros|productos|lignes|produits|` +
		`linhas|produtos|righe|prodotti|rijen|producten)\b)`)
)

// isSummary reports whether a row holds a report's totals, or is its footer.
func isSummary(row *input.Row) bool {
	first := slices.IndexFunc(row.Cells, isFilled)
	if first < 0 || row.JSON != "" {
		return false
	}
	label, rest := row.Cells[first], row.Cells[first+1:]
	if !slices.ContainsFunc(rest, isFilled) && isFooter(label) {
		return true
	}
	isWords := func(cell string) bool { return cell != "" && cell != "-" && !amount.MatchString(cell) }
	return input.IsTotalsLabel(label) && !slices.ContainsFunc(rest, isWords)
}

// isFooter holds for a rule such as ----- too.
func isFooter(text string) bool {
	return strings.Trim(text, "-=*_`~") == "" || strings.Contains(text, " ") && footer.MatchString(text)
}

func isFilled(cell string) bool {
	return cell != ""
}

// mayBeSummary is a quick test that a row with an id and a name of its own fails.
func mayBeSummary(id, name string) bool {
	return id == "" || name == "" || id == name || name[0] <= '9'
}

// hasPlainIDs reports whether the rows that fill several cells all have ids without spaces.
func hasPlainIDs(sample []input.Row, column int) bool {
	var met bool
	for i := range sample {
		if isLone(&sample[i]) {
			continue
		}
		if strings.Contains(sample[i].Cell(column), " ") {
			return false
		}
		met = true
	}
	return met
}

// isLone reports whether a row fills no more than one cell.
func isLone(row *input.Row) bool {
	first := slices.IndexFunc(row.Cells, isFilled)
	return !slices.ContainsFunc(row.Cells[first+1:], isFilled)
}
