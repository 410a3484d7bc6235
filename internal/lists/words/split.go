// Package words compares short texts, such as names and searches, by their words. It does no I/O.
package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// mostWords of a text are read. A longer one is a description, whose start says what it is.
const mostWords = 32

// plainLetters spells the letters that are typed without their stroke or ligature, which Unicode does not take apart.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe", "’", "'")

// Scripts in which a mark is an accent that people leave out. In others it is part of the letter.
var accented = []*unicode.RangeTable{unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Arabic, unicode.Hebrew}

// Scripts in which spaces do not part all words.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// Fold takes away case, accents and apostrophes.
func Fold(text string) string {
	if isASCII(text) {
		return strings.ReplaceAll(strings.ToLower(text), "'", "")
	}
	var letter rune
	bare := strings.Map(func(r rune) rune {
		if !unicode.Is(unicode.Mn, r) {
			letter = r
		} else if unicode.In(letter, accented...) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text)))
	return strings.ReplaceAll(plainLetters.Replace(norm.NFC.String(bare)), "'", "")
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// class is a sort of character. A word is a run of one sort.
type class int

const (
	separator class = iota
	letter
	digit
	unspacedLetter
)

func classOf(r rune, previous class) class {
	const katakanaLongVowel = 'ー'
	switch {
	case 'a' <= r && r <= 'z':
		return letter
	case unicode.IsDigit(r):
		return digit
	case r < utf8.RuneSelf:
		return separator
	case unicode.IsMark(r):
		return previous
	case r == katakanaLongVowel || unicode.In(r, unspaced...):
		return unspacedLetter
	case unicode.IsLetter(r):
		return letter
	}
	return separator
}

// Split gives a text's words, without case or accents. In scripts without spaces, each two neighbours are a word.
func Split(text string) []string {
	return appendWords(nil, text)
}

func appendWords(words []string, text string) []string {
	text = Fold(text) + " "
	start, current := 0, separator
	for end, r := range text {
		next := classOf(r, current)
		if next == current {
			continue
		}
		if current == unspacedLetter {
			words = appendPairs(words, []rune(text[start:end]))
		} else if current != separator {
			words = append(words, text[start:end])
		}
		start, current = end, next
	}
	return words[:min(len(words), mostWords)]
}

func appendPairs(words []string, run []rune) []string {
	if len(run) == 1 {
		return append(words, string(run))
	}
	for i := 1; i < len(run); i++ {
		words = append(words, string(run[i-1:i+1]))
	}
	return words
}

// stem is what a word shares with its plural in -s. Other plurals are within a slip of the word.
func stem(word string) string {
	const shortest = 3
	endsIn := func(ending string) bool { return strings.HasSuffix(word, ending) }
	switch {
	case len(word) <= shortest, endsIn("ss"):
		return word
	case endsIn("sses"), endsIn("xes"), endsIn("ches"), endsIn("shes"):
		return strings.TrimSuffix(word, "es")
	case endsIn("ies") && len(word) > len("ties"):
		return strings.TrimSuffix(word, "ies") + "y"
	case endsIn("ie"):
		return strings.TrimSuffix(word, "ie") + "y"
	}
	return strings.TrimSuffix(word, "s")
}

// Stems are a text's distinct words without their plural endings, sorted.
func Stems(text string) []string {
	return stemsOf(Split(text))
}

// stemsOf overwrites the words.
func stemsOf(words []string) []string {
	for i, word := range words {
		words[i] = stem(word)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// Key is equal for texts that differ only in case, accents, punctuation, plurals and the order of their words.
func Key(text string) string {
	return strings.Join(Stems(text), " ")
}

// Joined is equal for texts that differ only in case, accents, punctuation and where their spaces are.
func Joined(text string) string {
	var joined strings.Builder
	afterNumber := false
	for _, word := range Split(text) {
		// "1.5" is not "15".
		if afterNumber && isNumber(word) {
			joined.WriteByte(' ')
		}
		joined.WriteString(word)
		afterNumber = isNumber(word)
	}
	return stem(joined.String())
}

func isNumber(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsDigit(first)
}

// Shared are the words of a text that another has too.
func Shared(text, other string) []string {
	others := Stems(other)
	var shared []string
	for _, word := range Split(text) {
		if slices.Contains(others, stem(word)) && !slices.Contains(shared, word) {
			shared = append(shared, word)
		}
	}
	return shared
}
