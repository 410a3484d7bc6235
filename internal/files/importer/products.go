package importer

import (
	"context"
	"errors"

	"github.com/rs/zerolog"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/events/placement"
	"recs/internal/events/summary"
	"recs/internal/files/input"
	"recs/internal/files/productfile"
	"recs/internal/lists/catalog"
	"recs/internal/lists/charge"
	"recs/internal/storage"
	"recs/internal/store"
)

// products is the tableKind of catalogues.
type products struct {
	im *Import
	// stored and lists are carried into the new documents, so that an import leaves no gap until the next sync.
	stored map[string]catalog.Product
	lists  storage.ShownLists
}

func (k *products) open(p *part) (*input.Table, eachRow, error) {
	reader, err := productfile.Open(p.file, k.im.options.Options)
	if err != nil {
		return nil, nil, err
	}
	p.Columns = reader.Columns.Named(reader.Table)
	each := func(visit func(*row) error) error {
		seen := make(map[string]bool)
		return reader.Each(func(entry *productfile.Entry) error {
			r := row{Row: entry.Row, reject: entry.Err, repeat: seen[entry.ID]}
			if entry.Err == nil {
				r.id = entry.ID
				r.source = k.source(entry)
				seen[entry.ID] = true
			}
			return visit(&r)
		})
	}
	return reader.Table, each, nil
}

func (k *products) source(entry *productfile.Entry) []byte {
	product := entry.Over(k.stored[entry.ID])
	source := rawjson.NewObject(nil)
	source.CopyFields(entry.Fields, func(string) bool { return true })
	source.OptionalString(storage.ProductName, product.Name)
	source.OptionalString(storage.ProductCategory, product.Category)
	source.OptionalString(storage.ProductSeller, entry.Seller)
	source.String(storage.ImportField, k.im.result.ID)
	if list, has := k.lists[entry.ID]; has {
		source.Raw(storage.ListField, list)
	}
	return source.Close()
}

func (k *products) load(ctx context.Context, s store.Store, write func(destination) error) error {
	shop := s.Shop()
	var err error
	k.stored, err = shop.Catalog(catalog.Location{}).Read(ctx, storage.ProductRequest{})
	if err != nil {
		return err
	}
	k.lists, err = shop.Lists(storage.BoughtTogether).AllShown(ctx)
	if err != nil {
		return err
	}
	if err := write(destination{index: s.Products()}); err != nil {
		return err
	}
	replaced, err := k.im.dropAbsent(ctx, s, Products, s.Products(), cluster.Not(cluster.Terms("_id", k.charges())))
	if err != nil {
		return err
	}
	_, err = shop.Imports.Update(ctx, func(history *storage.Imports) {
		// A whole catalogue with a bad row dropped nothing, and so is as complete as it was.
		history.WholeCatalog = replaced || k.im.options.Replace && history.WholeCatalog
	})
	if err != nil {
		return err
	}
	return catalogChanged(ctx, s)
}

// charges are those that the orders named. No catalogue has them, and only their names tell them from products.
func (k *products) charges() []string {
	var ids []string
	for id, product := range k.stored {
		if product.FromOrders && charge.Is(id, product.Name) {
			ids = append(ids, id)
		}
	}
	return ids
}

// dropAbsent replaces a kind whose files hold all of it, if that was asked for, and reports whether it did.
func (im *Import) dropAbsent(ctx context.Context, s store.Store, kind, index string, scope cluster.Query) (bool, error) {
	var read, rejected int
	for _, p := range im.parts {
		if p.Kind == kind {
			read += p.Read
			rejected += p.Rejected
		}
	}
	switch {
	case !im.options.Replace:
	case read == 0:
		return false, errors.New("--replace with no rows would drop everything, so nothing was dropped; check the export")
	case rejected > 0:
		zerolog.Ctx(ctx).Warn().
			Msg("--replace dropped nothing, since rows were rejected; mend them and import the whole file again")
	default:
		removed, err := s.DeleteByQuery(ctx, index, cluster.All(scope, cluster.Not(storage.OfImport(im.result.ID))))
		im.result.Removed += removed
		return err == nil, err
	}
	return false, s.Refresh(ctx, index)
}

// catalogChanged passes new categories and shops on to the events that lack them.
func catalogChanged(ctx context.Context, s store.Store) error {
	if err := s.Refresh(ctx, s.Products()); err != nil {
		return err
	}
	filled, err := placement.Backfill(ctx, s.Shop())
	if err != nil || filled == 0 {
		return err
	}
	return summary.New(s.Shop(), summary.DefaultWait).Update(ctx)
}
