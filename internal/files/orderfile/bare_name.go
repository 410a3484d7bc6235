package orderfile

import (
	"slices"
	"strconv"

	"recs/internal/files/input"
)

// bareNames may be the product's or the buyer's, who must never reach the cluster.
var bareNames = []string{"name", "title", "titel", "nombre", "nom", "nome", "naam"}

// findBareName finds a column of such a name whose values follow the product, or gives input.NoColumn.
func findBareName(table *input.Table, columns input.Columns) int {
	for column, header := range table.Header {
		isCandidate := slices.Contains(bareNames, input.Normalize(header)) && !columns.Uses(table, column)
		if !isCandidate {
			continue
		}
		names := namesIn(table.Sample, column, columns)
		if changesWithinOrders(names) && staysWithProducts(names) {
			return column
		}
	}
	return input.NoColumn
}

// findNameForProduct finds, in a file without ids of products, a name that changes from line to line of an order.
func findNameForProduct(table *input.Table, columns input.Columns) int {
	if columns.Has(roleName) {
		return columns.Of(roleName)
	}
	for column, header := range table.Header {
		if !slices.Contains(bareNames, input.Normalize(header)) || columns.Uses(table, column) {
			continue
		}
		lines := namesIn(table.Sample, column, columns)
		for i := range lines {
			// Each line is taken to be of another product.
			lines[i].product = strconv.Itoa(i)
		}
		if changesWithinOrders(lines) {
			return column
		}
	}
	return input.NoColumn
}

// namedLine is a row that has a value in the column under test.
type namedLine struct {
	order, product, name string
}

func namesIn(rows []input.Row, column int, columns input.Columns) []namedLine {
	var lines []namedLine
	for _, row := range rows {
		line := namedLine{
			order:   row.Cell(columns.Of(roleOrder)),
			product: row.Cell(columns.Of(roleProduct)),
			name:    row.Optional(column),
		}
		if line.name != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// changesWithinOrders holds if an order's next product mostly has another name. A buyer's name would stay.
func changesWithinOrders(lines []namedLine) bool {
	var changes, stays int
	var previous namedLine
	for _, line := range lines {
		isNextProduct := line.order == previous.order && line.product != previous.product
		if isNextProduct && line.name == previous.name {
			stays++
		} else if isNextProduct {
			changes++
		}
		previous = line
	}
	return changes > stays
}

// staysWithProducts holds if a product mostly has the name that it had last time. A recipient's name would change.
func staysWithProducts(lines []namedLine) bool {
	var agrees, disagrees int
	lastName := make(map[string]string)
	for _, line := range lines {
		if line.product == "" {
			continue
		}
		known, met := lastName[line.product]
		if met && known == line.name {
			agrees++
		} else if met {
			disagrees++
		}
		lastName[line.product] = line.name
	}
	return agrees >= 2*disagrees
}
