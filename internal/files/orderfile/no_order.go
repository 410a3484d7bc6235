package orderfile

import (
	"slices"
	"strconv"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/files/input"
)

// adviseOnMissing adds the way out for a file that has no ids of orders.
func adviseOnMissing(table *input.Table, missing input.MissingError) error {
	found := missing.Found
	switch {
	case found.Has(roleOrder):
		return missing
	case found.Has(roleProduct) && found.Has(roleCustomer) && found.Has(roleDate):
		return advice.Errorf("%w, or if a customer's lines of one date are an order, with %s",
			missing, joiningOrder(table, found))
	case !table.IsJSON && (len(found) == 0 || len(table.Header) == 1):
		return advice.Errorf("%w, or if each line is a basket, give %s", missing, input.AsBaskets)
	}
	return missing
}

// joiningOrder is the advice to make an order of the columns that say who bought, and when.
func joiningOrder(table *input.Table, columns input.Columns) advice.Option {
	var names []string
	for _, role := range []string{roleCustomer, roleSeller, roleDate, roleTime} {
		isNeeded := role != roleSeller || !columns.Has(roleCustomer)
		if columns.Has(role) && isNeeded {
			names = append(names, table.Name(columns.Of(role)))
		}
	}
	return input.GivingColumn(roleOrder, strings.Join(names, "+"))
}

// checkOrderGroups refuses a "transaction" that is another on each line, though lines plainly belong together.
func checkOrderGroups(table *input.Table, columns input.Columns) error {
	order := columns.Of(roleOrder)
	name := table.Name(order)
	if !transactionName.MatchString(input.Normalize(name)) || repeats(table.Sample, order) {
		return nil
	}
	together := 0
	for i := 1; i < len(table.Sample); i++ {
		if isOnePurchase(&table.Sample[i-1], &table.Sample[i], columns) {
			together++
		}
	}
	// One pair of lines in twenty is too many for chance.
	if together < 2 || 20*together < len(table.Sample) {
		return nil
	}
	return advice.Errorf("%s is another on each line, even where lines were bought together; give %s, or else %s",
		strconv.Quote(name), joiningOrder(table, columns), input.GivingColumn(roleOrder, name))
}

// isOnePurchase holds for rows of one customer and date, or where there are no customers, of one moment.
func isOnePurchase(a, b *input.Row, columns input.Columns) bool {
	differs := func(role string) bool { return a.Cell(columns.Of(role)) != b.Cell(columns.Of(role)) }
	if slices.ContainsFunc([]string{roleCustomer, roleDate, roleTime}, differs) || b.Cell(columns.Of(roleOrder)) == "" {
		return false
	}
	moment := a.Cell(columns.Of(roleDate)) + a.Cell(columns.Of(roleTime))
	hasClock := strings.Contains(moment, ":") && !strings.Contains(moment, "00:00:00")
	return hasClock || moment != "" && a.Cell(columns.Of(roleCustomer)) != ""
}
