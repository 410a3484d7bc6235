package importer

import (
	"cmp"
	"context"

	"recs/internal/files/productfile"
	"recs/internal/lists/catalog"
	"recs/internal/lists/charge"
	"recs/internal/storage"
)

// products is the tableKind of catalogues.
type products struct {
	im *Import
	// stored and lists are carried into the new documents, so that an import leaves no gap until the next sync.
	// In a dry run they are empty.
	stored map[string]catalog.Product
	lists  storage.ShownLists
}

func (k *products) open(p *part) (openTable, error) {
	reader, err := productfile.Open(p.file, k.im.options.Options)
	if err != nil {
		return openTable{}, err
	}
	each := func(visit func(*row) error) error { return k.each(reader, visit) }
	return openTable{table: reader.Table, columns: reader.Columns, each: each}, nil
}

func (k *products) each(reader *productfile.Reader, visit func(*row) error) error {
	var r row
	seen := make(map[string]bool)
	return reader.Each(func(entry *productfile.Entry) error {
		r = row{from: entry.Row, source: r.source[:0], reject: entry.Err}
		if entry.Err == nil {
			r.id = entry.Product.ID
			r.source = k.appendDocument(r.source, entry.Product)
			r.repeat = seen[r.id]
			seen[r.id] = true
		}
		return visit(&r)
	})
}

func (k *products) appendDocument(dst []byte, product storage.ImportedProduct) []byte {
	stored := k.stored[product.ID]
	product.Name = cmp.Or(product.Name, stored.Name)
	product.Category = cmp.Or(product.Category, stored.Category)
	product.List = k.lists[product.ID]
	product.ImportID = k.im.result.ID
	return storage.AppendProduct(dst, &product)
}

func (k *products) load(ctx context.Context, shop *storage.Shop, write func(destination) error) error {
	if err := k.readStored(ctx, shop); err != nil {
		return err
	}
	if err := write(destination{repository: shop.Products}); err != nil {
		return err
	}
	replaced, err := k.im.replacesAll(ctx, Products)
	if err != nil {
		return err
	}
	if replaced {
		removed, err := shop.Products.DeleteAbsent(ctx, k.im.result.ID, k.charges())
		k.im.result.Removed += removed
		if err != nil {
			return err
		}
	}
	// Whoever sees the history change must find the new products.
	if err := shop.Products.Refresh(ctx); err != nil {
		return err
	}
	_, err = shop.Imports.Update(ctx, func(history *storage.Imports) {
		// A whole catalogue with a bad row dropped nothing, and so is as complete as it was.
		staysWhole := k.im.options.Replace && history.WholeCatalog
		history.WholeCatalog = replaced || staysWhole
	})
	if err != nil {
		return err
	}
	return catalogChanged(ctx, shop)
}

func (k *products) readStored(ctx context.Context, shop *storage.Shop) (err error) {
	k.stored, err = readImported(ctx, shop, nil)
	if err != nil {
		return err
	}
	k.lists, err = shop.Lists(storage.BoughtTogether).AllShown(ctx)
	return err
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
