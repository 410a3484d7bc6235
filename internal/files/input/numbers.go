package input

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// AmbiguousError means that no value of a column says how to read it. It stops the file, not one row.
type AmbiguousError struct{ error }

// Numbers reads a column of numbers, whose decimal mark the column as a whole settles.
type Numbers struct {
	table  *Table
	column int
	// siblings are other columns of numbers, asked when this one is silent.
	siblings []int
	decimal  byte
}

// Numbers returns the reader of a column.
func (t *Table) Numbers(column int, siblings ...int) *Numbers {
	n := &Numbers{table: t, column: column, siblings: siblings}
	if t.options.Decimal != "" {
		n.decimal = t.options.Decimal[0]
	}
	return n
}

// Parse reads a value with any thousands marks and currency.
func (n *Numbers) Parse(text string) (float64, error) {
	digits, ok := bareNumber(text)
	mark, ambiguous := decimalMark(digits)
	if ok && ambiguous {
		if err := n.settle(text, mark); err != nil {
			return 0, err
		}
		mark = n.decimal
	}
	if ok && (mark != '.' || strings.IndexByte(digits, ',') >= 0) && strings.ContainsAny(digits, ".,") {
		digits, ok = withPoint(digits, mark)
	}
	value, err := strconv.ParseFloat(digits, 64)
	const largest = 1e12
	if !ok || err != nil || math.Abs(value) >= largest {
		return 0, fmt.Errorf("%.40q in %q is not a number below a trillion", text, n.table.Header[n.column])
	}
	return value, nil
}

var (
	currencyCode = regexp.MustCompile(`^([A-Z]{3}|[A-Z]{1,2}\$|kr\.?|Fr\.?)|(?i)([a-z]{3}\.?|kr\.?|zł|Kč|[.,]-)$`)
	numberShape  = regexp.MustCompile(`^[+-]?[\d.,]*\d[.,]?([eE][+-]?\d+)?$`)
)

// bareNumber drops currency and spaces, and puts a minus in front however it was written.
func bareNumber(text string) (digits string, ok bool) {
	plain := text != ""
	for i := 0; i < len(text) && plain; i++ {
		plain = text[i]-'0' <= 9 || text[i] == '.' || text[i] == ',' && i+1 < len(text) || text[i] == '-' && i == 0
	}
	if plain {
		return text, true
	}
	sign := ""
	text = strings.ReplaceAll(text, "−", "-")
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		sign, text = "-", text[1:len(text)-1]
	} else if rest, found := strings.CutPrefix(text, "-"); found {
		sign, text = "-", rest
	}
	text = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || r == '\'' || r == '’' {
			return -1
		}
		return r
	}, currencyCode.ReplaceAllString(text, ""))
	if rest, found := strings.CutSuffix(text, "-"); found {
		sign, text = "-", rest
	}
	return sign + text, numberShape.MatchString(sign + text)
}

// decimalMark is the mark that a value shows to be decimal, or 0 if it has no marks.
// A value such as 1.234 is ambiguous, and mark is then the one that it has.
func decimalMark(digits string) (mark byte, ambiguous bool) {
	last := max(strings.LastIndexByte(digits, '.'), strings.LastIndexByte(digits, ','))
	if last < 0 {
		return 0, false
	}
	mark = digits[last]
	whole := strings.TrimLeft(digits[:last], "+-")
	if strings.IndexByte(whole, mark) >= 0 {
		return otherMark(mark), false
	}
	return mark, len(digits)-last == 4 && len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' && !strings.ContainsAny(digits, "eE")
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

var grouped = regexp.MustCompile(`^[+-]?\d{1,3}([.,]\d{2,3})*[.,]\d{3}$`)

func withPoint(digits string, mark byte) (string, bool) {
	whole, fraction, _ := strings.Cut(digits, string(mark))
	thousands := string(otherMark(mark))
	return strings.ReplaceAll(whole, thousands, "") + "." + fraction, !strings.Contains(whole, thousands) || grouped.MatchString(whole)
}

func (n *Numbers) settle(text string, mark byte) error {
	for _, column := range append([]int{n.column}, n.siblings...) {
		if n.decimal == 0 && column >= 0 {
			n.table.anyRow(func(row *Row) bool {
				digits, ok := bareNumber(row.Cells[column])
				if mark, ambiguous := decimalMark(digits); ok && !ambiguous && row.Err == nil {
					n.decimal = mark
				}
				return n.decimal != 0
			})
		}
	}
	if n.decimal == 0 && mark == '.' && n.table.pointDecimal {
		n.decimal = '.'
	}
	if n.decimal == 0 {
		return AmbiguousError{fmt.Errorf("%q in %q may have decimals or thousands, and no other value tells; name the decimal mark with --decimal . or --decimal ,", text, n.table.Header[n.column])}
	}
	return nil
}

// Ambiguous reports whether err must stop the file.
func Ambiguous(err error) bool {
	_, ok := errors.AsType[AmbiguousError](err)
	return ok
}
