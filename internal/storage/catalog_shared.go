package storage

import (
	"context"
	"sync"

	"recs/internal/lists/catalog"
)

// sharedReads holds the catalogue that was read last.
type sharedReads struct {
	mutex    sync.Mutex
	version  CatalogVersion
	products map[string]catalog.Product
}

// ReadShared is Read for all products. Callers share one map for as long as the catalogue stays the same,
// and must not change it.
func (c *Catalog) ReadShared(ctx context.Context) (map[string]catalog.Product, error) {
	version, err := c.Version(ctx)
	if err != nil {
		return nil, err
	}
	shared := c.reads
	shared.mutex.Lock()
	defer shared.mutex.Unlock()
	if shared.products != nil && shared.version.Equal(version) {
		return shared.products, nil
	}
	products, err := c.Read(ctx, ProductRequest{})
	if err != nil {
		return nil, err
	}
	shared.version = version
	shared.products = products
	return products, nil
}
