package input

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// monthWords are in English, German, Spanish, French, Portuguese, Italian and Dutch. No word is two months.
//
//nolint:misspell // They are not English.
var monthWords = map[string]string{
	"JAN": "JANUARY JANUAR ENERO ENE JANVIER JANV JANEIRO GENNAIO GEN JANUARI",
	"FEB": "FEBRUARY FEBRUAR FEBRERO FÉVRIER FEVRIER FÉVR FEVR FÉV FEVEREIRO FEV FEBBRAIO FEBRUARI FEBR",
	"MAR": "MÄRZ MRZ MÄR MARZO MARS MARÇO MARCO MAART MRT",
	"APR": "ABRIL ABR AVRIL AVR APRILE",
	"MAY": "MAI MAYO MAIO MAGGIO MAG MEI",
	"JUN": "JUNI JUNIO JUIN JUNHO GIUGNO GIU",
	"JUL": "JULI JULIO JUILLET JUIL JUILL JULHO LUGLIO LUG",
	"AUG": "AGOSTO AGO AOÛT AOUT AOÛ AUGUSTUS",
	"SEP": "SEPT SEPTIEMBRE SETIEMBRE SEPTEMBRE SETEMBRO SETTEMBRE SET",
	"OCT": "OKTOBER OKT OCTUBRE OCTOBRE OUTUBRO OUT OTTOBRE OTT",
	"NOV": "NOVIEMBRE NOVEMBRE NOVEMBRO",
	"DEC": "DEZEMBER DEZ DICIEMBRE DIC DÉCEMBRE DECEMBRE DÉC DEZEMBRO DICEMBRE",
}

// idleWords say nothing that the numbers do not. Weekdays are here only in full, since "mar." is also a Tuesday.
const idleWords = `AT UM UHR DE DEL LA LAS HS HRS H LE À ER ÀS AS ALLE ORE OM UUR º
	LUNES MARTES MIÉRCOLES JUEVES VIERNES SÁBADO DOMINGO LUNDI MARDI MERCREDI JEUDI VENDREDI SAMEDI DIMANCHE
	SEGUNDA TERÇA QUARTA QUINTA SEXTA LUNEDÌ MARTEDÌ MERCOLEDÌ GIOVEDÌ VENERDÌ SABATO DOMENICA
	MAANDAG DINSDAG WOENSDAG DONDERDAG VRIJDAG ZATERDAG ZONDAG`

// dateWords gives what a word in upper case is in the layouts.
var dateWords = func() map[string]string {
	words := make(map[string]string)
	for month, spellings := range monthWords {
		words[month] = month
		for spelling := range strings.FieldsSeq(spellings) {
			words[spelling] = month
		}
	}
	for word := range strings.FieldsSeq(idleWords) {
		words[word] = ""
	}
	return words
}()

var dateMarks = strings.NewReplacer(
	", ", " ",
	" @ ", " ",
	" A ", " ",
	"\u202f", " ",
	"\u00a0", " ",
	"A.M.", "AM", "A. M.", "AM", "A.\u00a0M.", "AM", "A.\u202fM.", "AM",
	"P.M.", "PM", "P. M.", "PM", "P.\u00a0M.", "PM", "P.\u202fM.", "PM",
	"-FEIRA", "",
)

// tidyDate rewrites a date in the words that the layouts have. Go reads the names of months in any case.
func tidyDate(text string) string {
	text = translateDate(dateMarks.Replace(strings.ToUpper(text)))
	for _, zone := range []string{" UTC", " GMT"} {
		if local, found := strings.CutSuffix(text, zone); found {
			return local + "Z"
		}
	}
	return text
}

// translateDate may leave several spaces in a row, which a layout takes for one.
func translateDate(text string) string {
	var tidied strings.Builder
	tidied.Grow(len(text))
	for text != "" {
		between, rest := cutWhile(text, isNotLetter)
		word, rest := cutWhile(rest, unicode.IsLetter)
		text = rest
		// The French write 10h05, or 10 h 05.
		if minutes := strings.TrimPrefix(rest, " "); word == "H" && beginsWithDigit(minutes) {
			tidied.WriteString(strings.TrimSuffix(between, " "))
			tidied.WriteByte(':')
			text = minutes
			continue
		}
		if translated, ok := dateWords[word]; ok {
			word = translated
			text = withoutAbbreviationDot(rest)
		}
		tidied.WriteString(between)
		tidied.WriteString(word)
	}
	return strings.TrimSpace(tidied.String())
}

func withoutAbbreviationDot(rest string) string {
	if after, found := strings.CutPrefix(rest, "."); found && !beginsWithDigit(after) {
		return after
	}
	return rest
}

func cutWhile(text string, holds func(rune) bool) (start, rest string) {
	rest = strings.TrimLeftFunc(text, holds)
	return text[:len(text)-len(rest)], rest
}

func isNotLetter(r rune) bool {
	return !unicode.IsLetter(r)
}

func beginsWithDigit(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsDigit(first)
}
