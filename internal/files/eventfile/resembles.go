package eventfile

import (
	"errors"
	"slices"
	"strings"

	"recs/internal/events/event"
	"recs/internal/events/normalize"
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
)

// Resembles reports whether a table holds events. It goes by the header and the sample only.
func Resembles(table *input.Table, config normalize.Config) bool {
	normalizer := normalize.New(config, input.Options{})
	hasOrders := table.Mentions(orderfile.OrderRole)
	hasVisits := table.Mentions(sessionRole) || table.Mentions(visitorRole)
	hasShoppers := hasVisits || table.Mentions(customerRole)
	hasTimes := table.Mentions(timeRole) || table.Mentions(dateRole)

	own := countActions(table, eventTypeNames+" "+input.Normalize(config.Fields[roleType]), normalizer)
	if own.browsing > 0 && (hasShoppers || hasTimes) {
		return true
	}
	bare := countActions(table, bareTypeNames, normalizer)
	mostAreKnown := 2*(bare.browsing+bare.purchases) >= len(table.Sample)
	if bare.browsing > 0 && mostAreKnown && (hasShoppers || hasTimes) && !isAllOrdered(table) {
		return true
	}
	switch {
	case hasOrders || table.Mentions(orderfile.QuantityRole):
		return false
	case own.purchases > 0:
		return hasShoppers
	case table.Mentions(orderfile.PriceRole):
		return false
	case table.Mentions(queryRole):
		return hasShoppers || table.Mentions(hitsRole) || hasTimes && !table.Mentions(productRole)
	}
	return hasVisits && hasTimes && (table.Mentions(productRole) || table.Mentions(typeRole))
}

// actionCounts are the cells of a sample that hold a known action.
type actionCounts struct {
	browsing, purchases int
}

func countActions(table *input.Table, names string, normalizer *normalize.Normalizer) actionCounts {
	var counts actionCounts
	for column, header := range table.Header {
		if !slices.Contains(strings.Fields(names), input.Normalize(header)) {
			continue
		}
		for _, row := range table.Sample {
			switch normalizer.TypeOfAction(row.Cell(column)) {
			case "":
			case event.Purchase:
				counts.purchases++
			default:
				counts.browsing++
			}
		}
	}
	return counts
}

// isAllOrdered reports whether every row of the sample belongs to an order.
func isAllOrdered(table *input.Table) bool {
	for column := range table.Header {
		alone := input.Table{Header: table.Header[column : column+1]}
		lacksOrder := func(row input.Row) bool { return row.Optional(column) == "" }
		if alone.Mentions(orderfile.OrderRole) && !slices.ContainsFunc(table.Sample, lacksOrder) {
			return true
		}
	}
	return false
}

// CheckHeader refuses a log whose first row is an event already, which shows by a time of day in it.
func CheckHeader(table *input.Table) error {
	dates := input.NewDates(input.Options{})
	for _, name := range table.Header {
		if _, err := dates.Parse(name, ""); err == nil && (strings.Contains(name, ":") || isEpoch(name)) {
			return errors.New("it has no header, as its first row holds a time (" + name + "); " +
				"add a first line that names the columns, such as session,time,product")
		}
	}
	return nil
}

// isEpoch holds for a whole number of seconds or milliseconds from 2001 to 2033.
func isEpoch(text string) bool {
	const secondsDigits, millisDigits = 10, 13
	isNumber := strings.Trim(text, "0123456789") == ""
	return isNumber && (len(text) == secondsDigits || len(text) == millisDigits) && text[0] == '1'
}
