package words

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// A shorter word is one slip from too many others, and a longer one is no word.
const (
	shortestWithSlip  = 4
	shortestWithSlips = 8
	longestWithSlips  = 32
)

// slipsAllowed goes by the longer of two words, since a slip may have dropped a letter.
func slipsAllowed(length int) int {
	switch {
	case length < shortestWithSlip, length > longestWithSlips:
		return 0
	case length < shortestWithSlips:
		return 1
	}
	return 2
}

// outline rules out most words that are not near another, without a look at their letters.
type outline struct {
	// letters has a bit for each letter, which several letters share.
	letters uint32
	length  int32
}

func outlineOf(word string) outline {
	var o outline
	for _, r := range word {
		o.letters |= 1 << (r % 32)
		o.length++
	}
	return o
}

func (o outline) mayBeWithin(other outline, slips int) bool {
	return bits.OnesCount32(o.letters&^other.letters) <= slips &&
		bits.OnesCount32(other.letters&^o.letters) <= slips &&
		int(max(o.length-other.length, other.length-o.length)) <= slips
}

// isLabel reports whether a word tells models or sizes apart, as a number, a Roman numeral or a lone letter does.
func isLabel(word string) bool {
	return isNumber(word) || len(word) == 1 || strings.Trim(word, "ivx") == ""
}

// isSlipFor reports whether a word may have been typed for another.
func isSlipFor(typed, meant string) bool {
	if isLabel(typed) || isLabel(meant) {
		return false
	}
	length := max(utf8.RuneCountInString(typed), utf8.RuneCountInString(meant))
	allowed := slipsAllowed(length)
	if length == shortestWithSlip && typed[0] != meant[0] {
		// "sock", "lock" and "rock" are all words, and the first letter is seldom the wrong one.
		return false
	}
	return allowed > 0 && isWithin([]rune(typed), []rune(meant), allowed)
}

// isWithin reports whether some slips make one word of another. Each adds, drops or changes a letter, or swaps two.
func isWithin(a, b []rune, slips int) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return len(a)+len(b) <= slips
	}
	if slips == 0 {
		return false
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return swapped && isWithin(a[2:], b[2:], slips-1) ||
		isWithin(a[1:], b[1:], slips-1) || isWithin(a[1:], b, slips-1) || isWithin(a, b[1:], slips-1)
}
