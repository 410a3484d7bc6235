package importer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"recs/internal/base/intern"
	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
	"recs/internal/lists/catalog"
	"recs/internal/privacy/guard"
	"recs/internal/storage"
	"recs/internal/store"
)

// orders is the tableKind of order lines.
type orders struct {
	im *Import
	// tombstones are none in a dry run.
	tombstones   func() *storage.Tombstones
	descriptions orderfile.Descriptions
	// replaced are the orders that --replace covers, and withRejects those of them with a rejected row.
	replaced    intern.Table
	withRejects map[string]bool
}

func newOrders(im *Import) *orders {
	none := new(storage.Tombstones)
	return &orders{
		im:           im,
		tombstones:   func() *storage.Tombstones { return none },
		descriptions: make(orderfile.Descriptions),
		withRejects:  make(map[string]bool),
	}
}

// keptColumn is one that is stored because the operator asked for it.
type keptColumn struct {
	column int
	field  string
}

func (o *orders) keptColumns(table *input.Table) ([]keptColumn, error) {
	var kept []keptColumn
	for _, name := range o.im.options.Keep {
		column, err := table.Column(name, "--keep")
		if err != nil {
			return nil, err
		}
		field := strings.TrimLeft(strings.ReplaceAll(table.Header[column], ".", "_"), "_")
		if field == "" || slices.Contains(storage.LineFields, field) {
			return nil, fmt.Errorf("--keep %s is a field that recs writes itself; leave it out", name)
		}
		if !slices.ContainsFunc(kept, func(k keptColumn) bool { return k.field == field }) {
			kept = append(kept, keptColumn{column: column, field: field})
		}
	}
	return kept, nil
}

func (o *orders) open(p *part) (*input.Table, eachRow, error) {
	reader, err := orderfile.Open(p.file, o.im.options.Options)
	if err != nil {
		return nil, nil, err
	}
	reader.Source = o.im.options.Source
	p.Columns = reader.Columns.Named(reader.Table)
	kept, err := o.keptColumns(reader.Table)
	if err != nil {
		return nil, nil, err
	}
	each := func(visit func(*row) error) error {
		defer func() { p.UnknownStatuses = reader.UnknownStatuses() }()
		var r row
		return reader.Each(func(line *orderfile.Line) error {
			r = row{Row: line.Row, source: r.source[:0], reject: line.Err, repeat: line.Repeat, occurrence: line.Number}
			if line.Err == nil {
				r.id = line.ID()
				r.source = o.appendLine(r.source, line, kept)
				o.descriptions.Note(line)
			}
			err := visit(&r)
			o.noteReplaced(line.Order, r.reject != nil)
			return err
		})
	}
	return reader.Table, each, nil
}

func (o *orders) noteReplaced(order string, rejected bool) {
	if !o.im.options.Replace || order == "" {
		return
	}
	number := o.replaced.Add(order)
	if rejected {
		o.withRejects[o.replaced.At(number)] = true
	}
}

func (o *orders) appendLine(dst []byte, line *orderfile.Line, kept []keptColumn) []byte {
	source := rawjson.NewObject(dst)
	source.String(storage.LineOrder, line.Order)
	source.String(storage.LineProduct, line.Product)
	source.Float(storage.LineQuantity, line.Quantity)
	if line.HasPrice {
		source.Float(storage.LinePrice, line.Price)
	}
	source.OptionalString(storage.LineCurrency, line.Currency)
	source.OptionalString(storage.LineSeller, line.Seller)
	source.OptionalDate(storage.TimeField, line.Time)
	source.Flag(storage.LineCancelled, line.Cancelled)
	source.Flag(storage.LineOrderCancelled, line.OrderCancelled)
	source.Flag(storage.LineReturned, line.Returned)
	tombstones := o.tombstones()
	source.OptionalString(storage.LineCustomer, tombstones.OrderCustomer(line.TypedCustomer))
	// A kept column could name a forgotten customer just as well as the id.
	if len(kept) > 0 && !tombstones.IsForgotten(line.TypedCustomer) {
		for _, k := range kept {
			if text := line.Row.Optional(k.column); text != "" {
				source.Raw(k.field, string(rawjson.AppendString(nil, text)))
			}
		}
	}
	source.String(storage.ImportField, o.im.result.ID)
	return source.Close()
}

func (o *orders) load(ctx context.Context, s store.Store, write func(destination) error) error {
	joined, err := guard.Join(ctx, s.Shop(), "import")
	if err != nil {
		return err
	}
	defer joined.Close(ctx)
	o.tombstones = joined.Tombstones
	if err := write(destination{index: s.OrderItems(), stamped: true, guard: joined}); err != nil {
		return err
	}
	if err := joined.Leave(ctx); err != nil {
		return err
	}
	if err := o.fillCatalog(ctx, s); err != nil {
		return err
	}
	if err := o.dropAbsentLines(ctx, s.Shop().OrderLines); err != nil {
		return err
	}
	return s.Refresh(ctx, s.OrderItems())
}

// dropAbsentLines carries out --replace.
func (o *orders) dropAbsentLines(ctx context.Context, lines storage.OrderLines) error {
	if len(o.withRejects) > 0 {
		zerolog.Ctx(ctx).Warn().
			Msgf("--replace dropped nothing from the %d orders that have a rejected row", len(o.withRejects))
	}
	var ids []string
	for number := range uint32(o.replaced.Len()) {
		if id := o.replaced.At(number); !o.withRejects[id] {
			ids = append(ids, id)
		}
	}
	for some := range cluster.TermChunks(ids) {
		absent := cluster.All(cluster.Terms(storage.LineOrder, some), cluster.Not(storage.OfImport(o.im.result.ID)))
		removed, err := lines.Delete(ctx, absent)
		o.im.result.Removed += removed
		if err != nil {
			return err
		}
	}
	return nil
}

// fillCatalog gives products the names and categories that they lack.
func (o *orders) fillCatalog(ctx context.Context, s store.Store) error {
	described := o.descriptions.Products()
	if len(described) == 0 {
		return nil
	}
	if err := s.Refresh(ctx, s.Products()); err != nil {
		return err
	}
	shop := s.Shop()
	known, err := shop.Catalog(catalog.Location{}).Read(ctx, storage.ProductRequest{IDs: slices.Collect(maps.Keys(described))})
	if err != nil {
		return err
	}
	var improved []catalog.Product
	for id, product := range described {
		filled := known[id].Over(product)
		filled.ID = id
		if filled.Name != known[id].Name || filled.Category != known[id].Category {
			improved = append(improved, filled)
		}
	}
	if err := shop.Products.Describe(ctx, improved); err != nil {
		return err
	}
	return catalogChanged(ctx, s)
}
