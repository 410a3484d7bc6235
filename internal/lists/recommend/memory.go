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
	products := make([]catalog.Product, len(ids))
	if m.Catalog == nil {
		return products, nil
	}
	for i, id := range ids {
		product, found := m.Catalog[id]
		product.Missing = !found
		products[i] = product
	}
	return products, nil
}
