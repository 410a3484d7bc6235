package input

import (
	"fmt"
	"math"
	"strconv"

	"recs/internal/base/advice"
)

// numberLimit is far above any price or quantity, and below a barcode that has slipped into their column.
const numberLimit = 1e12

// Numbers reads a column of numbers, whose decimal mark the column as a whole settles.
type Numbers struct {
	table  *Table
	column int
	// siblings are other columns of numbers, which are asked in turn if no value of this one shows the mark.
	siblings []int
	// decimal is noMark until it is settled.
	decimal byte
}

// Numbers returns the reader of a column. It is not safe for concurrent use.
func (t *Table) Numbers(column int, siblings ...int) *Numbers {
	numbers := &Numbers{table: t, column: column, siblings: siblings}
	if t.options.Decimal != "" {
		numbers.decimal = t.options.Decimal[0]
	}
	return numbers
}

// Parse reads a value with any thousands marks and currency. See Ambiguous for the errors that must stop the file.
func (n *Numbers) Parse(text string) (float64, error) {
	digits, ok := bareNumber(text)
	if !ok {
		return 0, n.notNumber(text)
	}
	mark, ambiguous := decimalMark(digits)
	if ambiguous {
		if err := n.settle(text, mark); err != nil {
			return 0, err
		}
		mark = n.decimal
	}
	digits, ok = withPoint(digits, mark)
	if !ok {
		return 0, n.notNumber(text)
	}
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.Abs(value) >= numberLimit {
		return 0, n.notNumber(text)
	}
	return value, nil
}

func (n *Numbers) notNumber(text string) error {
	return fmt.Errorf("%.40q in %q is not a number below a trillion", text, n.table.Name(n.column))
}

// settle finds the column's decimal mark, for a value whose own mark may be either kind.
func (n *Numbers) settle(text string, mark byte) error {
	if n.decimal != noMark {
		return nil
	}
	for _, column := range append([]int{n.column}, n.siblings...) {
		n.decimal = n.table.decimalMarkIn(column)
		if n.decimal != noMark {
			return nil
		}
	}
	if mark == '.' && n.table.layout.pointDecimal {
		n.decimal = '.'
		return nil
	}
	return ambiguousError{cause: advice.Errorf(
		"%q in %q may have decimals or thousands, and no other value tells; name the decimal mark with %s or %s",
		text, n.table.Name(n.column), advice.Set(decimalOption, "."), advice.Set(decimalOption, ","))}
}

// decimalMarkIn is that of the first value in a column that shows one, or noMark.
func (t *Table) decimalMarkIn(column int) byte {
	if column == NoColumn {
		return noMark
	}
	var shown byte
	t.AnyRow(func(row *Row) bool {
		digits, ok := bareNumber(row.Cell(column))
		mark, ambiguous := decimalMark(digits)
		if ok && !ambiguous && row.Err == nil {
			shown = mark
		}
		return shown != noMark
	})
	return shown
}
