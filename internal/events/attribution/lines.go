package attribution

import (
	"cmp"

	"recs/internal/lists/basket"
)

// Line is an imported order line. Its Credited must be what credit notes take back from it.
type Line struct {
	basket.Line
	// Price is for one unit.
	Price    float64
	HasPrice bool
	Currency string
}

// Reprice gives a credit the revenue that its product has in all the imported lines of its order, net of
// returns and credit notes. A line without a price has that of the product's other lines, or else the event's.
func (c *Credit) Reprice(order []Line) {
	if len(order) == 0 {
		return
	}
	var lines []Line
	for _, line := range order {
		if line.OrderCancelled {
			c.Revenue = 0
			return
		}
		if line.Product == c.Product && !line.Cancelled {
			lines = append(lines, line)
		}
	}
	usualPrice := meanPrice(lines, c.Revenue/c.Quantity)
	var revenue float64
	var currency string
	for _, line := range lines {
		price := usualPrice
		if line.HasPrice {
			price = line.Price
		}
		revenue += price*line.Quantity - usualPrice*line.Credited
		currency = max(currency, line.Currency)
	}
	// A credit note may be for more than this one order had.
	c.Revenue = max(revenue, 0)
	c.Currency = cmp.Or(currency, c.Currency)
}

// meanPrice is that of the units that were sold at a price.
func meanPrice(lines []Line, otherwise float64) float64 {
	var units, amount float64
	for _, line := range lines {
		if line.HasPrice && line.Quantity > 0 {
			units += line.Quantity
			amount += line.Quantity * line.Price
		}
	}
	if units == 0 {
		return otherwise
	}
	return amount / units
}
