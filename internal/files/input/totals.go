package input

import "regexp"

var totalsLabel = regexp.MustCompile(`(?i)^((grand|gran|sub|sous|eind)[ -]?)?` +
	`(totals?|totales?|totali|totaux|totais|totaal|sum|summe|suma|soma|somme|` +
	`gesamt|gesamtsumme|gesamtergebnis|zwischensumme|ergebnis)` +
	`( (g[eé]n[eé]ral|geral|generale|complessivo|products|items|stock))?\s*(:.*|\(.*\))?$`)

// IsTotalsLabel reports whether a cell names a row of totals, as reports and spreadsheets add them.
func IsTotalsLabel(cell string) bool {
	return totalsLabel.MatchString(cell)
}
