package input

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"recs/internal/base/advice"
)

// BasketsLayout is the Options.Layout of a file that has a basket on each line, and no order ids.
const BasketsLayout = "baskets"

// AsBaskets is the advice to read a file in that layout.
var AsBaskets = advice.Set(layoutOption, BasketsLayout)

var (
	// placeName heads a place in a basket, as "Item 2" does. countName heads the number of its items.
	placeName = regexp.MustCompile(`^(items?|products?|articles?|artikel|skus?|basket|itemno|v|col|column|unnamed)\d*$`)
	countName = regexp.MustCompile(`(?i)^(item\(s\)|count|size|n)$`)
	// numbersInRow is how the data sets of basket analysis write a basket.
	numbersInRow = regexp.MustCompile(`^\d+( +\d+)+$`)
)

// basketsIn gives each product of a line a row of its own.
func basketsIn(found layout) (layout, error) {
	if found.isJSON {
		return layout{}, advice.Errorf("%s is for text and workbooks, and this is JSON", AsBaskets)
	}
	// A rejects file is in rows already.
	if slices.Contains(found.heading.names, ReasonColumn) {
		return found, nil
	}
	lines := found.rows
	found.rows = func(visit func(*Row) error) error {
		var reading basketReading
		return lines(func(line *Row) error { return reading.visitProducts(line, visit) })
	}
	found.heading = heading{names: []string{"basket", "product"}}
	return found, nil
}

// basketReading is one pass over a file of baskets.
type basketReading struct {
	// hash is of the baskets so far. It is the last one's id, so that another file's baskets replace none of these.
	hash        uint64
	begun       bool
	startsCount bool
}

func (r *basketReading) visitProducts(line *Row, visit func(*Row) error) error {
	cells := line.Cells[:trimCells(line.Cells)]
	if line.Err != nil {
		return visit(&Row{Line: line.Line, Cells: []string{"", strings.Join(cells, ",")}, Err: line.Err})
	}
	if len(cells) == 0 {
		return nil
	}
	isFirst := !r.begun
	r.begun = true
	if isFirst && isBasketHeader(cells) {
		r.startsCount = len(cells) > 1 && countName.MatchString(cells[0])
		return nil
	}
	if r.startsCount {
		cells = cells[1:]
	}
	products := productsIn(cells)
	r.hash = xxh3.HashStringSeed(strings.Join(products, "\n"), r.hash)
	basket := strconv.FormatUint(r.hash, 36)
	for _, product := range products {
		if err := visit(&Row{Line: line.Line, Cells: []string{basket, product}}); err != nil {
			return err
		}
	}
	return nil
}

// isBasketHeader also holds for 0, 1, 2, ..., as pandas names columns.
func isBasketHeader(cells []string) bool {
	const leastCounted = 3
	for i, cell := range cells {
		isCounted := len(cells) >= leastCounted && cell == strconv.Itoa(i)
		if !isCounted && !placeName.MatchString(Normalize(cell)) && !countName.MatchString(cell) {
			return false
		}
	}
	return true
}

func productsIn(cells []string) []string {
	if len(cells) == 1 && numbersInRow.MatchString(cells[0]) {
		return strings.Fields(cells[0])
	}
	return slices.DeleteFunc(cells, isNull)
}
