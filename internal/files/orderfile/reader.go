// Package orderfile reads order lines from whatever a shop system or a spreadsheet exported.
package orderfile

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"recs/internal/files/input"
	"recs/internal/lists/basket"
	"recs/internal/lists/charge"
	"recs/internal/privacy/pseudonym"
)

// TurnColumn carries a rejected line's number, so that its mended row is the same line.
const TurnColumn = "recs_line"

// Line is an order line as understood. It is reused, and its strings are the row's.
type Line struct {
	basket.Line
	Price                    float64
	HasPrice                 bool
	Currency, Name, Category string
	// TypedCustomer is the customer as the file names them, where Customer is the digest of an address.
	TypedCustomer string
	// Number is the line's number, or else its turn among like rows.
	Number string
	// Repeat says that an earlier row of the file is the same line.
	Repeat bool
	Row    *input.Row
	// Err says why the row is rejected.
	Err error

	identity uint64
}

// ID is the same for a line in every export. Its start depends on the order alone, which a cluster indexes faster.
func (l *Line) ID() string {
	var id [24]byte
	order := xxh3.HashString128(l.Order)
	binary.BigEndian.PutUint64(id[:], order.Hi)
	binary.BigEndian.PutUint64(id[8:], order.Lo)
	binary.BigEndian.PutUint64(id[9:], l.identity)
	return base64.RawURLEncoding.EncodeToString(id[:15])
}

// Reader reads one file.
type Reader struct {
	Table   *input.Table
	Columns input.Columns
	// Source keeps the order numbers of two storefronts apart.
	Source string

	at                     positions
	dates                  *input.Dates
	quantity, price, total *input.Numbers
	statuses               statuses
}

type positions struct {
	order, product, line, quantity, price, total, currency, date, time, customer, seller, name, category int
	orderStatus, paymentStatus, lineStatus, status, orderCancelled, cancelled, returned                  int
}

// Open settles a file's columns, dates and numbers, and refuses it if they are ambiguous.
func Open(file *input.File, options input.Options) (*Reader, error) {
	table, err := input.OpenTable(file, options, Vocabulary)
	if err != nil {
		return nil, err
	}
	r := &Reader{Table: table}
	if table.IsJSON && len(table.Sample) == 0 {
		r.Columns = input.Columns{}
	} else if r.Columns, err = table.Resolve(Vocabulary); err != nil {
		return nil, err
	}
	if _, named := options.Columns["name"]; !named && r.Columns.Of("name") < 0 {
		if column := findBareName(table, r.Columns); column >= 0 {
			r.Columns["name"] = column
		}
	}
	of := r.Columns.Of
	r.at = positions{
		of("order"), of("product"), of("line"), of("quantity"), of("price"), of("total"), of("currency"), of("date"), of("time"), of("customer"), of("seller"), of("name"), of("category"),
		of("order_status"), of("payment_status"), of("line_status"), of("status"), of("order_cancelled"), of("cancelled"), of("returned"),
	}
	r.dates = table.Dates(r.at.date)
	r.quantity = table.Numbers(r.at.quantity, r.at.price, r.at.total)
	r.price, r.total = table.Numbers(r.at.price, r.at.total, r.at.quantity), table.Numbers(r.at.total, r.at.price, r.at.quantity)
	for i := range table.Sample {
		if err := r.readValues(&Line{Row: &table.Sample[i]}); input.Ambiguous(err) {
			return nil, fmt.Errorf("line %d: %w", table.Sample[i].Line, err)
		}
	}
	table.Sample = nil
	return r, nil
}

// UnknownStatuses counts the rows of each status that the last reading did not know. Those rows count.
func (r *Reader) UnknownStatuses() map[string]int { return r.statuses.unknown }

// Each visits every row, the rejected ones too.
func (r *Reader) Each(visit func(*Line) error) error {
	r.statuses = statuses{make(map[string]verdict), make(map[string]int)}
	var line, head Line
	var headStatus verdict
	var seen turns
	return r.Table.Each(func(row *input.Row) error {
		line = Line{Row: row}
		line.Order, line.Product = row.Cell(r.at.order), row.Cell(r.at.product)
		if line.Order != "" && r.Source != "" {
			line.Order = r.Source + ":" + line.Order
		}
		invalid := r.readValues(&line)
		if line.Product == "" && charge.Is("", line.Name) {
			// Shops give a tip or a fee no SKU.
			line.Product = line.Name
		}
		if row.Err == nil && input.Ambiguous(invalid) {
			return fmt.Errorf("line %d: %w", row.Line, invalid)
		}
		status := r.readStatuses(&line)
		if line.Order != head.Order {
			head, headStatus = line, status
		} else {
			line.inherit(&head)
			// A bare status on the first row alone is the order's.
			line.Cancelled = line.Cancelled || headStatus == cancelled && row.Optional(r.at.status) == ""
			head.OrderCancelled = line.OrderCancelled
		}
		line.Err = cmp.Or(row.Err, input.CheckID("order id", line.Order), input.CheckID("product id", line.Product), invalid)
		r.identify(&line, &seen)
		return visit(&line)
	})
}

// inherit takes what exports write only on an order's first row.
func (l *Line) inherit(head *Line) {
	l.Time, l.Customer, l.Currency = cmp.Or(l.Time, head.Time), cmp.Or(l.Customer, head.Customer), cmp.Or(l.Currency, head.Currency)
	l.TypedCustomer = cmp.Or(l.TypedCustomer, head.TypedCustomer)
	l.OrderCancelled = l.OrderCancelled || head.OrderCancelled
}

// readValues reads all that it can, and returns the first fault.
func (r *Reader) readValues(line *Line) error {
	row := line.Row
	line.TypedCustomer = row.Optional(r.at.customer)
	line.Customer = pseudonym.Digest(line.TypedCustomer)
	line.Seller, line.Currency = row.Optional(r.at.seller), strings.ToUpper(row.Optional(r.at.currency))
	line.Name, line.Category, line.Quantity = row.Optional(r.at.name), row.Optional(r.at.category), 1
	var quantityErr, priceErr, dateErr, lengthErr error
	if text := row.Optional(r.at.quantity); text != "" {
		line.Quantity, quantityErr = r.quantity.Parse(text)
	}
	if text := row.Optional(r.at.price); text != "" {
		line.Price, priceErr = r.price.Parse(text)
		line.HasPrice = true
	} else if text := row.Optional(r.at.total); text != "" && math.Abs(line.Quantity) >= 1e-6 {
		line.Price, priceErr = r.total.Parse(text)
		line.Price, line.HasPrice = line.Price/line.Quantity, true
	}
	if text := row.Optional(r.at.date); text != "" {
		line.Time, dateErr = r.dates.Parse(text, row.Optional(r.at.time))
	}
	if max(len(line.Customer), len(line.Seller), len(line.Currency), len(line.Category)) > input.MaxIDBytes {
		lengthErr = fmt.Errorf("the customer, seller, currency or category is longer than the limit of %d bytes", input.MaxIDBytes)
	}
	return cmp.Or(quantityErr, priceErr, dateErr, lengthErr)
}

// readStatuses returns the verdict of a bare status column, which may be the line's or the order's.
func (r *Reader) readStatuses(line *Line) verdict {
	row := line.Row
	order := max(r.statuses.read(row.Optional(r.at.orderStatus)), r.statuses.read(row.Optional(r.at.paymentStatus)))
	line.OrderCancelled = order >= cancelled || flagged(row.Optional(r.at.orderCancelled))
	bare := r.statuses.read(row.Optional(r.at.status))
	own := max(bare, r.statuses.read(row.Optional(r.at.lineStatus)))
	undone := own == returned || flagged(row.Optional(r.at.returned))
	// A negative line marked as returned is the return itself, and must offset its sale.
	neverSold := own == cancelled || flagged(row.Optional(r.at.cancelled))
	line.Returned = undone && line.Quantity >= 0 && !neverSold
	line.Cancelled = neverSold || line.Returned
	if bare == returned && strings.Contains(strings.ToLower(row.Cell(r.at.status)), "refund") && line.Quantity >= 0 {
		return cancelled
	}
	return bare
}

func (r *Reader) identify(line *Line, seen *turns) {
	like := xxh3.HashStringSeed(line.Product, xxh3.HashString(line.Order))
	if line.Quantity < 0 {
		like = xxh3.HashStringSeed("return "+strconv.FormatInt(line.Time, 10), like)
	}
	numbered := true
	if line.Number = strings.TrimSuffix(line.Row.Optional(r.at.line), ".0"); line.Order == "" || line.Product == "" {
		// Its turn cannot be known, and once mended it must not replace another line.
		line.Number = cmp.Or(line.Number, "row"+strconv.Itoa(line.Row.Line))
	} else if numbered = line.Number != ""; !numbered {
		line.Number = strconv.Itoa(seen.next(like))
	}
	line.identity = xxh3.HashStringSeed(line.Number, like)
	line.Repeat = numbered && line.Err == nil && seen.next(line.identity) > 1
}
