package importer

import (
	"context"
	"slices"

	"github.com/rs/zerolog"

	"recs/internal/base/advice"
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
	"recs/internal/privacy/guard"
	"recs/internal/storage"
)

// orders is the tableKind of order lines.
type orders struct {
	im *Import
	// tombstones gives the latest, which may change between two rows. In a dry run there are none.
	tombstones   func() *storage.Tombstones
	descriptions orderfile.Descriptions
	// replaced stays empty unless Options.Replace is set.
	replaced replacedOrders
}

func newOrders(im *Import) *orders {
	none := new(storage.Tombstones)
	return &orders{
		im:           im,
		tombstones:   func() *storage.Tombstones { return none },
		descriptions: make(orderfile.Descriptions),
	}
}

func (o *orders) open(p *part) (openTable, error) {
	reader, err := orderfile.Open(p.file, o.im.options.Options)
	if err != nil {
		return openTable{}, err
	}
	reader.Source = o.im.options.Source
	kept, err := findKeptColumns(reader.Table, o.im.options.Keep)
	if err != nil {
		return openTable{}, err
	}
	for _, doubt := range reader.Doubts {
		p.result.Doubts = append(p.result.Doubts, advice.Word(doubt, p.spelling))
	}
	each := func(visit func(*row) error) error {
		tally := new(orderfile.Tally)
		err := o.each(reader, kept, tally, visit)
		p.result.Orders = tally.Summary(reader.PassedOver())
		p.result.UnknownStatuses = reader.UnknownStatuses()
		return err
	}
	return openTable{table: reader.Table, columns: reader.Columns, each: each}, nil
}

func (o *orders) each(
	reader *orderfile.Reader, kept []keptColumn, tally *orderfile.Tally, visit func(*row) error,
) error {
	var r row
	var document storage.ImportedLine
	return reader.Each(func(line *orderfile.Line) error {
		r = row{from: line.Row, source: r.source[:0], reject: line.Err, repeat: line.Repeat, lineNumber: line.Number}
		if line.Err == nil {
			o.fill(&document, line, kept)
			r.id = line.ID()
			r.source = storage.AppendLine(r.source, &document)
			o.descriptions.Note(line)
		}
		if err := visit(&r); err != nil {
			return err
		}
		// visit rejects the row if the cluster has refused it.
		if r.reject == nil {
			tally.Note(line)
		}
		if o.im.options.Replace {
			o.replaced.note(line.Order, r.reject != nil)
		}
		return nil
	})
}

// fill makes a reused document that of a line.
func (o *orders) fill(document *storage.ImportedLine, line *orderfile.Line, kept []keptColumn) {
	tombstones := o.tombstones()
	document.Line = line.Line
	document.Line.Customer = tombstones.OrderCustomer(line.TypedCustomer)
	document.Price = line.Price
	document.HasPrice = line.HasPrice
	document.Currency = line.Currency
	document.ImportID = o.im.result.ID
	document.Extra = document.Extra[:0]
	// A kept column could name a forgotten customer just as well as the id.
	if len(kept) == 0 || tombstones.IsForgotten(line.TypedCustomer) {
		return
	}
	for _, k := range kept {
		if text := line.Row.Optional(k.column); text != "" {
			document.Extra = append(document.Extra, storage.ExtraText(k.field, text))
		}
	}
}

// keptColumn is one that is stored because the operator asked for it.
type keptColumn struct {
	column int
	field  string
}

func findKeptColumns(table *input.Table, names []string) ([]keptColumn, error) {
	var kept []keptColumn
	for _, name := range names {
		column, err := table.Column(name, advice.Named(keepOption))
		if err != nil {
			return nil, err
		}
		field := storage.ExtraFieldName(table.Header[column])
		if field == "" || slices.Contains(storage.LineFields, field) {
			given := advice.Set(keepOption, name)
			return nil, advice.Errorf("%s is a field that recs writes itself; leave it out", given)
		}
		if !slices.ContainsFunc(kept, func(k keptColumn) bool { return k.field == field }) {
			kept = append(kept, keptColumn{column: column, field: field})
		}
	}
	return kept, nil
}

func (o *orders) load(ctx context.Context, shop *storage.Shop, write func(destination) error) error {
	joined, err := guard.Join(ctx, shop, "import")
	if err != nil {
		return err
	}
	defer joined.Close(ctx)
	o.tombstones = joined.Tombstones
	if err := write(destination{repository: shop.OrderLines, guard: joined}); err != nil {
		return err
	}
	if err := joined.Leave(ctx); err != nil {
		return err
	}
	if err := fillCatalog(ctx, shop, o.descriptions.Products()); err != nil {
		return err
	}
	if err := o.deleteAbsent(ctx, shop.OrderLines); err != nil {
		return err
	}
	return shop.OrderLines.Refresh(ctx)
}

// deleteAbsent deletes the stored lines that the replaced orders no longer have.
func (o *orders) deleteAbsent(ctx context.Context, lines storage.OrderLines) error {
	if spared := len(o.replaced.withRejects); spared > 0 {
		zerolog.Ctx(ctx).Warn().Msgf("%s dropped nothing from the %d orders that have a rejected row",
			o.im.options.Spelling(replaceOption), spared)
	}
	removed, err := lines.DeleteAbsent(ctx, o.im.result.ID, o.replaced.whole())
	o.im.result.Removed += removed
	return err
}
