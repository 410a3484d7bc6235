package orderfile

import (
	"cmp"

	"recs/internal/files/input"
	"recs/internal/lists/basket"
)

// Line is an order line as understood. It is reused, and its strings are the row's.
type Line struct {
	basket.Line
	// Price is for one unit.
	Price    float64
	HasPrice bool
	Currency string
	// Name and Category are the product's.
	Name, Category string
	// TypedCustomer is the customer as the file names them, where Customer is the digest of an address.
	TypedCustomer string
	// Number is the line's own number, or else which occurrence of its product in its order it is.
	Number string
	// Repeat says that an earlier row of the file is the same line.
	Repeat bool
	// ByOtherID says that the row lacks a value in the product's column, and that another stands in.
	ByOtherID bool
	// Continues says that the row names no order, and is of the one above.
	Continues bool
	Row       *input.Row
	// Err says why the row is rejected.
	Err error

	// identity is a hash of all that makes two rows the same line.
	identity uint64
}

// orderHead is what many exports write only on an order's first row.
type orderHead struct {
	// typedOrder is the order's id as the file has it.
	typedOrder    string
	order         string
	time          int64
	customer      string
	typedCustomer string
	currency      string
	// orderCancelled holds from the first row that says so.
	orderCancelled bool
	// voidedByStatus says that the first row's bare status calls off the rows that have none.
	voidedByStatus bool
}

// begin takes the first line of a run of rows with one order.
func (h *orderHead) begin(line *Line, typedOrder string, status bareStatus) {
	*h = orderHead{
		typedOrder:     typedOrder,
		order:          line.Order,
		time:           line.Time,
		customer:       line.Customer,
		typedCustomer:  line.TypedCustomer,
		currency:       line.Currency,
		orderCancelled: line.OrderCancelled,
		voidedByStatus: status.voidsOrder,
	}
}

// admits reports whether a line says nothing that makes it another order's.
func (h *orderHead) admits(line *Line) bool {
	sameTime := line.Time == 0 || line.Time == h.time
	return sameTime && (line.Customer == "" || line.Customer == h.customer)
}

// complete gives a later line of the run what it lacks.
func (h *orderHead) complete(line *Line, status bareStatus) {
	line.Time = cmp.Or(line.Time, h.time)
	line.Customer = cmp.Or(line.Customer, h.customer)
	line.TypedCustomer = cmp.Or(line.TypedCustomer, h.typedCustomer)
	line.Currency = cmp.Or(line.Currency, h.currency)
	h.orderCancelled = h.orderCancelled || line.OrderCancelled
	line.OrderCancelled = h.orderCancelled
	if h.voidedByStatus && !status.given {
		line.Cancelled = true
	}
}
