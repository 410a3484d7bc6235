package orderfile

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/files/input"
)

// amountCheck settles by their values what the columns of money and quantity are, since their names say little:
// an "Amount" may be a total or a quantity, a "Price" that of a unit or a line, and a "Discount" a sum or a rate.
type amountCheck struct {
	table   *input.Table
	columns input.Columns
	// given has the roles that the operator or a platform has named, which stay as they are.
	given map[string]bool
	// doubts are for the operator, who can settle them.
	doubts []error
}

func (a *amountCheck) run() {
	a.checkAmountForQuantity()
	a.checkUnreadQuantity()
	a.checkUnitOrLine()
	a.choosePriceOrTotal()
	a.checkDiscount()
}

func (a *amountCheck) isFree(roles ...string) bool {
	for _, role := range roles {
		if a.given[role] {
			return false
		}
	}
	return true
}

func (a *amountCheck) header(role string) string {
	return a.table.Name(a.columns.Of(role))
}

func (a *amountCheck) move(from, to string) {
	a.columns[to] = a.columns[from]
	delete(a.columns, from)
}

// values has a role's number for each row of the sample, or NaN.
func (a *amountCheck) values(role string) []float64 {
	column := a.columns.Of(role)
	numbers := a.table.Numbers(column)
	values := make([]float64, len(a.table.Sample))
	for i, row := range a.table.Sample {
		values[i] = math.NaN()
		text := strings.TrimSuffix(row.Optional(column), "%")
		if text == "" {
			continue
		}
		if value, err := numbers.Parse(text); err == nil {
			values[i] = value
		}
	}
	return values
}

// isNear allows for a price that was rounded to a cent.
func isNear(a, b float64) bool {
	return math.Abs(a-b) <= 0.011+0.001*math.Abs(b)
}

func isWhole(value float64) bool {
	return value == math.Trunc(value)
}

// checkAmountForQuantity takes an "Amount" of whole numbers for the quantity, unless it is a multiple of the price.
func (a *amountCheck) checkAmountForQuantity() {
	if a.columns.Has(roleQuantity) || !a.columns.Has(rolePrice) || !a.columns.Has(roleTotal) {
		return
	}
	if !a.isFree(roleQuantity, roleTotal) || input.Normalize(a.header(roleTotal)) != "amount" {
		return
	}
	prices := a.values(rolePrice)
	var multiples, others int
	for i, amount := range a.values(roleTotal) {
		switch {
		case math.IsNaN(amount) || math.IsNaN(prices[i]):
		case !isWhole(amount):
			return
		case isNear(amount, math.Round(amount/prices[i])*prices[i]):
			multiples++
		default:
			others++
		}
	}
	if others > multiples {
		a.move(roleTotal, roleQuantity)
	}
}

var quantityWords = regexp.MustCompile(`quantit|quantidad|cantidad|qty|menge|aantal`)

// checkUnreadQuantity points to a column that may be the quantity, where none was found and so each is taken for 1.
func (a *amountCheck) checkUnreadQuantity() {
	if a.columns.Has(roleQuantity) || !a.isFree(roleQuantity) {
		return
	}
	for column, header := range a.table.Header {
		if !quantityWords.MatchString(input.Normalize(header)) || a.columns.Uses(a.table, column) {
			continue
		}
		holdsNumber := func(row input.Row) bool { return input.IsNumber(row.Optional(column)) }
		if slices.ContainsFunc(a.table.Sample, holdsNumber) {
			a.doubts = append(a.doubts, advice.Errorf("each line's quantity is taken to be 1; if it is in %q, give %s",
				header, input.GivingColumn(roleQuantity, header)))
			return
		}
	}
}

var unitWords = regexp.MustCompile(`(?i)unit|each|einzel|stück|stuk`)

// checkUnitOrLine sees, where a file has only one of price and total, whether it grows with the quantity.
func (a *amountCheck) checkUnitOrLine() {
	hasOne := a.columns.Has(rolePrice) != a.columns.Has(roleTotal)
	if !hasOne || !a.columns.Has(roleQuantity) || !a.isFree(rolePrice, roleTotal) {
		return
	}
	const clearly = 4
	if a.columns.Has(roleTotal) {
		if stays, grows := a.followQuantity(roleTotal); stays > clearly*grows {
			a.doubts = append(a.doubts, advice.Errorf("%q does not grow with the quantity, so it is taken for a "+
				"unit's price; if it is the line's total, give %s",
				a.header(roleTotal), input.GivingColumn(roleTotal, a.header(roleTotal))))
			a.move(roleTotal, rolePrice)
		}
		return
	}
	stays, grows := a.followQuantity(rolePrice)
	if grows > clearly*stays && !unitWords.MatchString(a.header(rolePrice)) {
		a.move(rolePrice, roleTotal)
	}
}

// followQuantity counts, among the sales of a product in different quantities,
// those for which a role's value stays the same, and those for which it grows in step.
func (a *amountCheck) followQuantity(role string) (stays, grows int) {
	values, quantities := a.values(role), a.values(roleQuantity)
	lastSale := make(map[string]int)
	for i, row := range a.table.Sample {
		isPricedSale := quantities[i] > 0 && values[i] > 0
		if !isPricedSale {
			continue
		}
		product := row.Cell(a.columns.Of(roleProduct))
		last, sold := lastSale[product]
		lastSale[product] = i
		switch {
		case !sold || quantities[last] == quantities[i]:
		case isNear(values[i], values[last]):
			stays++
		case isNear(values[i]/quantities[i], values[last]/quantities[last]):
			grows++
		}
	}
	return stays, grows
}

// choosePriceOrTotal drops the price where the total says more: it has the discounts taken off, or has the quantity.
func (a *amountCheck) choosePriceOrTotal() {
	if !a.columns.Has(rolePrice) || !a.columns.Has(roleTotal) || !a.isFree(rolePrice) {
		return
	}
	prices, quantities := a.values(rolePrice), a.values(roleQuantity)
	var equal, less, more int
	for i, total := range a.values(roleTotal) {
		full := prices[i]
		if a.columns.Has(roleQuantity) {
			full *= quantities[i]
		}
		switch {
		case math.IsNaN(total) || math.IsNaN(full):
		case isNear(total, full):
			equal++
		case math.Abs(total) < math.Abs(full):
			less++
		default:
			more++
		}
	}
	hasDiscounts := equal > 0 || a.columns.Has(roleDiscount) || a.columns.Has(roleDiscountRate)
	isNet := hasDiscounts && less > 0 && more == 0
	holdsQuantity := !a.columns.Has(roleQuantity) && equal > 0 && more > 0
	if isNet || holdsQuantity || a.given[roleTotal] {
		delete(a.columns, rolePrice)
		return
	}
	// One line in twenty may be a slip.
	if 20*(less+more) > equal+less+more {
		a.doubts = append(a.doubts, advice.Errorf("%q often differs from the price times the quantity, and revenue "+
			"goes by the price; if it is what was paid, give %s",
			a.header(roleTotal), input.GivingColumn(roleTotal, a.header(roleTotal))))
	}
}

var sumWords = regexp.MustCompile(`(?i)amount|total|lineitem|[$€£]`)

func (a *amountCheck) checkDiscount() {
	if !a.isFree(roleDiscount, roleDiscountRate) {
		a.dropUnlessGiven(roleDiscount)
		a.dropUnlessGiven(roleDiscountRate)
		return
	}
	// A total is taken to be what was paid.
	if !a.columns.Has(rolePrice) {
		delete(a.columns, roleDiscountRate)
	}
	if !a.columns.Has(rolePrice) || a.columns.Has(roleDiscountRate) {
		delete(a.columns, roleDiscount)
	}
	if !a.columns.Has(roleDiscount) {
		return
	}
	header := a.header(roleDiscount)
	largest, allWhole := extentOf(a.values(roleDiscount))
	isSum := sumWords.MatchString(header) || !allWhole || largest > 100
	switch {
	case isInPercent(a.table, a.columns.Of(roleDiscount)), largest > 0 && largest < 1 && !sumWords.MatchString(header):
		a.move(roleDiscount, roleDiscountRate)
	case isSameOnLaterLines(a.table.Sample, a.columns.Of(roleDiscount), a.columns) && isSum:
		a.leaveOutDiscount("seems to be the whole order's")
	case isSum && a.discountExceedsLines():
		a.leaveOutDiscount("is more than the price of some lines")
	case !isSum && largest > 0:
		a.leaveOutDiscount("may be a sum or a percentage")
	case !isSum:
		delete(a.columns, roleDiscount)
	}
}

// discountExceedsLines reports whether the discount, as a sum, would leave a line worth less than nothing.
func (a *amountCheck) discountExceedsLines() bool {
	prices, quantities := a.values(rolePrice), a.values(roleQuantity)
	for i, discount := range a.values(roleDiscount) {
		worth := math.Abs(prices[i])
		if !math.IsNaN(quantities[i]) {
			worth *= math.Abs(quantities[i])
		}
		if worth > 0 && math.Abs(discount) > worth && !isNear(math.Abs(discount), worth) {
			return true
		}
	}
	return false
}

func (a *amountCheck) dropUnlessGiven(role string) {
	if !a.given[role] {
		delete(a.columns, role)
	}
}

func (a *amountCheck) leaveOutDiscount(why string) {
	a.doubts = append(a.doubts, advice.Errorf("%q %s, so revenue is before it; if it is a line's, give %s or %s",
		a.header(roleDiscount), why, input.NamingColumn(roleDiscount), input.NamingColumn(roleDiscountRate)))
	delete(a.columns, roleDiscount)
}

func extentOf(values []float64) (largest float64, allWhole bool) {
	allWhole = true
	for _, value := range values {
		if !math.IsNaN(value) {
			largest = max(largest, math.Abs(value))
			allWhole = allWhole && isWhole(value)
		}
	}
	return largest, allWhole
}

var percentWords = regexp.MustCompile(`(?i)%|percent|pct`)

func isInPercent(table *input.Table, column int) bool {
	for _, row := range table.Sample {
		if strings.HasSuffix(row.Cell(column), "%") {
			return true
		}
	}
	return percentWords.MatchString(table.Name(column))
}

// wholeRate is what the column of discount rates would hold for a product that is free: 100, or 1.
func (a *amountCheck) wholeRate() float64 {
	if !a.columns.Has(roleDiscountRate) {
		return 1
	}
	largest, _ := extentOf(a.values(roleDiscountRate))
	saysPercent := isInPercent(a.table, a.columns.Of(roleDiscountRate))
	// A workbook shows 0.1 as 10%, and no shop's largest discount is under 1%.
	if largest >= 1 && saysPercent || largest > 1 || largest == 0 && saysPercent {
		return 100
	}
	return 1
}
