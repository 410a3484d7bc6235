package orderfile

import (
	"maps"
	"slices"

	"recs/internal/files/input"
)

// bareNames may be the product's or the buyer's, who must never reach the cluster.
var bareNames = []string{"name", "title", "titel"}

// findBareName finds a column of such a name whose values follow the product, or gives -1.
func findBareName(table *input.Table, columns input.Columns) int {
	taken := slices.Collect(maps.Values(columns))
	for column, header := range table.Header {
		isCandidate := slices.Contains(bareNames, input.Normalize(header)) && !slices.Contains(taken, column)
		if isCandidate && followsProduct(table.Sample, column, columns) {
			return column
		}
	}
	return -1
}

// followsProduct holds if a column mostly changes within an order, as a buyer's
// name does not, and is mostly the same for a product, as a recipient's name is not.
func followsProduct(rows []input.Row, column int, columns input.Columns) bool {
	type sighting struct{ order, product, value string }
	var changes, stays, agrees, disagrees int
	var last sighting
	valueOf := make(map[string]string)
	for _, row := range rows {
		now := sighting{order: row.Cell(columns.Of("order")), product: row.Cell(columns.Of("product")), value: row.Optional(column)}
		if now.value == "" {
			continue
		}
		if now.order == last.order && now.product != last.product {
			tally(now.value != last.value, &changes, &stays)
		}
		if known, met := valueOf[now.product]; met && now.product != "" {
			tally(known == now.value, &agrees, &disagrees)
		}
		valueOf[now.product] = now.value
		last = now
	}
	return changes > stays && agrees >= 2*disagrees
}

func tally(test bool, ifTrue, ifFalse *int) {
	if test {
		*ifTrue++
	} else {
		*ifFalse++
	}
}
