package input

import (
	"regexp"
	"strings"
	"unicode"
)

// noMark stands for the decimal mark of a number that has neither a point nor a comma.
const noMark byte = 0

var (
	currencyCode = regexp.MustCompile(`^([A-Z]{3}|[A-Z]{1,2} ?\$|Rs\.?|kr\.?|Fr\.?)|` +
		`(?i)([a-z]{3}\.?|kr\.?|zł|Kč|[.,]-)$`)
	numberShape = regexp.MustCompile(`^[+-]?[\d.,]*\d[.,]?([eE][+-]?\d+)?$`)
	// inThousands allows groups of two, as India writes them.
	inThousands = regexp.MustCompile(`^[+-]?\d{1,3}([.,]\d{2,3})*[.,]\d{3}$`)
)

// IsNumber reports whether a text has the form of a number or a sum of money.
func IsNumber(text string) bool {
	_, ok := bareNumber(text)
	return ok
}

// bareNumber drops currency and spaces, and puts a minus in front however it was written.
func bareNumber(text string) (digits string, ok bool) {
	if isBare(text) {
		return text, true
	}
	text, negative := cutOpeningSign(strings.ReplaceAll(text, "−", "-"))
	text = currencyCode.ReplaceAllString(text, "")
	text = strings.Map(dropDecoration, text)
	text, endsInMinus := strings.CutSuffix(text, "-")
	if negative || endsInMinus {
		text = "-" + text
	}
	return text, numberShape.MatchString(text)
}

// isBare is a quick test for the usual value, which has only digits and marks after its sign.
func isBare(text string) bool {
	for i := range len(text) {
		switch c := text[i]; {
		case c >= '0' && c <= '9', c == '.':
		case c == ',' && i < len(text)-1:
		case c == '-' && i == 0:
		default:
			return false
		}
	}
	return text != ""
}

// cutOpeningSign takes off a minus, or the brackets that accountants write for one.
func cutOpeningSign(text string) (rest string, negative bool) {
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		return text[1 : len(text)-1], true
	}
	return strings.CutPrefix(text, "-")
}

// dropDecoration drops currency symbols, and the spaces and apostrophes that group thousands.
func dropDecoration(r rune) rune {
	if unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || r == '\'' || r == '’' {
		return -1
	}
	return r
}

// decimalMark is the mark that a value shows to be decimal, or noMark.
// A value such as 1.234 is ambiguous, and mark is then the one that it has.
func decimalMark(digits string) (mark byte, ambiguous bool) {
	last := max(strings.LastIndexByte(digits, '.'), strings.LastIndexByte(digits, ','))
	if last < 0 {
		return noMark, false
	}
	mark = digits[last]
	before := strings.TrimLeft(digits[:last], "+-")
	after := digits[last+1:]
	if strings.IndexByte(before, mark) >= 0 {
		// A mark that is repeated groups thousands.
		return otherMark(mark), false
	}
	mayBeThousands := len(after) == 3 && len(before) >= 1 && len(before) <= 3 && before[0] != '0'
	return mark, mayBeThousands && !strings.ContainsAny(digits, "eE")
}

func otherMark(mark byte) byte {
	if mark == '.' {
		return ','
	}
	return '.'
}

// withPoint spells a number as Go does. It is not ok if its thousands marks are out of place.
func withPoint(digits string, decimal byte) (spelt string, ok bool) {
	if decimal == noMark || decimal == '.' && strings.IndexByte(digits, ',') < 0 {
		return digits, true
	}
	whole, fraction, _ := strings.Cut(digits, string(decimal))
	thousands := string(otherMark(decimal))
	if strings.Contains(whole, thousands) && !inThousands.MatchString(whole) {
		return "", false
	}
	return strings.ReplaceAll(whole, thousands, "") + "." + fraction, true
}
