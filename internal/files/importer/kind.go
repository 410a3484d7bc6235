package importer

import (
	"slices"

	"recs/internal/events/delivery"
	"recs/internal/events/normalize"
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
	"recs/internal/files/productfile"
)

// kindOf takes a file for orders unless it is plainly something else, so that
// an order file with unusual columns is refused and not stored as a catalogue.
func (im *Import) kindOf(file *input.File) (string, error) {
	if im.options.Kind != "" {
		return im.options.Kind, nil
	}
	if im.options.Columns["order"] != "" {
		return Orders, nil
	}
	if isEvents, err := im.holdsEvents(file); err != nil || isEvents {
		return Events, err
	}
	anyKind := input.Vocabulary{Roles: slices.Concat(orderfile.Vocabulary.Roles, productfile.Vocabulary.Roles, productfile.CategoryNames.Roles, productfile.ShopNames.Roles)}
	table, err := input.OpenTable(file, im.options.Options, anyKind)
	if err != nil {
		return "", err
	}
	if table.IsJSON && len(table.Header) == 0 {
		// A log may well be empty.
		return Events, nil
	}
	_, notOrders := table.Resolve(orderfile.Vocabulary)
	switch {
	case notOrders == nil || table.Mentions(orderfile.OrderRole) || slices.ContainsFunc(table.Header, input.NamesLineItems):
		return Orders, nil
	case !table.Mentions(orderfile.ProductRole) && !table.Mentions(orderfile.PriceRole) && !table.Mentions(input.Role{Ranks: input.Ranked("id product")}):
		if table.Mentions(productfile.CategoryIDRole) {
			return Categories, nil
		}
		if table.Mentions(productfile.ShopIDRole) {
			return Shops, nil
		}
	}
	if productfile.Resembles(table) {
		return Products, nil
	}
	return Orders, nil
}

func (im *Import) holdsEvents(file *input.File) (bool, error) {
	if isJSON, err := file.IsJSON(im.options.Options); err != nil || !isJSON {
		return false, err
	}
	const enough = 20
	normalizer := normalize.New(im.options.Events, im.options.Options)
	var records, events int
	err := file.Records(im.options.Options, normalizer.IsRecord, func(record input.Record) error {
		if record.Err != nil {
			return nil
		}
		records++
		if delivery.IsOwnLine(record.JSON) || normalizer.Resembles(record.JSON) {
			events++
		}
		if records == enough {
			return input.ErrStop
		}
		return nil
	})
	return records > 0 && 2*events >= records, err
}
