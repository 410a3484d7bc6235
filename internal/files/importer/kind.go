package importer

import (
	"fmt"
	"slices"

	"recs/internal/events/delivery"
	"recs/internal/events/normalize"
	"recs/internal/files/eventfile"
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
	"recs/internal/files/productfile"
)

// The kinds of file.
const (
	Orders     = "orders"
	Products   = "products"
	Events     = "events"
	Categories = "categories"
	Shops      = "shops"
)

// Kinds are in the order in which they are imported, so that events find their catalogue.
var Kinds = []string{Categories, Shops, Products, Orders, Events}

func (im *Import) newLoader(kind string) (loader, error) {
	switch kind {
	case Categories:
		return &tableLoader{im: im, kind: &labels{im: im, kind: kind, file: productfile.Categories}}, nil
	case Shops:
		return &tableLoader{im: im, kind: &labels{im: im, kind: kind, file: productfile.Shops}}, nil
	case Products:
		return &tableLoader{im: im, kind: &products{im: im}}, nil
	case Orders:
		return &tableLoader{im: im, kind: newOrders(im)}, nil
	case Events:
		return &eventLoader{im: im}, nil
	}
	return nil, fmt.Errorf("%q is no kind of file; the kinds are %q", kind, Kinds)
}

// anyTable finds the header of a table whose kind is not yet known.
var anyTable = input.Vocabulary{Roles: slices.Concat(
	orderfile.Vocabulary.Roles,
	productfile.Vocabulary.Roles,
	productfile.Categories.Vocabulary.Roles,
	productfile.Shops.Vocabulary.Roles,
	eventfile.Vocabulary.Roles,
)}

func kindOf(file *input.File, options Options) (string, error) {
	if options.Kind != "" {
		return options.Kind, nil
	}
	if options.Columns[orderfile.OrderRole.Name] != "" || options.Options.Layout != "" {
		return Orders, nil
	}
	if eventfile.NamesOwnRole(options.Columns) {
		return Events, nil
	}
	isEvents, err := holdsEvents(file, options)
	if err != nil {
		return "", err
	}
	if isEvents {
		return Events, nil
	}
	table, err := input.OpenTable(file, options.Options, anyTable)
	if err != nil {
		return "", err
	}
	if productfile.IsWrappedIn(table, file, options.Options) {
		return Products, nil
	}
	if table.IsJSON {
		return kindOfTable(table), nil
	}
	if eventfile.Resembles(table, options.Events) {
		return Events, nil
	}
	if len(options.Columns) == 0 && !table.Mentions(orderfile.ProductRole) && !orderfile.Resembles(table) {
		return kindOfTable(table), eventfile.CheckHeader(table)
	}
	return kindOfTable(table), nil
}

// kindOfTable takes a table for orders unless it is plainly something else, so that
// an order file with unusual columns is refused and not stored as a catalogue.
func kindOfTable(table *input.Table) string {
	switch {
	case table.IsJSON && len(table.Header) == 0:
		// A log may well be empty.
		return Events
	case orderfile.Resembles(table):
		return Orders
	case productfile.Categories.Resembles(table):
		return Categories
	case productfile.Shops.Resembles(table):
		return Shops
	case productfile.Resembles(table):
		return Products
	}
	return Orders
}

// holdsEvents reports whether half or more of a file's first good records are events.
func holdsEvents(file *input.File, options Options) (bool, error) {
	isJSON, err := file.IsJSON(options.Options)
	if err != nil || !isJSON {
		return false, err
	}
	const enough = 20
	normalizer := normalize.New(options.Events, options.Options)
	var records, events int
	err = file.Records(options.Options, normalizer.IsRecord, func(record input.Record) error {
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
