package orderfile

import (
	"slices"
	"strings"

	"recs/internal/files/input"
)

// shape is what a table's sample shows of the rows that are no whole order lines.
type shape struct {
	at *positions
	// continues says that an order's id is only on its first row.
	continues bool
	// hasHeads says that a row without a product may stand for the order as a whole, beside its lines.
	hasHeads bool
	// idsHaveSpaces says that an order's id cannot be told from a note by its spaces.
	idsHaveSpaces bool
}

func shapeOf(table *input.Table, at *positions) shape {
	s := shape{at: at}
	s.idsHaveSpaces = slices.ContainsFunc(table.Sample, func(row input.Row) bool {
		return s.namesProduct(&row) && strings.Contains(row.Cell(at.order), " ")
	})
	// The rows of a rejects file have nothing to do with each other.
	if slices.Contains(table.Header, input.ReasonColumn) {
		return s
	}
	s.continues = table.Source(at.order) == at.order && !repeats(table.Sample, at.order) &&
		s.showsContinuing(table.Sample)
	// One such row may be chance, unless the platform is known to write them.
	heads := s.countHeads(table.Sample)
	export, _ := table.ExportOf(Vocabulary)
	s.hasHeads = heads > 1 || export.OrderRows
	return s
}

func (s shape) namesProduct(row *input.Row) bool {
	return row.Cell(s.at.product) != "" || row.Cell(s.at.name) != ""
}

// showsContinuing holds if several rows lack their order, or if one lacks all else that is said of the order above.
// Any other single row has lost its id.
func (s shape) showsContinuing(rows []input.Row) bool {
	withoutOrder := 0
	for i := 1; i < len(rows); i++ {
		row, above := &rows[i], &rows[i-1]
		if row.Cell(s.at.order) != "" || !s.namesProduct(row) || s.isRemark(row) {
			continue
		}
		withoutOrder++
		if withoutOrder > 1 || s.describesOrder(above) && !s.describesOrder(row) {
			return true
		}
	}
	return false
}

func (s shape) describesOrder(row *input.Row) bool {
	columns := []int{s.at.date, s.at.customer, s.at.status, s.at.orderStatus}
	return slices.ContainsFunc(columns, func(column int) bool { return row.Cell(column) != "" })
}

// countHeads counts the orders of several rows, if each of them opens with a row that names no product.
// Where only some do, those rows have lost their products, and are to be rejected.
func (s shape) countHeads(rows []input.Row) int {
	heads := 0
	for i := 1; i < len(rows); i++ {
		first := &rows[i-1]
		order := first.Cell(s.at.order)
		opens := order != "" && (i == 1 || rows[i-2].Cell(s.at.order) != order)
		goesOn := rows[i].Cell(s.at.order) == order || s.continues && rows[i].Cell(s.at.order) == ""
		if !opens || !goesOn || !s.namesProduct(&rows[i]) {
			continue
		}
		if s.namesProduct(first) {
			return 0
		}
		heads++
	}
	return heads
}

// isSubtotal holds for a label such as "1001 Total".
func isSubtotal(cell string) bool {
	_, label, _ := strings.Cut(cell, " ")
	return input.IsTotalsLabel(label)
}

// isRemark holds for a row of totals, and for a note below the table.
func (s shape) isRemark(row *input.Row) bool {
	order, product := row.Cell(s.at.order), row.Cell(s.at.product)
	if order != "" && product != "" {
		return false
	}
	if product != "" {
		return input.IsTotalsLabel(product)
	}
	if isSubtotal(order) || slices.ContainsFunc(row.Cells, input.IsTotalsLabel) {
		return true
	}
	saysMore := s.namesProduct(row) || row.Cell(s.at.date) != "" || row.Cell(s.at.customer) != ""
	isProse := strings.Contains(order, " ") && !s.idsHaveSpaces
	return isProse || order == "" && !saysMore
}

// isHead holds for a row that stands for its order as a whole.
func (s shape) isHead(row *input.Row, orderAbove string) bool {
	order := row.Cell(s.at.order)
	return s.hasHeads && row.Err == nil && !s.namesProduct(row) && order != "" && order != orderAbove
}

// isPart holds for a line that only repeats another, as the variant of a configurable product does.
func (s shape) isPart(row *input.Row) bool {
	return row.Optional(s.at.partOf) != ""
}
