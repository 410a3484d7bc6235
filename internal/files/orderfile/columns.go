package orderfile

import (
	"errors"
	"slices"

	"recs/internal/files/input"
)

// Resembles reports whether a table holds orders, even if Open would find a column lacking.
func Resembles(table *input.Table) bool {
	if table.Mentions(OrderRole) || slices.ContainsFunc(table.Header, input.NamesLineItems) {
		return true
	}
	if table.HoldsLineItems(Vocabulary) {
		return true
	}
	// A well-known export may call its order column anything.
	_, isExport := table.ExportOf(Vocabulary)
	return isExport
}

// meanings are what the columns of a table were found to be.
type meanings struct {
	// table has a row for each line, whatever the file has.
	table   *input.Table
	columns input.Columns
	// wholeRate is the discount rate of a product that is free.
	wholeRate float64
	doubts    []error
}

// understand gives each role its column, by the header and then by the values.
func understand(table *input.Table, options input.Options) (meanings, error) {
	if table.IsJSON && len(table.Sample) == 0 {
		// An export of no orders has no keys.
		return meanings{table: table, columns: input.Columns{}}, nil
	}
	table, columns, err := resolveLines(table, options)
	if err != nil {
		return meanings{}, err
	}
	given := givenRoles(table, options)
	if !given[roleOrder] {
		if err := checkOrderGroups(table, columns); err != nil {
			return meanings{}, err
		}
	}
	if _, nameWasGiven := options.Columns[roleName]; !nameWasGiven && !columns.Has(roleName) {
		if column := findBareName(table, columns); column != input.NoColumn {
			columns[roleName] = column
		}
	}
	amounts := amountCheck{table: table, columns: columns, given: given}
	amounts.run()
	return meanings{table: table, columns: columns, wholeRate: amounts.wholeRate(), doubts: amounts.doubts}, nil
}

// resolveLines is Table.Resolve, for a table that may first have to be spread out into a row for each line.
func resolveLines(table *input.Table, options input.Options) (*input.Table, input.Columns, error) {
	if slots := packedSlots(table, options); slots != nil {
		return resolveSpread(table, slots)
	}
	columns, err := table.Resolve(Vocabulary)
	missing, lacksRole := errors.AsType[input.MissingError](err)
	if !lacksRole {
		return table, columns, err
	}
	columns = missing.Found
	if _, wasGiven := options.Columns[roleProduct]; columns.Has(roleOrder) && !wasGiven {
		if column := findNameForProduct(table, columns); column != input.NoColumn {
			columns[roleProduct] = column
			return table, columns, nil
		}
	}
	return nil, nil, adviseOnMissing(table, missing)
}

func resolveSpread(table *input.Table, slots []slot) (*input.Table, input.Columns, error) {
	spread, err := spreadOut(table, slots)
	if err != nil {
		return nil, nil, err
	}
	columns, err := spread.Resolve(Vocabulary)
	return spread, columns, err
}

// givenRoles are those that the operator or a platform has named, or has said that the file lacks.
func givenRoles(table *input.Table, options input.Options) map[string]bool {
	given := make(map[string]bool)
	for role := range options.Columns {
		given[role] = true
	}
	export, _ := table.ExportOf(Vocabulary)
	for role := range export.Roles {
		given[role] = true
	}
	return given
}

// positions has each role's column, or input.NoColumn. It spares every row the look-ups in input.Columns.
type positions struct {
	order   int
	product int
	// bestID is the file's own column that a product is known by in the first place.
	bestID       int
	line         int
	partOf       int
	quantity     int
	price        int
	total        int
	discount     int
	discountRate int
	currency     int
	date         int
	time         int
	customer     int
	seller       int
	name         int
	category     int

	orderStatus    int
	paymentStatus  int
	lineStatus     int
	status         int
	orderCancelled int
	cancelled      int
	returned       int
}

func positionsOf(table *input.Table, columns input.Columns) *positions {
	return &positions{
		order:        columns.Of(roleOrder),
		product:      columns.Of(roleProduct),
		line:         columns.Of(roleLine),
		bestID:       table.Source(columns.Of(roleProduct)),
		partOf:       columns.Of(rolePartOf),
		discount:     columns.Of(roleDiscount),
		discountRate: columns.Of(roleDiscountRate),
		quantity:     columns.Of(roleQuantity),
		price:        columns.Of(rolePrice),
		total:        columns.Of(roleTotal),
		currency:     columns.Of(roleCurrency),
		date:         columns.Of(roleDate),
		time:         columns.Of(roleTime),
		customer:     columns.Of(roleCustomer),
		seller:       columns.Of(roleSeller),
		name:         columns.Of(roleName),
		category:     columns.Of(roleCategory),

		orderStatus:    columns.Of(roleOrderStatus),
		paymentStatus:  columns.Of(rolePaymentStatus),
		lineStatus:     columns.Of(roleLineStatus),
		status:         columns.Of(roleStatus),
		orderCancelled: columns.Of(roleOrderCancelled),
		cancelled:      columns.Of(roleCancelled),
		returned:       columns.Of(roleReturned),
	}
}
