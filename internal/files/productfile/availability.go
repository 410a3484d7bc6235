package productfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"recs/internal/files/input"
)

// verdict is the answer to one question about a product. A greater one is more favourable.
type verdict uint8

const (
	unsaid verdict = iota
	denied
	granted
)

// availability is what a catalogue says of whether a product can be bought.
type availability struct {
	// listed is whether it is on sale, and visible whether buyers can find it. Both pass to its variants.
	listed, visible verdict
	// supplied is whether it is in stock, or can be ordered all the same.
	supplied verdict
}

func (a availability) isSaid() bool {
	return a != availability{}
}

func (a availability) allowsSale() bool {
	return a.listed != denied && a.visible != denied && a.supplied != denied
}

// under is a variant's availability, given its product's.
func (a availability) under(product availability) availability {
	if product.listed == denied || a.listed == unsaid {
		a.listed = product.listed
	}
	if product.visible == denied || a.visible == unsaid {
		a.visible = product.visible
	}
	return a
}

// or is the availability of a product that has two rows.
func (a availability) or(other availability) availability {
	return availability{
		listed:   max(a.listed, other.listed),
		visible:  max(a.visible, other.visible),
		supplied: max(a.supplied, other.supplied),
	}
}

// signs are the meanings of a row's values, by role.
type signs struct {
	available, inStock, stock, productStock, tracked, backorder meaning
	published, active, visible, discontinued, status            meaning
}

// below gives a variant's row what only the first row of its product says of stock.
func (s signs) below(first signs) signs {
	s.available = cmp.Or(s.available, first.available)
	s.tracked = cmp.Or(s.tracked, first.tracked)
	s.productStock = cmp.Or(s.productStock, first.stock)
	return s
}

func (s signs) availability() availability {
	found := availability{listed: s.listed(), supplied: s.supplied()}
	if s.visible.forbids() {
		found.visible = denied
	} else if s.visible != blank {
		found.visible = granted
	}
	return found
}

func (s signs) listed() verdict {
	switch {
	case s.published.forbids(), s.active.forbids(), s.discontinued == yes, s.discontinued == withdrawn:
		return denied
	case s.status == no, s.status == withdrawn, s.available == withdrawn, s.inStock == withdrawn:
		return denied
	case cmp.Or(s.published, s.active, s.discontinued, s.status) != blank:
		return granted
	}
	return unsaid
}

func (s signs) supplied() verdict {
	count := s.stock
	if s.tracked == byProduct {
		count = cmp.Or(s.productStock, s.stock)
	}
	isOnOrder := slices.Contains([]meaning{s.available, s.inStock, s.status, s.backorder}, onOrder)
	switch {
	case s.available.forbids(), s.status == soldOut:
		return denied
	case isOnOrder, s.backorder == yes:
		return granted
	case s.inStock.forbids(), count.forbids() && s.tracked != no:
		return denied
	case cmp.Or(s.available, s.inStock, count) != blank, s.tracked == no:
		return granted
	}
	return unsaid
}

// signReader reads the columns that speak of availability.
type signReader struct {
	available, inStock, productStock, tracked, backorder int
	published, active, visible, discontinued, status     int
	// stocks has a column for each place where stock is kept.
	stocks   []int
	glossary glossary
}

func newSignReader(columns input.Columns, stocks []int) signReader {
	return signReader{
		available:    columns.Of(roleAvailable),
		inStock:      columns.Of(roleInStock),
		productStock: columns.Of(roleProductStock),
		tracked:      columns.Of(roleTracked),
		backorder:    columns.Of(roleBackorder),
		published:    columns.Of(rolePublished),
		active:       columns.Of(roleActive),
		visible:      columns.Of(roleVisible),
		discontinued: columns.Of(roleDiscontinued),
		status:       columns.Of(roleStatus),
		stocks:       stocks,
		glossary:     make(glossary),
	}
}

func (r *signReader) read(row *input.Row) signs {
	in := func(column int) meaning { return r.glossary.of(row.Optional(column)) }
	found := signs{
		available:    in(r.available),
		inStock:      in(r.inStock),
		productStock: in(r.productStock),
		tracked:      in(r.tracked),
		backorder:    in(r.backorder),
		published:    in(r.published),
		active:       in(r.active),
		visible:      in(r.visible),
		discontinued: in(r.discontinued),
		status:       in(r.status),
	}
	for _, column := range r.stocks {
		if found.stock != yes {
			found.stock = cmp.Or(in(column), found.stock)
		}
	}
	return found
}

// mayWithdraw reports whether any column says whether a product is on sale, as against in stock.
func (r *signReader) mayWithdraw() bool {
	return max(r.published, r.active, r.visible, r.discontinued, r.status) != input.NoColumn
}

// stockAtLocation begins the name of a column that has the stock of one of several locations.
const stockAtLocation = "currentquantity"

func stockColumns(table *input.Table, columns input.Columns, options input.Options) []int {
	if columns.Has(roleStock) {
		return []int{columns.Of(roleStock)}
	}
	if _, isRuledOut := options.Columns[roleStock]; isRuledOut {
		return nil
	}
	var stocks []int
	for column, header := range table.Header {
		if strings.HasPrefix(input.Normalize(header), stockAtLocation) {
			stocks = append(stocks, column)
		}
	}
	return stocks
}

// withOwnAvailability lets a column that the operator names as available decide, with only those that are named too.
func withOwnAvailability(options input.Options) input.Options {
	if _, isNamed := options.Columns[roleAvailable]; !isNamed {
		return options
	}
	columns := make(map[string]string)
	for _, role := range availabilityRoles {
		columns[role.Name] = ""
	}
	maps.Copy(columns, options.Columns)
	options.Columns = columns
	return options
}
