package importer

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"recs/internal/events/placement"
	"recs/internal/events/summary"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

// readImported reads from recs's own index of products, whatever index the lists go to. ids is nil for all.
func readImported(ctx context.Context, shop *storage.Shop, ids []string) (map[string]catalog.Product, error) {
	return shop.Catalog(catalog.Location{}).Read(ctx, storage.ProductRequest{IDs: ids})
}

// fillCatalog gives products the names and categories that they lack, from what order lines say of them.
func fillCatalog(ctx context.Context, shop *storage.Shop, described map[string]catalog.Product) error {
	if len(described) == 0 {
		return nil
	}
	if err := shop.Products.Refresh(ctx); err != nil {
		return err
	}
	stored, err := readImported(ctx, shop, slices.Collect(maps.Keys(described)))
	if err != nil {
		return err
	}
	if err := shop.Products.Describe(ctx, improvements(stored, described)); err != nil {
		return err
	}
	return catalogChanged(ctx, shop)
}

// improvements are the products to which a description adds something, with the name and category that they then have.
func improvements(stored, described map[string]catalog.Product) []catalog.Product {
	var improved []catalog.Product
	for id, description := range described {
		before := stored[id]
		after := catalog.Product{
			ID:       id,
			Name:     cmp.Or(before.Name, description.Name),
			Category: cmp.Or(before.Category, description.Category),
		}
		if after.Name != before.Name || after.Category != before.Category {
			improved = append(improved, after)
		}
	}
	return improved
}

// catalogChanged passes new categories and shops on to the events that lack them.
func catalogChanged(ctx context.Context, shop *storage.Shop) error {
	if err := shop.Products.Refresh(ctx); err != nil {
		return err
	}
	filled, err := placement.Backfill(ctx, shop)
	if err != nil || filled == 0 {
		return err
	}
	return summary.New(shop, summary.DefaultWait).Update(ctx)
}
