package orderfile

import (
	"fmt"
	"math"
	"strings"

	"recs/internal/files/input"
	"recs/internal/privacy/pseudonym"
)

// leastQuantity is the smallest by which a line's total is divided.
const leastQuantity = 1e-6

var errLongValue = fmt.Errorf("the customer, seller, currency or category is longer than the limit of %d bytes",
	input.MaxIDBytes)

// valueReader reads a line's texts, numbers and time.
type valueReader struct {
	at         *positions
	dates      *input.Dates
	quantities *input.Numbers
	prices     *input.Numbers
	totals     *input.Numbers
	discounts  *input.Numbers
	rates      *input.Numbers
	// wholeRate is the discount rate of a product that is free.
	wholeRate float64
}

func newValueReader(table *input.Table, at *positions, wholeRate float64) *valueReader {
	return &valueReader{
		at:         at,
		dates:      table.Dates(at.date),
		quantities: table.Numbers(at.quantity, at.price, at.total),
		prices:     table.Numbers(at.price, at.total, at.quantity),
		totals:     table.Numbers(at.total, at.price, at.quantity),
		discounts:  table.Numbers(at.discount, at.price, at.total),
		rates:      table.Numbers(at.discountRate, at.price, at.total),
		wholeRate:  wholeRate,
	}
}

// read returns the first fault. It reads on past one, since the order's next rows may inherit from this one.
func (v *valueReader) read(line *Line) error {
	v.readTexts(line)
	quantityErr := v.readQuantity(line)
	priceErr := v.readPrice(line)
	if priceErr == nil && line.HasPrice {
		priceErr = v.takeOffDiscount(line)
	}
	timeErr := v.readTime(line)
	switch {
	case quantityErr != nil:
		return quantityErr
	case priceErr != nil:
		return priceErr
	case timeErr != nil:
		return timeErr
	case max(len(line.Customer), len(line.Seller), len(line.Currency), len(line.Category)) > input.MaxIDBytes:
		return errLongValue
	}
	return nil
}

func (v *valueReader) readTexts(line *Line) {
	row := line.Row
	line.TypedCustomer = row.Optional(v.at.customer)
	line.Customer = pseudonym.Digest(line.TypedCustomer)
	line.Seller = row.Optional(v.at.seller)
	line.Currency = strings.ToUpper(row.Optional(v.at.currency))
	line.Name = row.Optional(v.at.name)
	line.Category = row.Optional(v.at.category)
}

func (v *valueReader) readQuantity(line *Line) (err error) {
	text := line.Row.Optional(v.at.quantity)
	if text == "" {
		line.Quantity = 1
		return nil
	}
	line.Quantity, err = v.quantities.Parse(text)
	return err
}

// readPrice takes the price of a unit, or else works it out from the line's total and its quantity.
func (v *valueReader) readPrice(line *Line) (err error) {
	if text := line.Row.Optional(v.at.price); text != "" {
		line.HasPrice = true
		line.Price, err = v.prices.Parse(text)
		return err
	}
	text := line.Row.Optional(v.at.total)
	if text == "" || math.Abs(line.Quantity) < leastQuantity {
		return nil
	}
	total, err := v.totals.Parse(text)
	if err != nil {
		return err
	}
	line.HasPrice = true
	line.Price = total / line.Quantity
	return nil
}

// takeOffDiscount makes the price what was paid for a unit. Exports write a discount with either sign.
func (v *valueReader) takeOffDiscount(line *Line) error {
	if text := line.Row.Optional(v.at.discountRate); text != "" {
		rate, err := v.rates.Parse(strings.TrimSuffix(text, "%"))
		if err != nil {
			return err
		}
		if math.Abs(rate) > v.wholeRate {
			return fmt.Errorf("the discount rate %.40q is more than the whole price", text)
		}
		line.Price *= 1 - math.Abs(rate)/v.wholeRate
	}
	text := line.Row.Optional(v.at.discount)
	if text == "" || math.Abs(line.Quantity) < leastQuantity {
		return nil
	}
	discount, err := v.discounts.Parse(text)
	if err != nil {
		return err
	}
	line.Price -= math.Copysign(discount/line.Quantity, line.Price)
	return nil
}

func (v *valueReader) readTime(line *Line) (err error) {
	date := line.Row.Optional(v.at.date)
	if date == "" {
		return nil
	}
	line.Time, err = v.dates.Parse(date, line.Row.Optional(v.at.time))
	return err
}
