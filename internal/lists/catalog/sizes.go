package catalog

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

func setOf(words string) map[string]bool {
	set := make(map[string]bool)
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// clothingSizes are sizes wherever they stand.
	clothingSizes = setOf("xxxs xxs xs xl xxl xxxl xxxxl 2xs 2xl 3xl 4xl 5xl 6xl")
	// doubtfulSizes are sizes only as an option: "Tee, large", but not "Large heart of wicker" or "M&M".
	doubtfulSizes = setOf("s m l small medium large")
	// sizeLabels stand before a size.
	sizeLabels = setOf("size sz größe grösse groesse gr talla taille taglia tamanho maat eu uk us")
	// letterLabels stand before a letter that is no size.
	letterLabels = setOf("letter initial monogram model type series vitamin")
	units        = setOf(`ml cl dl l ltr litre litres liter liters oz floz gal mg g gr gram grams kg lb lbs ` +
		`mm cm m inch inches " ft gb tb pack pk pcs pieces ct stk stück`)
)

// Bare numbers between these are the sizes of shoes and clothes, where they stand as an option.
const (
	leastNumberSize    = 24
	greatestNumberSize = 60
)

// word is a part of a name, in lower case.
type word struct {
	text string
	// isOption says that a comma, a slash, a dash or a bracket sets it off from the word before.
	isOption bool
}

// Sizeless is the same for products that differ only in a size or a measure, which
// their names or else their ids give. It is empty for a product that gives none.
func (p Product) Sizeless() string {
	if rest, hadSize := withoutSizes(cmp.Or(p.Name, p.ID)); hadSize && rest != "" {
		return rest
	}
	// Variants often share a name, and have ids such as TEE-RED-XL.
	last := strings.LastIndexAny(p.ID, "-_/")
	if last < 1 {
		return ""
	}
	ending := strings.ToLower(p.ID[last+1:])
	if clothingSizes[ending] || doubtfulSizes[ending] || isMeasure(ending) {
		return p.ID[:last] + "\n" + p.Name
	}
	return ""
}

func withoutSizes(name string) (rest string, hadSize bool) {
	var buffer [16]word
	words := appendWords(buffer[:0], strings.ToLower(name))
	kept := make([]byte, 0, 128)
	for at := 0; at < len(words); {
		length := sizeAt(words, at)
		if length == 0 {
			kept = append(kept, words[at].text...)
			kept = append(kept, ' ')
		}
		hadSize = hadSize || length > 0
		at += max(length, 1)
	}
	if !hadSize {
		return "", false
	}
	return string(kept), true
}

func appendWords(words []word, name string) []word {
	start := 0
	isOption := false
	for at, r := range name {
		setsOff := strings.ContainsRune(",/-–|():;[]", r)
		if !setsOff && !unicode.IsSpace(r) || r == ',' && isBetweenDigits(name, at) {
			continue
		}
		if at > start {
			words = append(words, word{text: strings.TrimSuffix(name[start:at], "."), isOption: isOption})
			isOption = false
		}
		isOption = isOption || setsOff
		start = at + len(string(r))
	}
	if start < len(name) {
		words = append(words, word{text: strings.TrimSuffix(name[start:], "."), isOption: isOption})
	}
	return words
}

func isBetweenDigits(text string, at int) bool {
	return at > 0 && at+1 < len(text) && isDigit(text[at-1]) && isDigit(text[at+1])
}

func isDigit(b byte) bool {
	return '0' <= b && b <= '9'
}

// sizeAt is the number of words that a size takes which begins at a place, or 0.
func sizeAt(words []word, at int) int {
	text, next := words[at].text, ""
	if at+1 < len(words) {
		next = words[at+1].text
	}
	switch {
	case clothingSizes[text], isMeasure(text):
		return 1
	case isQuantity(text) && units[next]:
		return 2
	case sizeLabels[text] && (isQuantity(next) || doubtfulSizes[next] || clothingSizes[next]):
		return 2
	case at > 0 && isSizeOption(words, at):
		return 1
	}
	return 0
}

// isSizeOption judges a word that is a size only where it stands by itself, or as a last letter.
func isSizeOption(words []word, at int) bool {
	own, before := words[at], words[at-1]
	isLast := at+1 == len(words)
	standsAlone := own.isOption && (isLast || words[at+1].isOption)
	if doubtfulSizes[own.text] {
		isLastLetter := isLast && len(own.text) == 1
		return (standsAlone || isLastLetter) && !letterLabels[before.text]
	}
	// A number needs another option before it, as in "Runner - white / 42", or it may well number a series.
	if !standsAlone || !before.isOption || !isQuantity(own.text) {
		return false
	}
	number, err := strconv.ParseFloat(own.text, 64)
	return err == nil && leastNumberSize <= number && number <= greatestNumberSize
}

// quantityMarks make up 250, 0,5 and 30x40.
const quantityMarks = "0123456789.,x×"

func isQuantity(text string) bool {
	return text != "" && isDigit(text[0]) && strings.TrimLeft(text, quantityMarks) == ""
}

func isMeasure(text string) bool {
	return text != "" && isDigit(text[0]) && units[strings.TrimLeft(text, quantityMarks)]
}
