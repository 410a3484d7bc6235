package orderfile

import (
	"slices"

	"recs/internal/files/input"
)

// Resembles reports whether a table holds orders, even if Open would find a column lacking.
func Resembles(table *input.Table) bool {
	if table.Mentions(OrderRole) || slices.ContainsFunc(table.Header, input.NamesLineItems) {
		return true
	}
	// A well-known export may call its order column anything.
	_, err := table.Resolve(Vocabulary)
	return err == nil
}

// resolveColumns gives each role its column, by the header and then by the values.
func resolveColumns(table *input.Table, options input.Options) (input.Columns, error) {
	if table.IsJSON && len(table.Sample) == 0 {
		// An export of no orders has no keys.
		return input.Columns{}, nil
	}
	columns, err := table.Resolve(Vocabulary)
	if err != nil {
		return nil, err
	}
	_, nameWasGiven := options.Columns[roleName]
	if nameWasGiven || columns.Has(roleName) {
		return columns, nil
	}
	if column := findBareName(table, columns); column != input.NoColumn {
		columns[roleName] = column
	}
	return columns, nil
}

// positions has each role's column, or input.NoColumn. It spares every row the look-ups in input.Columns.
type positions struct {
	order    int
	product  int
	line     int
	quantity int
	price    int
	total    int
	currency int
	date     int
	time     int
	customer int
	seller   int
	name     int
	category int

	orderStatus    int
	paymentStatus  int
	lineStatus     int
	status         int
	orderCancelled int
	cancelled      int
	returned       int
}

func positionsOf(columns input.Columns) *positions {
	return &positions{
		order:    columns.Of(roleOrder),
		product:  columns.Of(roleProduct),
		line:     columns.Of(roleLine),
		quantity: columns.Of(roleQuantity),
		price:    columns.Of(rolePrice),
		total:    columns.Of(roleTotal),
		currency: columns.Of(roleCurrency),
		date:     columns.Of(roleDate),
		time:     columns.Of(roleTime),
		customer: columns.Of(roleCustomer),
		seller:   columns.Of(roleSeller),
		name:     columns.Of(roleName),
		category: columns.Of(roleCategory),

		orderStatus:    columns.Of(roleOrderStatus),
		paymentStatus:  columns.Of(rolePaymentStatus),
		lineStatus:     columns.Of(roleLineStatus),
		status:         columns.Of(roleStatus),
		orderCancelled: columns.Of(roleOrderCancelled),
		cancelled:      columns.Of(roleCancelled),
		returned:       columns.Of(roleReturned),
	}
}
