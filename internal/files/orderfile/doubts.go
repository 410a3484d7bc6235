package orderfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"recs/internal/files/input"
)

// These check a column by the values of a table's sample. Each is an input.Role's Doubt.

var (
	// Many systems call each line a transaction.
	transactionName = regexp.MustCompile(`^(transa[ck]tion|txn)`)
	// groupingRole has the names of an order that are worse than a transaction's.
	groupingRole = input.Role{Ranks: slices.Concat(
		input.IDs("basket", "cart", "receipt", "bill", "beleg", "bon"),
		input.Ranked("purchaseid saleid ticketid salesrecordnumber checkid"),
	)}
	// An item's number may be its place in the order.
	itemName = regexp.MustCompile(`^item(no|number|nr|num|id)?$`)
)

func doubtOrder(c input.Candidate) string {
	if !transactionName.MatchString(c.Name) || repeats(c.Table.Sample, c.Column) {
		return ""
	}
	for column, header := range c.Table.Header {
		if groupingRole.Fits(header) && repeats(c.Table.Sample, column) {
			return "is another on each line"
		}
	}
	return ""
}

// repeats reports whether two rows have one value in a column.
func repeats(rows []input.Row, column int) bool {
	seen := make(map[string]bool)
	for _, row := range rows {
		value := row.Cell(column)
		if value != "" && seen[value] {
			return true
		}
		seen[value] = true
	}
	return false
}

func doubtProduct(c input.Candidate) string {
	if !itemName.MatchString(c.Name) || !c.Found.Has(roleOrder) {
		return ""
	}
	lines := make(map[string]int)
	var counting, others int
	for _, row := range c.Table.Sample {
		order := row.Cell(c.Found.Of(roleOrder))
		lines[order]++
		if strings.TrimSuffix(row.Cell(c.Column), ".0") == strconv.Itoa(lines[order]) {
			counting++
		} else {
			others++
		}
	}
	if len(lines) > 1 && nearlyAll(counting, others) {
		return "only counts the lines of each order"
	}
	return ""
}

// nearlyAll holds if nine in ten are of the first sort, and there is one.
func nearlyAll(these, others int) bool {
	return these > 0 && these >= 9*others
}

// valuesMostly reports whether at least half of a column's values pass a test, as they do if it has none.
func valuesMostly(c input.Candidate, test func(string) bool) bool {
	var balance int
	for _, row := range c.Table.Sample {
		value := row.Optional(c.Column)
		if value != "" && test(value) {
			balance++
		} else if value != "" {
			balance--
		}
	}
	return balance >= 0
}

func doubtNumbers(c input.Candidate) string {
	isNumber := func(value string) bool { return input.IsNumber(strings.TrimSuffix(value, "%")) }
	if !valuesMostly(c, isNumber) {
		return "holds no numbers"
	}
	return ""
}

var dateLike = regexp.MustCompile(`^[^{\[]*\d[^{\[]*$`)

// doubtDate passes over a "data" that is no date. A better name is believed, so that its bad values are reported.
func doubtDate(c input.Candidate) string {
	if strings.HasPrefix(c.Name, "data") && !valuesMostly(c, dateLike.MatchString) {
		return "holds no dates"
	}
	return ""
}

// doubtStatus tells the state of an order from the state that it was sent to.
func doubtStatus(c input.Candidate) string {
	isKnown := func(row input.Row) bool { return meaningOf(row.Cell(c.Column)) != unknown }
	if c.Name != "status" && !slices.ContainsFunc(c.Table.Sample, isKnown) {
		return "holds no statuses"
	}
	return ""
}

func doubtTotal(c input.Candidate) string {
	if slices.Contains(strings.Fields(lineTotalNames), c.Name) {
		return ""
	}
	if standsBesideLineItems(c) || isSameOnLaterLines(c.Table.Sample, c.Column, c.Found) {
		return "is the whole order's"
	}
	return doubtNumbers(c)
}

func doubtDiscount(c input.Candidate) string {
	if standsBesideLineItems(c) {
		return "is the whole order's"
	}
	return doubtNumbers(c)
}

func standsBesideLineItems(c input.Candidate) bool {
	return !input.IsOfLineItem(c.Table.Name(c.Column)) && slices.ContainsFunc(c.Table.Header, input.IsOfLineItem)
}

// isSameOnLaterLines holds if an order's further products nearly always repeat a value of its first, or have none.
func isSameOnLaterLines(rows []input.Row, column int, found input.Columns) bool {
	order, product := found.Of(roleOrder), found.Of(roleProduct)
	var same, different int
	for i := 1; i < len(rows); i++ {
		row, above := &rows[i], &rows[i-1]
		inOneOrder := row.Cell(order) == "" || row.Cell(order) == above.Cell(order)
		if !inOneOrder || row.Cell(product) == above.Cell(product) || isNothing(above.Optional(column)) {
			continue
		}
		if value := row.Optional(column); value == "" || value == above.Optional(column) {
			same++
		} else {
			different++
		}
	}
	return nearlyAll(same, different)
}

// isNothing holds for an empty cell, and for any spelling of zero.
func isNothing(amount string) bool {
	return !strings.ContainsAny(amount, "123456789")
}
