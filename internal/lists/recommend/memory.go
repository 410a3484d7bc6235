package recommend

import (
	"context"

	"recs/internal/lists/catalog"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// Memory is a Reader that holds everything.
type Memory struct {
	Tables map[storage.ListKind]rank.Table
	// Catalog is nil where products are not to be looked up.
	Catalog map[string]catalog.Product
}

// Lists implements Reader.
func (m Memory) Lists(_ context.Context, ids []string) ([]storage.ProductLists, error) {
	lists := make([]storage.ProductLists, len(ids))
	for kind, table := range m.Tables {
		for i, id := range ids {
			lists[i] = lists[i].With(kind, table[id])
		}
	}
	return lists, nil
}

// Products implements Reader.
func (m Memory) Products(_ context.Context, ids []string, _ bool) ([]catalog.Product, error) {
	return m.appendProducts(make([]catalog.Product, 0, len(ids)), ids), nil
}

func (m Memory) appendProducts(products []catalog.Product, ids []string) []catalog.Product {
	for _, id := range ids {
		product, found := m.Catalog[id]
		product.Missing = !found && m.Catalog != nil
		products = append(products, product)
	}
	return products
}
