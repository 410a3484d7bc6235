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

// bareDescriptions may be a product's, or a payment's that names its payer.
var bareDescriptions = []string{"description", "descripcion", "descricao", "descrizione", "omschrijving", "libelle"}

// findNameForProduct finds, in a file without ids of products, a name to know them by.
// One whose header does not say that it is a product's must show it by its values.
func findNameForProduct(table *input.Table, columns input.Columns) int {
	if columns.Has(roleName) {
		column := columns.Of(roleName)
		isBare := slices.Contains(bareDescriptions, input.Normalize(table.Name(column)))
		if !isBare || namesProducts(table.Sample, column, columns) {
			return column
		}
	}
	for column, header := range table.Header {
		isCandidate := slices.Contains(bareNames, input.Normalize(header)) && !columns.Uses(table, column)
		if isCandidate && namesProducts(table.Sample, column, columns) {
			return column
		}
	}
	return input.NoColumn
}

// namesProducts holds for a column that changes from line to line of an order, and comes again in other orders.
func namesProducts(rows []input.Row, column int, columns input.Columns) bool {
	lines := namesIn(rows, column, columns)
	for i := range lines {
		// Each line is taken to be of another product.
		lines[i].product = strconv.Itoa(i)
	}
	return changesWithinOrders(lines) && recursAcrossOrders(lines)
}

// recursAcrossOrders holds if one line in four has a name that an earlier order had.
// Guests and recipients change within an order too, but seldom come again.
func recursAcrossOrders(lines []namedLine) bool {
	recurring := 0
	firstOrder := make(map[string]string)
	for _, line := range lines {
		order, met := firstOrder[line.name]
		if !met {
			firstOrder[line.name] = line.order
		} else if order != line.order {
			recurring++
		}
	}
	return 4*recurring >= len(lines)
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
