package importer

import (
	"context"
	"errors"

	"github.com/rs/zerolog"

	"recs/internal/catalog"
	"recs/internal/cluster"
	"recs/internal/events/summary"
	"recs/internal/ingest"
	"recs/internal/input"
	"recs/internal/productfile"
	"recs/internal/rank"
	"recs/internal/store"
)

type products struct {
	*Import
	// stored and lists are carried into the new documents, so that an import leaves no gap until the next sync.
	stored map[string]catalog.Product
	lists  rank.Table
}

func (l *products) open(p *part) error {
	reader, err := productfile.Open(p.file, l.options.Options)
	if err != nil {
		return err
	}
	p.table, p.Columns = reader.Table, reader.Columns.Named(reader.Table)
	p.each = func(visit func(*unit) error) error {
		seen := make(map[string]bool)
		return reader.Each(func(entry *productfile.Entry) error {
			u := unit{line: entry.Row.Line, err: entry.Err, repeat: seen[entry.ID], row: entry.Row}
			if entry.Err == nil {
				u.ID, u.Source, seen[entry.ID] = entry.ID, l.source(entry), true
			}
			return visit(&u)
		})
	}
	return nil
}

func (l *products) source(entry *productfile.Entry) []byte {
	product := entry.Over(l.stored[entry.ID])
	source := []byte(entry.Fields[:len(entry.Fields)-1])
	for _, field := range [][2]string{{"name", product.Name}, {"category", product.Category}, {"seller_id", entry.Seller}, {"import_id", l.result.ID}} {
		source = cluster.AppendField(source, field[0], field[1])
	}
	if list := l.lists[entry.ID]; list != nil {
		source = rank.AppendList(cluster.AppendKey(source, catalog.ListField), list)
	}
	return append(source, '}')
}

func (l *products) begin(ctx context.Context, s store.Store) (options cluster.BulkOptions, err error) {
	if l.stored, err = (catalog.Location{}).Read(ctx, s, catalog.Request{}); err == nil {
		l.lists, err = s.ReadLists(ctx, s.Lists(), nil)
	}
	return cluster.BulkOptions{Index: s.Products()}, err
}

func (l *products) finish(ctx context.Context, s store.Store) error {
	if err := l.dropAbsent(ctx, s, Products, s.Products(), cluster.Query{}); err != nil {
		return err
	}
	return catalogChanged(ctx, s)
}

// dropAbsent carries out --replace on a kind whose files hold all of it.
func (im *Import) dropAbsent(ctx context.Context, s store.Store, kind, index string, scope cluster.Query) error {
	var read, rejected int
	for _, p := range im.parts[kind] {
		read, rejected = read+p.Read, rejected+p.Rejected
	}
	switch {
	case !im.options.Replace:
	case read == 0:
		return errors.New("--replace with no rows would drop everything, so nothing was dropped; check the export")
	case rejected > 0:
		zerolog.Ctx(ctx).Warn().Msg("--replace dropped nothing, since rows were rejected; mend them and import the whole file again")
	default:
		removed, err := s.DeleteByQuery(ctx, index, cluster.All(scope, cluster.Not(ofImport(im.result.ID))))
		im.result.Removed += removed
		return err
	}
	return s.Refresh(ctx, index)
}

// catalogChanged passes new categories and shops on to the events that lack them.
func catalogChanged(ctx context.Context, s store.Store) error {
	if err := s.Refresh(ctx, s.Products()); err != nil {
		return err
	}
	if filled, err := ingest.Backfill(ctx, s); err != nil || filled == 0 {
		return err
	}
	return summary.Update(ctx, s, ingest.SummaryWait)
}

// names imports what categories or shops are called.
type names struct {
	*Import
	kind string
}

// field is the events' field that the ids are values of.
func (l *names) field() string {
	return map[string]string{Categories: "category", Shops: "shop"}[l.kind]
}

func (l *names) open(p *part) (err error) {
	vocabulary := map[string]input.Vocabulary{Categories: productfile.CategoryNames, Shops: productfile.ShopNames}[l.kind]
	if p.table, err = input.OpenTable(p.file, l.options.Options, vocabulary); err != nil {
		return err
	}
	columns, err := p.table.Resolve(vocabulary)
	p.Columns = columns.Named(p.table)
	p.each = func(visit func(*unit) error) error {
		return productfile.EachName(p.table, columns, func(name productfile.Name, row *input.Row, err error) error {
			u := unit{line: row.Line, err: err, repeat: true, row: row}
			u.ID, u.Source = l.field()+":"+name.ID, cluster.AppendString([]byte(`{"kind":`), l.field())
			for _, field := range [][2]string{{"id", name.ID}, {"name", name.Name}, {"family", name.Family}, {"import_id", l.result.ID}} {
				u.Source = cluster.AppendField(u.Source, field[0], field[1])
			}
			if u.Source = append(u.Source, '}'); err == nil {
				u.err = input.CheckID("id", u.ID)
			}
			return visit(&u)
		})
	}
	return err
}

func (l *names) begin(_ context.Context, s store.Store) (cluster.BulkOptions, error) {
	return cluster.BulkOptions{Index: s.Names()}, nil
}

func (l *names) finish(ctx context.Context, s store.Store) error {
	return l.dropAbsent(ctx, s, l.kind, s.Names(), cluster.Term("kind", l.field()))
}
